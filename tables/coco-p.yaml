# T-CVAE on COCO and COCO-P (Xu and Huang), for equal steps, scored on pairs with one reference.
# Their "BLEU" is taken for BLEU-1. They quote VAE-SVG-eq and GAP from other papers.
regrouped:
  all-valid: { file: coco/valid.jsonl, keepShare: 1 }
  all-test: { file: coco/test.jsonl, keepShare: 1 }
  close-train: { file: coco/train.jsonl, keepShare: 0.38 }
  close-valid: { file: coco/valid.jsonl, keepShare: 0.38 }
  close-test: { file: coco/test.jsonl, keepShare: 0.38 }
train: coco/train.jsonl
valid: all-valid
tests: { coco-p: all-test }
set: { training.epochs: null, training.steps: 2000, training.validationRows: 500 }
widthFactor: 0.5
columns: [bleu1, bleu4, meteor, rougeL, bleuOri, ibleu, distinct]
cosine: false
rows:
  - { name: copy-on-coco, baseline: copy }
  - { name: random-on-coco, baseline: random }
  - { name: lookup-on-coco, baseline: lookup }
  - { name: vae-svg-eq, recipe: vae-svg-eq, published: { bleu1: 41.7, meteor: 31.0 } }
  - { name: gap, recipe: gap, published: { bleu1: 45.6, meteor: 36.17 } }
  - { name: coco-on-coco, recipe: tcvae, published: { bleu1: 42.7, rougeL: 37.2 } }
  - name: coco-p-on-coco
    recipe: tcvae
    train: close-train
    valid: close-valid
    published: { bleu1: 43.2, rougeL: 38.7 }
  - { name: copy-on-coco-p, baseline: copy, test: close-test }
  - {
      name: coco-on-coco-p,
      recipe: tcvae,
      test: close-test,
      published: { bleu1: 45.6, rougeL: 43.1 },
    }
  - name: coco-p-on-coco-p
    recipe: tcvae
    train: close-train
    valid: close-valid
    test: close-test
    published: { bleu1: 48.3, rougeL: 45.8 }
