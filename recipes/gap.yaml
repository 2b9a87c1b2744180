# GAP sized for two CPU cores. docs/training.md explains every setting.
architecture: gap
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
  highwayLayers: 1
  critic: { layers: 1, width: 64 }
loss:
  klWeight: 1
  klFrom: 0
  klFullAt: 0
  klFloor: 0
  sourceShare: 0.5
  sourceFullAt: 25%
  logitFactor: 0.8
  scheduledSampling: 0
  criticAloneUntil: 50
  criticEvery: 5
  criticRateFactor: 3
  discount: 0.95
  largestAdvantage: 5
  rewardWeight: 0.01
  rewardFullAt: 100
refinement: { epochs: 1, steps: 200, learningRate: 3.0e-4, warmup: 5%, decay: linear }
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
