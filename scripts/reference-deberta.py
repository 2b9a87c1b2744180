"""Writes a tiny DeBERTa-v3 with random weights into a folder, with the logits that the transformers library gives.

    python scripts/reference-deberta.py test/fixtures/deberta
"""

import json
import string
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

# The second is long enough for the logarithmic buckets of relative position.
PAIRS = [["the shop", "a parcel"], ["the parcel has not reached the shop.", "the shop still has no parcel."]]

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *"▁.,?", *string.ascii_letters, "▁the", "▁parcel", "▁shop"]
tokenizer = Tokenizer(models.Unigram([(piece, -3 - rank / 100) for rank, piece in enumerate(pieces)], unk_id=3))
tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
config = dict(
    model_type="deberta-v2", vocab_size=len(pieces), hidden_size=16, pooler_hidden_size=16, intermediate_size=24,
    num_attention_heads=2, num_hidden_layers=2, position_buckets=16, max_position_embeddings=64, layer_norm_eps=1e-7,
    relative_attention=True, share_att_key=True, position_biased_input=False, pos_att_type=["p2c", "c2p"],
    norm_rel_ebd="layer_norm", type_vocab_size=0, label2id=dict(contradiction=0, entailment=1, neutral=2),
)
(folder / "config.json").write_text(json.dumps(config))
torch.manual_seed(0)
model = DebertaV2ForSequenceClassification(DebertaV2Config(**config, num_labels=3)).eval()
# In bfloat16 and in two shards, as large checkpoints are kept.
weights = {
    name: (name.endswith("LayerNorm.weight") + (0.3 if value.dim() == 2 else 0.1) * torch.randn(value.shape)).bfloat16()
    for name, value in model.state_dict().items()
}
model.load_state_dict(weights)
shard_of = {name: f"model-{index % 2 + 1}.safetensors" for index, name in enumerate(weights)}
for shard in set(shard_of.values()):
    save_file({name: value for name, value in weights.items() if shard_of[name] == shard}, folder / shard)
(folder / "model.safetensors.index.json").write_text(json.dumps(dict(weight_map=shard_of)))

rows = []
for source, target in PAIRS:
    ids = [1, *tokenizer.encode(source).ids, 2, *tokenizer.encode(target).ids, 2]
    contradiction, entailment, neutral = model(input_ids=torch.tensor([ids])).logits[0].tolist()
    rows.append(dict(source=source, target=target, contradiction=contradiction, entailment=entailment, neutral=neutral))
(folder / "logits.json").write_text(json.dumps(rows))
