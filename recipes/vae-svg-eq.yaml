# VAE-SVG-eq sized for two CPU cores. docs/training.md explains every setting.
architecture: vae-svg
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 5
  encoder: { layers: 1, width: 192 }
  decoder: { layers: 1, width: 384 }
  tiedReadout: true
  latentWidth: 64
loss:
  reconstructionWeight: 12 # about a sentence's length; at the published 79 the prior's draws mean little
  dropout: 0.1
  klWeight: 1
  klCurve: sigmoid
  klFrom: 3%
  klFullAt: 12%
  klFloor: 0
training:
  epochs: 6
  batchSize: 128
  direction: random
  sampledTokens: 1000
  learningRate: 3.0e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  weightDecay: 0.02
  clip: 1
  selectBy: ibleu
fineTuning: # with --from
  training: { batchSize: 16, learningRate: 3.0e-4, selectBy: loss }
