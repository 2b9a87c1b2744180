# T-CVAE at the published size and schedule. docs/methods.md lists where it differs from the authors' code.
architecture: tcvae
vocabulary: { kind: word, size: 20000 }
longestInput: 48
longestOutput: 24
model:
  layers: 2
  width: 256
  heads: 8
  feedForwardWidth: 512
  latentWidth: 64
  wordWidth: 300
  segmentWidth: 150
  positionWidth: 150
  positionScale: 12.247449 # the square root of 150
  tieEmbeddings: false
loss:
  dropout: 0.15
  klWeight: 1
  klFrom: 0
  klFullAt: 20000
  klFloor: 0
training:
  steps: 380000
  batchSize: 128
  direction: random
  learningRate: 1.0e-4
  beta2: 0.99
  epsilon: 1.0e-9
  clip: 3
  selectBy: bleu4
