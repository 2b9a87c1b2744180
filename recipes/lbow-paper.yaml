# LBOW-Topk as in the code of Fu et al. (2019).
architecture: lbow
vocabulary: { kind: word, size: 31000 }
longestInput: 64
longestOutput: 20 # 16 on COCO
model:
  wordWidth: 500
  wordScale: 1
  layers: 2
  heads: 3
  bagSize: 11 # 30 on COCO
  tiedReadout: false
loss:
  dropout: 0.6
  bagWeight: 1
training: { epochs: 15, batchSize: 100, direction: random, learningRate: 8.0e-4, selectBy: bleu4 }
