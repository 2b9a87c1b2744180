# Fits the judge of a scsved-t5 model, named by --from, on pairs labelled 1 and 0. The generator stays as it is.
extends: scsved-t5
task: judge
meaningThreshold: 0.5
training:
  epochs: 2
  batchSize: 32
  direction: forward
  sampledTokens: null
  learningRate: 1.0e-3
  warmup: 5%
  selectBy: auc
  validationRows: 3000
refinement: null
