"""Does a job (see job.ts) with a peer: peer.py SYSTEM JOB"""

import json
import re
import sys
import time
from pathlib import Path

TOP_K = 20
ROWS_PER_BATCH = 160


def with_ctranslate2(job, workers):
    """Shares the job's threads among that many workers."""
    sys.modules["torch"] = sys.modules["transformers"] = None  # Only its converters need them, and they are slow to load.
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(Path(job["model"], "tokenizer.json")))
    ctranslate2.set_random_seed(0)
    threads = {"inter_threads": workers, "intra_threads": job["threads"] // workers}
    translator = ctranslate2.Translator(job["model"], compute_type="int8", **threads)
    count = max(job["samples"], 1)

    def write(texts):
        results = translator.translate_batch(
            [encoding.tokens for encoding in tokenizer.encode_batch(texts)],
            max_batch_size=ROWS_PER_BATCH // count,
            beam_size=1,
            num_hypotheses=count,
            sampling_topk=TOP_K if job["samples"] else 1,
            max_decoding_length=job["longest"],
            min_decoding_length=0,
            return_end_token=True,
            disable_unk=True,
        )
        rows = [[tokenizer.token_to_id(token) for token in one] for result in results for one in result.hypotheses]
        return tokenizer.decode_batch(rows)[::count], sum(map(len, rows))

    return write, ctranslate2.__version__


def with_transformers(job):
    import torch
    import transformers

    torch.set_num_threads(job["threads"])
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["model"])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(job["model"], dtype=torch.float32).eval()
    count = max(job["samples"], 1)
    search = {"do_sample": True, "top_k": TOP_K, "num_return_sequences": count} if job["samples"] else {}

    @torch.inference_mode()
    def write(texts):
        ordered = sorted(texts, key=lambda text: len(tokenizer(text).input_ids))
        outputs, tokens = {}, 0
        for start in range(0, len(ordered), ROWS_PER_BATCH // count):
            batch = ordered[start : start + ROWS_PER_BATCH // count]
            rows = model.generate(**tokenizer(batch, padding=True, return_tensors="pt"), max_new_tokens=job["longest"], **search)
            tokens += int((rows != tokenizer.pad_token_id).sum())
            outputs.update(zip(batch, tokenizer.batch_decode(rows, skip_special_tokens=True)[::count]))
        return [outputs[text] for text in texts], tokens

    return write, transformers.__version__


job = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
if sys.argv[1] == "transformers":
    write, version = with_transformers(job)
else:
    write, version = with_ctranslate2(job, job["threads"] if sys.argv[1].endswith("workers") else 1)
write(job["texts"][:1])
start = time.perf_counter()
found = [write(batch) for batch in ([[text] for text in job["texts"]] if job["oneAtATime"] else [job["texts"]])]
done = {
    "seconds": time.perf_counter() - start,
    "tokens": sum(tokens for _, tokens in found),
    "peakMegabytes": int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6,
    "outputs": [output for outputs, _ in found for output in outputs],
    "version": version,
}
print(json.dumps(done))
