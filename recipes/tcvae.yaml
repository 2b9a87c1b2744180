# T-CVAE sized for two CPU cores. docs/training.md explains every setting.
architecture: tcvae
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  layers: 2
  width: 256
  heads: 4
  feedForwardWidth: 512
  latentWidth: 32
  wordWidth: 256
  segmentWidth: 32
  positionWidth: 64
  positionScale: 0.2
  tieEmbeddings: true
loss:
  dropout: 0
  klWeight: 1
  klFrom: 0
  klFullAt: 25%
  klFloor: 2
training:
  epochs: 4
  batchSize: 64
  direction: random
  sampledTokens: 1000
  learningRate: 1.2e-3
  warmup: 3%
  decay: linear
  beta2: 0.99
  weightDecay: 0.05
  clip: 3
  selectBy: ibleu
fineTuning: # with --from
  loss: { klFullAt: 0 }
  training: { batchSize: 16, learningRate: 2.0e-4, selectBy: loss }
