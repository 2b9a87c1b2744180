"""Reads [[source, target], ...] from a file, and prints BART's lower probability of entailment, of both ways."""

import json
import sys

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "facebook/bart-large-mnli"
BATCH = 32

torch.set_grad_enabled(False)
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME).eval()
with open(sys.argv[1], encoding="utf-8") as file:
    pairs = [tuple(pair) for pair in json.load(file)]

ordered = sorted({*pairs, *(pair[::-1] for pair in pairs)}, key=lambda pair: (len(tokenizer(*pair).input_ids), pair))
entailment = {}
for start in range(0, len(ordered), BATCH):
    batch = ordered[start : start + BATCH]
    inputs = tokenizer(*map(list, zip(*batch)), padding=True, return_tensors="pt")
    probabilities = model(**inputs).logits.softmax(1)[:, model.config.label2id["entailment"]]
    entailment.update(zip(batch, probabilities.tolist()))
print(json.dumps([min(entailment[pair], entailment[pair[::-1]]) for pair in pairs]))
