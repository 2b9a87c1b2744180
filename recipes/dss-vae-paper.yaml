# DSS-VAE at the size of Bao et al. (2019). It is meant for constituency trees: --set trees=FILE.
architecture: dss-vae
vocabulary: { kind: word, size: 31000 }
longestInput: 64
longestOutput: 20 # 16 on COCO
model:
  wordWidth: 300
  wordScale: 1
  encoder: { layers: 2, width: 150 }
  decoder: { layers: 2, width: 150 }
  tiedReadout: false
  latentWidth: 100
  probeWidth: 150
loss:
  wordDropout: 0.5
  klWeight: 1
  klFrom: 3400
  klFullAt: 6600
  klCurve: sigmoid
  klFloor: 0
  syntaxKlWeight: 1.5
  bagWeight: 3
  treeWeight: 1
  crossWeight: 0.3
  sentenceWeight: 0.2
training:
  { epochs: 15, batchSize: 50, direction: random, learningRate: 5.0e-4, clip: 5, selectBy: bleu4 }
