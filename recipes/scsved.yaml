# SCSVED sized for two CPU cores. docs/training.md explains every setting.
architecture: scsved
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 5
  semantic: { layers: 1, width: 192 }
  decoderLayers: 1
  attention: true
  tiedReadout: true
  latentWidth: 16
  syntactic: { layers: 1, width: 64 }
  adversaryReads: encoding
  discriminator: { layers: 1, width: 128 }
loss:
  scheduledSampling: 0
  klWeight: 0.1
  klFrom: 0
  klFullAt: 15%
  klFloor: 0.47
  adversaryWeight: 0.5
  discriminatorWeight: 0.5
  wordLevelWeight: 0.5
  sentenceLevelWeight: 0.5
  jointDiscriminator: false
  discriminatorAloneUntil: 60%
  discriminatorRateFactor: 30
  replaceRate: 0.5
  temperature: 0.5
  straightThrough: true
  consistencyRows: 32
training:
  epochs: 10
  batchSize: 128
  direction: random
  leastChange: 0.36
  sampledTokens: 1000
  learningRate: 3.0e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  weightDecay: 0.02
  clip: 1
  selectBy: ibleu
refinement:
  epochs: 1
  steps: 250
  learningRate: 1.0e-4
  warmup: 5%
  decay: linear
fineTuning: # with --from
  loss: { klFullAt: 0 }
  training: { batchSize: 16, leastChange: 0, learningRate: 3.0e-4, selectBy: loss }
