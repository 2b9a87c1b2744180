# GAP as in the code of Yang et al. (2019).
architecture: gap
vocabulary: { kind: word, size: 31000 }
longestInput: 64
longestOutput: 20 # 16 on COCO
model:
  wordWidth: 300
  wordScale: 1
  encoder: { layers: 2, width: 500 }
  decoder: { layers: 2, width: 500 }
  tiedReadout: false
  latentWidth: 1000
  highwayLayers: 2
  critic: { layers: 2, width: 500 }
loss:
  klWeight: 1
  klFrom: 0
  klFullAt: 0
  klFloor: 0
  sourceShare: 0.5
  sourceFullAt: 20000
  logitFactor: 0.8
  scheduledSampling: 0.2
  criticAloneUntil: 1000
  criticEvery: 5
  criticRateFactor: 0.01
  discount: 0.95
  largestAdvantage: 5
  rewardWeight: 0.01
  rewardFullAt: 21000
training: { epochs: 20, batchSize: 32, direction: forward, learningRate: 1.0e-4, selectBy: bleu4 }
refinement: { epochs: 10, learningRate: 1.0e-4 }
