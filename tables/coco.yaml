# The COCO table of Chen et al. (2020), whose test images were others. They quote lbow from another protocol.
train: coco/train.jsonl
valid: coco/valid.jsonl
tests: { coco: coco/test.jsonl }
set: { training.epochs: 1, training.leastChange: 0, training.validationRows: 500 }
widthFactor: 0.5
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - name: copy
    baseline: copy
    published:
      {
        bleu1: 65.74,
        bleu2: 44.56,
        bleu3: 29.78,
        bleu4: 19.85,
        rouge1: 37.32,
        rouge2: 12.08,
        rougeL: 33.01,
        bertCs: 72.27,
        bleuOri: 100,
      }
  - name: random
    baseline: random
    published:
      {
        bleu1: 34.39,
        bleu2: 11.75,
        bleu3: 4.38,
        bleu4: 1.81,
        rouge1: 17.38,
        rouge2: 1.45,
        rougeL: 14.30,
        bertCs: 20.02,
      }
  - { name: lookup, baseline: lookup }
  - name: beta-vae
    recipe: beta-vae
    published:
      {
        bleu1: 65.09,
        bleu2: 44.02,
        bleu3: 29.35,
        bleu4: 19.52,
        rouge1: 36.92,
        rouge2: 11.89,
        rougeL: 32.69,
        bertCs: 71.45,
        bleuOri: 90.80,
      }
  - name: beta-vae-low
    recipe: beta-vae-low
    published:
      {
        bleu1: 65.29,
        bleu2: 44.19,
        bleu3: 29.48,
        bleu4: 19.63,
        rouge1: 37.02,
        rouge2: 11.93,
        rougeL: 32.77,
        bertCs: 71.69,
        bleuOri: 92.30,
      }
  - name: seq2seq
    recipe: seq2seq
    published:
      {
        bleu1: 71.68,
        bleu2: 51.50,
        bleu3: 36.08,
        bleu4: 25.21,
        rouge1: 39.75,
        rouge2: 14.64,
        rougeL: 36.00,
        bertCs: 70.53,
        bleuOri: 15.00,
      }
  - name: seq2seq-att
    recipe: seq2seq-att
    published:
      {
        bleu1: 71.84,
        bleu2: 51.51,
        bleu3: 36.17,
        bleu4: 25.32,
        rouge1: 39.83,
        rouge2: 14.65,
        rougeL: 36.06,
        bertCs: 70.75,
        bleuOri: 15.01,
      }
  - name: lbow
    recipe: lbow
    set: { model.bagSize: 30 }
    published:
      {
        bleu1: 72.60,
        bleu2: 51.14,
        bleu3: 35.66,
        bleu4: 25.27,
        rouge1: 42.08,
        rouge2: 16.13,
        rougeL: 38.16,
      }
  - { name: vae-svg-eq, recipe: vae-svg-eq }
  - name: vae-svg-eq-search
    recipe: vae-svg-eq
    search: 5
    published:
      {
        bleu1: 72.89,
        bleu2: 52.42,
        bleu3: 36.93,
        bleu4: 25.99,
        rouge1: 40.10,
        rouge2: 15.18,
        rougeL: 36.13,
        bertCs: 70.98,
        bleuOri: 15.23,
      }
  - { name: tcvae, recipe: tcvae }
  - name: scsved
    recipe: scsved
    published:
      {
        bleu1: 73.75,
        bleu2: 53.66,
        bleu3: 38.32,
        bleu4: 27.33,
        rouge1: 40.65,
        rouge2: 15.39,
        rougeL: 37.03,
        bertCs: 71.80,
        bleuOri: 16.27,
      }
  - name: scsved-search
    recipe: scsved
    search: 5
    published:
      {
        bleu1: 74.11,
        bleu2: 54.35,
        bleu3: 39.19,
        bleu4: 28.24,
        rouge1: 40.90,
        rouge2: 15.70,
        rougeL: 37.33,
        bertCs: 71.94,
        bleuOri: 16.44,
      }
