# SCSVED's ablation on Quora (Chen et al., 2020). Each row removes one more part.
train: quora/train.jsonl
valid: quora/valid.jsonl
tests: { ablation: quora/test.jsonl }
set: { training.epochs: 2, training.leastChange: 0.36, training.validationRows: 500 }
widthFactor: 0.5
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - { name: copy, baseline: copy }
  - { name: random, baseline: random }
  - { name: lookup, baseline: lookup }
  - name: whole
    recipe: scsved
    published: { bleu2: 40.67, bleu4: 26.04, rouge2: 33.77, rougeL: 58.93, bertCs: 81.01 }
  - name: no-ssc
    recipe: scsved
    set: { loss.sentenceLevelWeight: 0 }
    published: { bleu2: 40.12, bleu4: 25.49, rouge2: 33.20, rougeL: 58.47, bertCs: 80.57 }
  - name: no-wsc
    recipe: scsved
    set: { model.discriminator: null }
    published: { bleu2: 39.51, bleu4: 25.02, rouge2: 32.90, rougeL: 58.30, bertCs: 80.19 }
  - name: no-adversary
    recipe: scsved
    set: { model.discriminator: null, loss.adversaryWeight: 0 }
    published: { bleu2: 36.31, bleu4: 22.28, rouge2: 29.79, rougeL: 55.78, bertCs: 77.52 }
  - name: no-latent
    recipe: seq2seq-att
    published: { bleu2: 38.42, bleu4: 24.02, rouge2: 31.47, rougeL: 57.16, bertCs: 78.88 }
