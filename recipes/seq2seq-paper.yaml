# seq2seq at the size of Chen et al. (2020).
extends: scsved-paper
model:
  attention: false
  latentWidth: 0
  discriminator: null
refinement: null
