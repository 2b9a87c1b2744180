# The bundled model's second stage, from the first: pairs that change few words, and then the consistency losses.
extends: scsved-t5
data: []
decoding: { rounds: 2, spread: 2, copyPenalties: { low: [0], medium: [0, 0, 1], high: [1, 2] } }
ranking: { votes: 0.1 }
loss: { klFullAt: 0 }
training: { epochs: 2, batchSize: 64, learningRate: 1.0e-3 }
refinement: { epochs: 1, steps: 60, learningRate: 5.0e-5, warmup: 5%, decay: linear }
