# A β-VAE sized for two CPU cores, with β = 1e-3. docs/training.md explains every setting.
architecture: beta-vae
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 5
  encoder: { layers: 1, width: 192 }
  decoder: { layers: 1, width: 384 }
  tiedReadout: true
  latentWidth: 192
loss:
  wordDropout: 0.2
  klWeight: 1.0e-3
  klFrom: 10%
  klFullAt: 35%
  klFloor: 0
training:
  epochs: 6
  batchSize: 128
  direction: random
  sampledTokens: 1000
  learningRate: 3.0e-3
  warmup: 2%
  decay: linear
  beta2: 0.99
  weightDecay: 0.02
  clip: 1
  selectBy: ibleu
fineTuning: # with --from
  training: { batchSize: 16, learningRate: 3.0e-4, selectBy: loss }
