# A Judge: a pretrained cross-encoder, taught meaning and fluency from labelled pairs.
architecture: cross-encoder
task: judge
pretrained: { name: cross-encoder/nli-deberta-v3-small }
vocabulary: { kind: subword, size: 22000 }
longestInput: 120
meaningThreshold: 0.5
fluencyThreshold: 0.5
candidateThresholds: { meaning: 0.95, fluency: 0.8 }
model:
  deberta: # a pretrained model brings its own
    { width: 768, heads: 12, feedForwardWidth: 3072, layers: 6, buckets: 256, maxDistance: 512 }
  frozenLayers: 1
loss:
  dropout: 0
training:
  epochs: 1
  batchSize: 32
  direction: forward
  learningRate: 7.0e-5
  warmup: 5%
  decay: linear
  beta2: 0.99
  epsilon: 1.0e-6
  weightDecay: 0.01
  clip: 1
  selectBy: auc
  checkpointEvery: 250
fineTuning: # with --from
  training: { learningRate: 3.0e-5 }
