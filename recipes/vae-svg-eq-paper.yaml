# VAE-SVG-eq as in the code of Gupta et al. (2018). Score it with --beam 10.
architecture: vae-svg
vocabulary: { kind: word, size: 31000 }
longestInput: 64
longestOutput: 20 # 16 on COCO
model:
  wordWidth: 300
  wordScale: 1
  encoder: { layers: 1, width: 600 }
  decoder: { layers: 2, width: 600 }
  tiedReadout: false
  latentWidth: 1100
loss:
  reconstructionWeight: 79
  dropout: 0.3
  klWeight: 1
  klCurve: sigmoid
  klFrom: 1500
  klFullAt: 5500
  klFloor: 0
training: { epochs: 15, batchSize: 32, direction: forward, learningRate: 5.0e-5, selectBy: bleu4 }
