# Our best system on Quora, beside the best figures of Chen et al. (2020).
train: quora/train.jsonl
valid: quora/valid.jsonl
tests: { quora: quora/test.jsonl, quora-unseen: quora/test-unseen.jsonl }
set: { training.validationRows: 1500 }
columns: [bleu4, bleuOri, ibleu, distinct, rougeL]
cosine: false
rows:
  - name: best
    recipe: best
    decoder: sample
    consensus: 100
    published: { bleu4: 27.37, rougeL: 59.83, bleuOri: 33.97 }
