# SCSVED at the published size. It follows the paper's text where that and the authors' code differ, and
# the code where the text is silent. docs/methods.md lists each difference.
architecture: scsved
vocabulary: { kind: word, size: 31000 }
glove: { file: null } # 300-wide vectors: --set glove.file=glove.840B.300d.txt
longestInput: 64
longestOutput: 20 # 16 on COCO
model:
  wordWidth: 300
  wordScale: 1
  semantic: { layers: 2, width: 500 }
  decoderLayers: 2 # of 500 each
  attention: true
  tiedReadout: false
  latentWidth: 500
  syntactic: { layers: 2, width: 500 }
  adversaryReads: latent
  discriminator: { layers: 1, width: 1000 }
loss:
  scheduledSampling: 0.2
  klWeight: 0.2
  klFrom: 6000
  klFullAt: 20000
  klFloor: 0
  adversaryWeight: 0.5
  discriminatorWeight: 0.5
  wordLevelWeight: 0.5
  sentenceLevelWeight: 0.5
  jointDiscriminator: true
  replaceRate: 0.5
  temperature: 0.01
  straightThrough: false
  consistencyRows: 32
training:
  epochs: 15
  batchSize: 32
  direction: forward
  learningRate: 5.0e-4
  patience: 8
  selectBy: bleu4
refinement:
  epochs: 15
  learningRate: 1.0e-4
  patience: 8
