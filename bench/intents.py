"""Fits intent classifiers on the training sets in a JSON file, and prints their accuracies as JSON."""

import json
import random
import sys

import numpy
from scipy import stats
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
embeddings = {}


def embedded(texts):
    new = sorted(set(texts) - embeddings.keys())
    embeddings.update(zip(new, encoder.encode(new, batch_size=64)))
    return numpy.array([embeddings[text] for text in texts])


def tfidf(train, test):
    vectoriser = TfidfVectorizer()
    return vectoriser.fit_transform(train), vectoriser.transform(test)


FEATURES = {"tfidf": tfidf, "embeddings": lambda train, test: (embedded(train), embedded(test))}


def edited(text, chance):
    """As nlpaug's RandomWordAug at its default rate: three words in ten are deleted, or swapped with a neighbour."""
    words = text.split()
    places = chance.sample(range(len(words)), max(1, round(0.3 * len(words))))
    if chance.random() < 0.5:
        return " ".join(word for place, word in enumerate(words) if place not in places) or text
    for place in places:
        other = min(max(place + chance.choice([-1, 1]), 0), len(words) - 1)
        words[place], words[other] = words[other], words[place]
    return " ".join(words)


def training_sets(draw, count):
    few, chance = draw["few"], random.Random(draw["seed"])
    return {
        "none": few,
        "duplication": few * (count + 1),
        "wordEdits": few + [{**row, "text": edited(row["text"], chance)} for row in few * count],
        "ours": draw["ours"],
    }


def accuracy(features, train, test):
    fitted, held = features([row["text"] for row in train], [row["text"] for row in test])
    classifier = LogisticRegression(max_iter=1000).fit(fitted, [row["label"] for row in train])
    return 100 * classifier.score(held, [row["label"] for row in test])


def interval(values):
    """The mean, and half the width of its 95% interval by Student's t."""
    return {"mean": numpy.mean(values), "margin": stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)}


with open(sys.argv[1], encoding="utf-8") as file:
    sets = json.load(file)
rows = []
for data in sets:
    for shots in sorted({draw["shots"] for draw in data["draws"]}):
        draws = [training_sets(draw, data["count"]) for draw in data["draws"] if draw["shots"] == shots]
        for name, features in FEATURES.items():
            scores = {way: numpy.array([accuracy(features, draw[way], data["test"]) for draw in draws]) for way in draws[0]}
            summary = {way: interval(values) for way, values in scores.items()}
            gain = interval(scores["ours"] - scores["duplication"])
            rows.append({"data": data["name"], "examples": shots, "classifier": name, **summary, "oursOverDuplication": gain})
print(json.dumps(rows))
