# SCSVED's method on a pretrained T5, cut to fit 50 MiB in int8. docs/training.md explains every setting.
architecture: scsved-t5
pretrained: { name: google-t5/t5-small, decoderLayers: 4 }
vocabulary: { kind: subword, size: 16000, sentinels: 16 }
longestInput: 64
longestOutput: 80
model:
  t5: # a pretrained model brings its own
    width: 512
    heads: 8
    headWidth: 64
    feedForwardWidth: 2048
    encoderLayers: 6
    decoderLayers: 4
    gated: false
    tied: true
  frozenLayers: 4
  judgeLayers: 2
  latentWidth: 16
  latentScale: 16
  syntactic: { layers: 1, width: 64 }
  adversaryReads: encoding
  discriminator: { layers: 1, width: 64 }
loss:
  dropout: 0.1
  klWeight: 0.1
  klFrom: 0
  klFullAt: 15%
  klFloor: 4
  adversaryWeight: 0.1
  discriminatorWeight: 0.5
  wordLevelWeight: 0.1
  sentenceLevelWeight: 0.1
  jointDiscriminator: false
  replaceRate: 0.5
  temperature: 0.5
  straightThrough: true
  consistencyRows: 4
training:
  epochs: 5
  batchSize: 64
  direction: random
  sampledTokens: 1500
  learningRate: 1.5e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  clip: 1
  selectBy: loss
  validationRows: 500
  checkpointEvery: 1000
refinement:
  epochs: 1
  steps: 100
  learningRate: 1.0e-4
  warmup: 5%
  decay: linear
fineTuning: # with --from
  loss: { klFullAt: 0 }
  training: { batchSize: 16, learningRate: 2.0e-4 }
  refinement: null
