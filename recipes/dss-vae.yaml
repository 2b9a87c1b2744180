# DSS-VAE sized for two CPU cores. docs/training.md explains every setting.
architecture: dss-vae
vocabulary: { kind: subword, size: 8000 }
longestInput: 48
longestOutput: 48
model:
  wordWidth: 256
  wordScale: 5
  encoder: { layers: 1, width: 128 }
  decoder: { layers: 1, width: 384 }
  tiedReadout: true
  latentWidth: 100
  probeWidth: 64
loss:
  wordDropout: 0.5
  klWeight: 1
  klFrom: 15%
  klFullAt: 35%
  klCurve: sigmoid
  klFloor: 0
  syntaxKlWeight: 1.5
  bagWeight: 3
  treeWeight: 1
  crossWeight: 0.3
  sentenceWeight: 0.2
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
