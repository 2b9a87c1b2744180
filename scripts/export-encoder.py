"""Converts a BERT-style encoder on Hugging Face into a folder for `--encoder`.

    python scripts/export-encoder.py NAME FOLDER
"""

import sys

import torch
from transformers import AutoModel, AutoTokenizer


class TokenStates(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids):
        # otherwords batches only sentences of one length, so there is no padding to mask.
        return self.model(input_ids=input_ids).last_hidden_state


name, folder = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name)
tokenizer.save_pretrained(folder)
axes = {0: "rows", 1: "length"}
torch.onnx.export(
    TokenStates(AutoModel.from_pretrained(name, attn_implementation="eager")).eval(),
    (tokenizer("a short example", return_tensors="pt").input_ids,),
    f"{folder}/model.onnx",
    input_names=["input_ids"],
    output_names=["states"],
    dynamic_axes={"input_ids": axes, "states": axes},
    dynamo=False,
)
