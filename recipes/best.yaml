# A pointer-generator, for the highest iBLEU that two CPU cores can train. tables/best.yaml says how it is decoded.
architecture: pointer
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 5
  encoder: { layers: 1, width: 192 }
  decoderLayers: 2
loss:
  dropout: 0.1
training:
  epochs: 8
  batchSize: 128
  direction: random
  sampledTokens: 1000
  learningRate: 3.0e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  weightDecay: 0.05
  clip: 1
  selectBy: loss
fineTuning: # with --from
  training: { batchSize: 16, learningRate: 3.0e-4 }
