# The default recipes on Quora, each as it stands.
train: quora/train.jsonl
valid: quora/valid.jsonl
tests: { quora: quora/test.jsonl }
set: { training.validationRows: 1500 }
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
  - { name: tcvae, recipe: tcvae }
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
  - name: scsved-one-draw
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
  - name: scsved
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
