# tcvae with variational attention.
extends: tcvae
architecture: tcvae-var-attention
loss: { contextKlWeight: 0.1 }
