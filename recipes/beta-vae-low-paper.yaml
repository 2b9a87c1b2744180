# beta-vae-paper with β = 1e-4.
extends: beta-vae-paper
loss: { klWeight: 1.0e-4 }
