# A low-rank adapter on flan-t5-base, with learned controls. docs/training.md explains every setting.
architecture: t5
pretrained: { name: google/flan-t5-base }
vocabulary: { kind: subword, size: 24000, sentinels: 16 }
input: verbatim
longestInput: 110
longestOutput: 120
model:
  t5: # a pretrained model brings its own
    width: 768
    heads: 12
    headWidth: 64
    feedForwardWidth: 2048
    encoderLayers: 12
    decoderLayers: 12
    gated: true
    tied: false
  styles: [light, formal, casual, simple, short]
  adapter: { rank: 16 }
loss:
  dropout: 0
training:
  epochs: 1
  batchSize: 12 # sources, each with all its targets
  direction: forward
  sentinelRate: 0.1
  learningRate: 2.0e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  clip: 1
  selectBy: loss
  validationRows: 1000
  logEvery: 25
  checkpointEvery: 100
fineTuning: # with --from
  training: { learningRate: 5.0e-4 }
