"""Fits intent classifiers on the training sets in a JSON file, and prints their accuracies as JSON."""

import json
import sys

import numpy
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

with open(sys.argv[1], encoding="utf-8") as file:
    given = json.load(file)
embeddings = dict(zip(given["texts"], numpy.fromfile(sys.argv[2], "float32").reshape(len(given["texts"]), -1)))


def embedded(texts):
    return numpy.array([embeddings[text] for text in texts])


def tfidf(train, test):
    vectoriser = TfidfVectorizer()
    return vectoriser.fit_transform(train), vectoriser.transform(test)


FEATURES = {"tfidf": tfidf, "embeddings": lambda train, test: (embedded(train), embedded(test))}


def accuracy(features, train, test):
    fitted, held = features([row["text"] for row in train], [row["text"] for row in test])
    classifier = LogisticRegression(max_iter=1000).fit(fitted, [row["label"] for row in train])
    return 100 * classifier.score(held, [row["label"] for row in test])


def interval(values):
    """The mean, and half the width of its 95% interval by Student's t."""
    return {"mean": numpy.mean(values), "margin": stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)}


rows = []
for data in given["sets"]:
    for shots in sorted({draw["shots"] for draw in data["draws"]}):
        draws = [draw["ways"] for draw in data["draws"] if draw["shots"] == shots]
        added = numpy.mean([len(draw["ours"]) / len(draw["none"]) - 1 for draw in draws])
        for name, features in FEATURES.items():
            scores = {way: numpy.array([accuracy(features, draw[way], data["test"]) for draw in draws]) for way in draws[0]}
            row = {"data": data["name"], "examples": shots, "classifier": name, "addedPerRow": added}
            row |= {way: interval(values) for way, values in scores.items()}
            row["oursOverDuplication"] = interval(scores["ours"] - scores["duplication"])
            row["oursOverEqualDuplication"] = interval(scores["ours"] - scores["equalDuplication"])
            rows.append(row)
print(json.dumps(rows))
