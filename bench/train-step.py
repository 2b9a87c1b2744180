"""The T-CVAE of `tcvae` in plain PyTorch, timed on the batches that bench/train-step.ts wrote.

    python bench/train-step.py JOB.json defaults|tuned

`tuned` adds bfloat16 autocast where otherwords uses it, fused Adam, and an allocator that keeps its memory as ours does.
"""

import ctypes
import json
import math
import sys
import time

import torch
import torch.nn.functional as F
from torch import nn


class Attention(nn.Module):
    def __init__(self, width, heads, scale=None):
        super().__init__()
        self.query, self.key, self.value, self.output = (nn.Linear(width, width, bias=False) for _ in range(4))
        self.heads, self.scale = heads, scale

    def forward(self, queries, states, visible):
        def split(tensor):
            return tensor.unflatten(-1, (self.heads, -1)).transpose(1, 2)

        parts = split(self.query(queries)), split(self.key(states)), split(self.value(states))
        mixed = F.scaled_dot_product_attention(*parts, attn_mask=visible[:, None], scale=self.scale)
        return self.output(mixed.transpose(1, 2).flatten(2))


class Block(nn.Module):
    def __init__(self, width, heads, inner):
        super().__init__()
        self.attention = Attention(width, heads)
        self.feed_forward = nn.Sequential(nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, width))
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, states, visible):
        states = self.first_norm(states + self.attention(states, states, visible))
        return self.second_norm(states + self.feed_forward(states))


class Tcvae(nn.Module):
    def __init__(self, size, vocabulary):
        super().__init__()
        width, latent, word = size["width"], size["latentWidth"], size["wordWidth"]
        self.words = nn.Embedding(vocabulary, word)
        self.segments = nn.Embedding(2, size["segmentWidth"])
        for table in (self.words, self.segments):
            nn.init.normal_(table.weight, std=0.1)
        angles = torch.arange(128)[:, None] / 10000 ** (torch.arange(0, size["positionWidth"], 2) / size["positionWidth"])
        self.sinusoids = torch.stack([angles.sin(), angles.cos()], -1).flatten(1) * size["positionScale"]
        self.project = nn.Linear(word + size["segmentWidth"] + size["positionWidth"], width, bias=False)
        self.blocks = nn.ModuleList(Block(width, size["heads"], size["feedForwardWidth"]) for _ in range(size["layers"]))
        self.pooling_query = nn.Parameter(torch.randn(1, 1, width) * 0.1)
        self.pooling = Attention(width, size["heads"], 1 / math.sqrt(width))
        self.prior = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 2 * latent, bias=False))
        self.posterior = nn.Linear(width, 2 * latent, bias=False)
        self.combine = nn.Linear(width + latent, word, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(vocabulary))

    def stack(self, states, visible):
        for block in self.blocks:
            states = block(states, visible)
        return states

    def pool(self, states, present):
        return self.pooling(self.pooling_query.expand(len(states), -1, -1), states, present[:, None])[:, 0]

    def forward(self, source, target, floor):
        rows, length = source.shape
        tokens = torch.cat([source, target], 1)
        present = tokens > 0
        places = torch.arange(tokens.shape[1])
        in_target = places >= length
        extras = torch.cat([self.segments(in_target.long()), self.sinusoids[places - length * in_target]], -1)
        states = self.project(torch.cat([self.words(tokens), extras.expand(rows, -1, -1)], -1))

        masked = self.stack(states, present[:, None] & (~in_target | (places <= places[:, None])))
        full = self.stack(states, present[:, None])
        prior_mean, prior_log = self.prior(self.pool(masked[:, :length], source > 0)).float().chunk(2, -1)
        mean, log = self.posterior(self.pool(full, present)).float().chunk(2, -1)
        latent = mean + (log / 2).exp() * torch.randn_like(mean)

        decoded = masked[:, length:-1]
        combined = self.combine(torch.cat([decoded, latent[:, None].expand(-1, decoded.shape[1], -1)], -1)).tanh()
        logits = F.linear(combined, self.words.weight, self.output_bias)
        reconstruction = F.cross_entropy(logits.flatten(0, 1), target[:, 1:].flatten(), ignore_index=0, reduction="sum")
        kl = (prior_log - log + (log.exp() + (mean - prior_mean) ** 2) / prior_log.exp() - 1).sum(-1).mean() / 2
        return reconstruction / rows + kl.clamp(min=floor)


with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
tuned = sys.argv[2] == "tuned"
if tuned:
    M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_TRIM_THRESHOLD, 2**31 - 1)
    mallopt(M_MMAP_MAX, 0)
recipe, training = job["recipe"], job["recipe"]["training"]
torch.set_num_threads(job["threads"])
model = Tcvae(recipe["model"], job["vocabulary"])
betas = (training["beta1"], training["beta2"])
optimiser = torch.optim.AdamW(model.parameters(), job["rate"], betas, weight_decay=training["weightDecay"], fused=tuned or None)
batches = [[torch.tensor(side) for side in batch] for batch in job["batches"]]

# The first pass meets every shape once, and the second is timed.
for _ in range(2):
    start = time.perf_counter()
    for source, target in batches:
        with torch.autocast("cpu", torch.bfloat16, enabled=tuned and job["precision"] == "bfloat16"):
            loss = model(source, target, recipe["loss"]["klFloor"])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), training["clip"])
        optimiser.step()
    milliseconds = 1000 * (time.perf_counter() - start) / len(batches)

parameters = sum(parameter.numel() for parameter in model.parameters())
print(json.dumps({"milliseconds": milliseconds, "parameters": parameters, "loss": loss.item(), "version": torch.__version__}))
