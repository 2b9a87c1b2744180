# The Quora table of Chen et al. (2020), with the systems of Xu and Huang added. They quote dss-vae and lbow from other protocols.
train: quora/train.jsonl
valid: quora/valid.jsonl
tests: { quora-table: quora/test.jsonl, quora-unseen: quora/test-unseen.jsonl }
set: { training.epochs: 2, training.leastChange: 0.36, training.validationRows: 500 }
widthFactor: 0.5
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - name: copy
    baseline: copy
    published:
      {
        bleu1: 62.56,
        bleu2: 48.23,
        bleu3: 38.80,
        bleu4: 31.17,
        rouge1: 63.64,
        rouge2: 37.53,
        rougeL: 60.94,
        bertCs: 85.00,
        bleuOri: 100,
      }
  - name: random
    baseline: random
    published:
      {
        bleu1: 17.69,
        bleu2: 4.96,
        bleu3: 2.40,
        bleu4: 1.13,
        rouge1: 18.09,
        rouge2: 1.50,
        rougeL: 17.73,
        bertCs: 31.70,
      }
  - { name: lookup, baseline: lookup }
  - name: seq2seq
    recipe: seq2seq
    published:
      {
        bleu1: 50.02,
        bleu2: 36.81,
        bleu3: 28.67,
        bleu4: 22.94,
        rouge1: 55.96,
        rouge2: 30.30,
        rougeL: 55.69,
        bertCs: 77.07,
        bleuOri: 26.93,
      }
  - name: seq2seq-att
    recipe: seq2seq-att
    published:
      {
        bleu1: 51.77,
        bleu2: 38.42,
        bleu3: 30.01,
        bleu4: 24.02,
        rouge1: 57.56,
        rouge2: 31.47,
        rougeL: 57.16,
        bertCs: 78.88,
        bleuOri: 30.87,
      }
  - name: lbow
    recipe: lbow
    published:
      {
        bleu1: 55.79,
        bleu2: 42.03,
        bleu3: 32.71,
        bleu4: 26.17,
        rouge1: 58.79,
        rouge2: 34.57,
        rougeL: 56.43,
      }
  - name: beta-vae
    recipe: beta-vae
    published:
      {
        bleu1: 44.93,
        bleu2: 30.38,
        bleu3: 22.32,
        bleu4: 16.94,
        rouge1: 47.27,
        rouge2: 21.47,
        rougeL: 46.78,
        bertCs: 66.18,
        bleuOri: 49.97,
      }
  - { name: beta-vae-search, recipe: beta-vae, search: 5 }
  - name: beta-vae-low
    recipe: beta-vae-low
    published:
      {
        bleu1: 48.90,
        bleu2: 34.09,
        bleu3: 25.32,
        bleu4: 19.29,
        rouge1: 51.46,
        rouge2: 25.09,
        rougeL: 50.72,
        bertCs: 72.11,
        bleuOri: 59.49,
      }
  - { name: beta-vae-low-search, recipe: beta-vae-low, search: 5 }
  - name: dss-vae
    recipe: dss-vae
    published: { bleu4: 20.54, bleuOri: 52.77 }
  - { name: dss-vae-search, recipe: dss-vae, search: 5 }
  - { name: vae-svg-eq, recipe: vae-svg-eq }
  - name: vae-svg-eq-search
    recipe: vae-svg-eq
    search: 5
    published:
      {
        bleu1: 50.33,
        bleu2: 36.89,
        bleu3: 28.74,
        bleu4: 23.06,
        rouge1: 56.44,
        rouge2: 30.12,
        rougeL: 56.02,
        bertCs: 77.82,
        bleuOri: 26.76,
      }
  - { name: gap, recipe: gap }
  - { name: gap-search, recipe: gap, search: 5 }
  - { name: tcvae, recipe: tcvae }
  - { name: tcvae-search, recipe: tcvae, search: 5 }
  - { name: tcvae-var-attention, recipe: tcvae-var-attention }
  - { name: tcvae-var-attention-search, recipe: tcvae-var-attention, search: 5 }
  - name: scsved
    recipe: scsved
    published:
      {
        bleu1: 54.02,
        bleu2: 40.67,
        bleu3: 32.29,
        bleu4: 26.04,
        rouge1: 58.76,
        rouge2: 33.77,
        rougeL: 58.93,
        bertCs: 81.01,
        bleuOri: 33.59,
      }
  - name: scsved-search
    recipe: scsved
    search: 5
    published:
      {
        bleu1: 54.26,
        bleu2: 41.56,
        bleu3: 33.36,
        bleu4: 27.37,
        rouge1: 60.28,
        rouge2: 35.26,
        rougeL: 59.83,
        bertCs: 81.60,
        bleuOri: 33.97,
      }
