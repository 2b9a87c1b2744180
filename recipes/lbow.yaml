# LBOW-Topk sized for two CPU cores. docs/training.md explains every setting.
architecture: lbow
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 3
  layers: 1
  heads: 3
  bagSize: 11 # 30 on COCO
  tiedReadout: true
loss:
  dropout: 0.1
  bagWeight: 1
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
