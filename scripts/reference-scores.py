"""Scores outputs with the reference scorers: NLTK, sacreBLEU, rouge-score and sentence-transformers.

    python scripts/reference-scores.py ROWS.jsonl [--time]

Each row has a source, references, an output and perhaps draws, as `evaluate --save-outputs` writes them.
It prints one JSON object. NLTK needs its WordNet data. With --time it prints how long NLTK takes instead.
"""

import json
import re
import sys
import time
from statistics import mean

from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu, sentence_bleu
from nltk.translate.meteor_score import meteor_score


def tokens(text):
    return re.findall(r"\w+|[^\w\s]", text.lower())


def nltk_scores(rows):
    outputs = [tokens(row["output"]) for row in rows]
    references = [[tokens(text) for text in row["references"]] for row in rows]
    bleus = corpus_bleu(references, outputs, weights=[(1 / order,) * order for order in (1, 2, 3, 4)])
    scores = {f"bleu{order}": 100 * value for order, value in enumerate(bleus, 1)}
    scores["bleuOri"] = 100 * corpus_bleu([[tokens(row["source"])] for row in rows], outputs)
    scores["meteor"] = 100 * mean(map(meteor_score, references, outputs))
    return scores


def self_bleu(draws):
    draws = [tokens(text) for text in draws]
    smoothing = SmoothingFunction().method1
    return mean(sentence_bleu(draws[:at] + draws[at + 1 :], draw, smoothing_function=smoothing) for at, draw in enumerate(draws))


def rouge_scores(rows):
    from rouge_score.rouge_scorer import RougeScorer

    class WithoutPeriods:
        def tokenize(self, text):
            return [token for token in tokens(text) if token != "."]

    names = ["rouge1", "rouge2", "rougeL"]
    scorer = RougeScorer(names, tokenizer=WithoutPeriods())
    scored = [[scorer.score(text, row["output"]) for text in row["references"]] for row in rows]
    return {name: 100 * mean(mean(score[name].fmeasure for score in row) for row in scored) for name in names}


def cosine(rows):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    texts = sorted({text for row in rows for text in [row["output"], *row["references"]]})
    vectors = dict(zip(texts, model.encode([" ".join(tokens(text)) for text in texts], normalize_embeddings=True)))
    return 100 * mean(mean(float(vectors[row["output"]] @ vectors[text]) for text in row["references"]) for row in rows)


def sacrebleu_scores(rows):
    import sacrebleu

    outputs = [row["output"] for row in rows]
    most = max(len(row["references"]) for row in rows)
    references = [[(row["references"] + [None] * most)[at] for row in rows] for at in range(most)]
    return {
        "bleu4": sacrebleu.corpus_bleu(outputs, references).score,
        "bleuOri": sacrebleu.corpus_bleu(outputs, [[row["source"] for row in rows]]).score,
    }


with open(sys.argv[1], encoding="utf-8") as file:
    rows = [json.loads(line) for line in file]

if "--time" in sys.argv:
    start = time.perf_counter()
    nltk_scores(rows)
    print(json.dumps({"seconds": time.perf_counter() - start}))
else:
    scores = {**nltk_scores(rows), **rouge_scores(rows), "cosine": cosine(rows)}
    if "draws" in rows[0]:
        scores["selfBleu"] = 100 * mean(self_bleu(row["draws"]) for row in rows)
    print(json.dumps({"chen2020": scores, "sacrebleu": sacrebleu_scores(rows)}, indent=2))
