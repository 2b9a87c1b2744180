# SCSVED's ablation on COCO (Chen et al., 2020). Each row removes one more part.
train: coco/train.jsonl
valid: coco/valid.jsonl
tests: { ablation-coco: coco/test.jsonl }
set: { training.epochs: 1, training.leastChange: 0, training.validationRows: 500 }
widthFactor: 0.5
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - { name: copy, baseline: copy }
  - { name: random, baseline: random }
  - { name: lookup, baseline: lookup }
  - name: whole
    recipe: scsved
    published: { bleu2: 53.66, bleu4: 27.33, rouge2: 15.39, rougeL: 37.03, bertCs: 71.80 }
  - name: no-ssc
    recipe: scsved
    set: { loss.sentenceLevelWeight: 0 }
    published: { bleu2: 52.99, bleu4: 26.19, rouge2: 15.09, rougeL: 36.72, bertCs: 71.43 }
  - name: no-wsc
    recipe: scsved
    set: { model.discriminator: null }
    published: { bleu2: 52.54, bleu4: 25.99, rouge2: 15.03, rougeL: 36.43, bertCs: 71.15 }
  - name: no-adversary
    recipe: scsved
    set: { model.discriminator: null, loss.adversaryWeight: 0 }
    published: { bleu2: 51.18, bleu4: 24.76, rouge2: 13.87, rougeL: 35.23, bertCs: 69.86 }
  - name: no-latent
    recipe: seq2seq-att
    published: { bleu2: 51.51, bleu4: 25.32, rouge2: 14.65, rougeL: 36.06, bertCs: 70.75 }
