# t5-small with learned controls, which fits 55 MiB in int8. docs/training.md explains every setting.
architecture: t5
pretrained: { name: google-t5/t5-small }
vocabulary: { kind: subword, size: 24000, sentinels: 16 }
input: verbatim
longestInput: 110
longestOutput: 120
model:
  t5: # a pretrained model brings its own
    width: 512
    heads: 8
    headWidth: 64
    feedForwardWidth: 2048
    encoderLayers: 6
    decoderLayers: 6
    gated: false
    tied: true
  frozenLayers: 1
  styles: [light, formal, casual, simple, short]
loss:
  dropout: 0
training:
  epochs: 1
  batchSize: 24 # sources, each with all its targets
  direction: forward
  sentinelRate: 0.1
  sampledTokens: 2000
  learningRate: 1.5e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  clip: 1
  selectBy: loss
  validationRows: 1000
  logEvery: 25
  checkpointEvery: 250
fineTuning: # with --from
  training: { batchSize: 12, learningRate: 3.0e-4 }
