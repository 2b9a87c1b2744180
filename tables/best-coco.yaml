# Our best system on COCO, beside the best figures of Chen et al. (2020), who had more data and other test images.
train: coco/train.jsonl
valid: coco/valid.jsonl
tests: { coco: coco/test.jsonl }
set: { training.epochs: 2, training.validationRows: 500 }
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - name: best
    recipe: best
    decoder: sample
    consensus: 100
    published: { bleu4: 28.24, rougeL: 37.33, bleuOri: 16.44 }
