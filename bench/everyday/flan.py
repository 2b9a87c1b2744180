"""Asks flan-t5-base for three paraphrases of each text in a JSON file, and prints them as JSON."""

import json
import sys

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

NAME = "google/flan-t5-base"
BATCH = 25
COUNT = 3

torch.manual_seed(0)
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSeq2SeqLM.from_pretrained(NAME).eval()
with open(sys.argv[1], encoding="utf-8") as file:
    texts = json.load(file)
found = {}
ordered = sorted(texts, key=len)
for start in range(0, len(ordered), BATCH):
    batch = ordered[start : start + BATCH]
    inputs = tokenizer([f"Paraphrase this sentence: {text}" for text in batch], padding=True, return_tensors="pt")
    longest = inputs.input_ids.shape[1] + 8
    tokens = model.generate(**inputs, do_sample=True, top_p=0.9, num_return_sequences=COUNT, max_new_tokens=longest)
    outputs = tokenizer.batch_decode(tokens, skip_special_tokens=True)
    found.update({text: outputs[COUNT * row : COUNT * (row + 1)] for row, text in enumerate(batch)})
print(json.dumps([found[text] for text in texts]))
