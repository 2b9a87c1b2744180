"""Judges pairs of texts. Reads [[source, result], ...] from a file, and prints a verdict for each as JSON."""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

BATCH = 32


def scored(name, kind, items, score):
    """Runs a model on tuples of texts, in batches of like length, and maps each tuple to its score."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model = kind.from_pretrained(name).eval()
    ordered = sorted(set(items), key=lambda texts: (len(tokenizer(*texts).input_ids), texts))
    scores = {}
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        inputs = tokenizer(*map(list, zip(*batch)), padding=True, return_tensors="pt")
        scores.update(zip(batch, score(model, inputs)))
    return scores


def entails(model, inputs):
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        return (model(**inputs).logits.argmax(1) == model.config.label2id["entailment"]).tolist()


def loss_a_token(model, inputs):
    logits = model(**inputs).logits[:, :-1].transpose(1, 2)
    present = inputs.attention_mask[:, 1:]
    losses = torch.nn.functional.cross_entropy(logits, inputs.input_ids[:, 1:], reduction="none")
    return ((losses * present).sum(1) / present.sum(1)).tolist()


def opened(text):
    """With GPT-2's marker before it, so that its first token is scored too."""
    return ("<|endoftext|>" + text,)


torch.set_grad_enabled(False)
with open(sys.argv[1], encoding="utf-8") as file:
    pairs = [tuple(pair) for pair in json.load(file)]
bart = ("facebook/bart-large-mnli", AutoModelForSequenceClassification)
entailed = scored(*bart, pairs, entails)
entailed |= scored(*bart, [pair[::-1] for pair in pairs if entailed[pair]], entails)
texts = [opened(text) for pair in pairs for text in pair]
losses = scored("openai-community/gpt2", AutoModelForCausalLM, texts, loss_a_token)
verdicts = [
    {
        "entailed": entailed[source, result] and entailed[result, source],
        "lossRise": losses[opened(result)] - losses[opened(source)],
    }
    for source, result in pairs
]
print(json.dumps(verdicts))
