# The β-VAE at the size of Chen et al. (2020), with β = 1e-3.
architecture: beta-vae
vocabulary: { kind: word, size: 31000 }
longestInput: 64
longestOutput: 20 # 16 on COCO
glove: { file: null } # 300-wide vectors
model:
  wordWidth: 300
  wordScale: 1
  encoder: { layers: 2, width: 500 }
  decoder: { layers: 1, width: 500 }
  tiedReadout: false
  latentWidth: 500
loss:
  wordDropout: 0.2
  klWeight: 1.0e-3
  klFrom: 6000
  klFullAt: 20000
  klFloor: 0
training:
  {
    epochs: 15,
    batchSize: 32,
    direction: random,
    learningRate: 5.0e-4,
    patience: 8,
    selectBy: bleu4,
  }
