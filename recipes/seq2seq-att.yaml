# SCSVED with every part off: an attentive LSTM encoder and decoder, at the same size and epochs.
extends: scsved
model:
  latentWidth: 0
  discriminator: null
