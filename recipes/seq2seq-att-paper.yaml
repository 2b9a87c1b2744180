# seq2seq-att at the size of Chen et al. (2020).
extends: scsved-paper
model:
  latentWidth: 0
  discriminator: null
refinement: null
