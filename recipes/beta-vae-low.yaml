# beta-vae with β = 1e-4.
extends: beta-vae
loss: { klWeight: 1.0e-4 }
