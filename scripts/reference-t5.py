"""Prints, as JSON, the logits that the transformers library gives for a fixed pair of sentences.

    python scripts/reference-t5.py NAME_OR_FOLDER [--make plain|gated]

--make first writes a tiny T5 with random weights into the folder, as the fixtures in test/fixtures/t5 are made.
"""

import json
import string
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import T5Config, T5ForConditionalGeneration

# Long enough for the wider buckets of relative position.
SOURCE = "the small parcel that we sent to the coast last week has still not reached the shop, and nobody there can say where it is."
TARGET = "nobody at the shop knows where the parcel is, although we sent it to the coast a whole week ago."
SAMPLED_PIECES = 12


def make(folder, gated):
    folder.mkdir(parents=True, exist_ok=True)
    pieces = ["<pad>", "</s>", "<unk>", *"▁.,?", *string.ascii_letters, "▁the", "▁parcel", "▁shop", "▁zebra", "zq", "ABC", "XYZ"]
    tokenizer = Tokenizer(models.Unigram([(piece, -3 - rank / 100) for rank, piece in enumerate(pieces)], unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = dict(model_type="t5", vocab_size=len(pieces), d_model=8, d_kv=3, d_ff=12, num_heads=2, num_layers=3)
    if gated:
        config |= dict(feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    (folder / "config.json").write_text(json.dumps(config))
    torch.manual_seed(0)
    shapes = T5ForConditionalGeneration(T5Config(**config)).state_dict()
    names = [name for name in shapes if "embed_tokens" not in name and (gated or name != "lm_head.weight")]
    save_file({name: 0.5 * torch.randn(shapes[name].shape) for name in names}, folder / "model.safetensors")


name = sys.argv[1]
if "--make" in sys.argv:
    make(Path(name), sys.argv[-1] == "gated")
tokenizer = Tokenizer.from_file(f"{name}/tokenizer.json" if Path(name).is_dir() else hf_hub_download(name, "tokenizer.json"))
source, target = (tokenizer.encode(text, add_special_tokens=False) for text in (SOURCE, TARGET))
model = T5ForConditionalGeneration.from_pretrained(name, dtype=torch.float32).eval()
with torch.no_grad():
    logits = model(input_ids=torch.tensor([source.ids + [1]]), decoder_input_ids=torch.tensor([[0] + target.ids])).logits[0]
pieces = list(dict.fromkeys(target.tokens))[:SAMPLED_PIECES]
# Over the end marker's logit, which makes them independent of the rest of the vocabulary.
margins = {piece: [round(value, 4) for value in (logits[:, tokenizer.token_to_id(piece)] - logits[:, 1]).tolist()] for piece in pieces}
print(json.dumps(dict(source=SOURCE, target=TARGET, margins=margins), ensure_ascii=False))
