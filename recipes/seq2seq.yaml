# seq2seq-att without attention: every step reads the mean of the source's states.
extends: scsved
model:
  attention: false
  latentWidth: 0
  discriminator: null
