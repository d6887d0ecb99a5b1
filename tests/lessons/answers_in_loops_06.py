"""Lesson 6's right answers, in plain loops."""

import math

import numpy as np
from sklearn.svm import LinearSVC

from textcat_exercises import reference


def svm_loss(w, b, X, y, C):
    total = (sum(weight * weight for weight in w) + b * b) / 2
    labels = [int(label) for label in y]
    for row, label in zip(X.toarray(), labels, strict=True):
        score = float(np.dot(row, w)) + b
        margin = score if label else -score
        if margin < 1:
            total += C * len(labels) / (2 * labels.count(label)) * (1 - margin) ** 2
    return total


def linear_scores(train_texts, Y_train, new_texts, C):
    frequency = {}
    for text in train_texts:
        for word in set(text.split()):
            frequency[word] = frequency.get(word, 0) + 1

    def weigh(text):
        row = []
        for term, texts in frequency.items():
            count = text.split().count(term)
            row.append((1 + math.log(count)) * math.log(len(train_texts) / texts) if count else 0)
        length = math.hypot(*row)
        return [weight / length if length else 0 for weight in row]

    train, new = [weigh(text) for text in train_texts], [weigh(text) for text in new_texts]
    columns = []
    for y in Y_train.T:
        if any(y):
            machine = LinearSVC(C=C, class_weight="balanced").fit(train, y)
            columns.append(machine.decision_function(new))
        else:
            columns.append([-math.inf] * len(new))
    return [list(row) for row in zip(*columns, strict=True)]


def tune_and_decide(score, train_texts, Y_train, test_texts, Cs):
    cut = int(0.8 * len(train_texts))
    f1s = []
    for C in Cs:
        scores = score(train_texts[:cut], Y_train[:cut], train_texts[cut:], C=C)
        f1s.append(reference.micro_average(Y_train[cut:], scores >= 0).f1)
    scores = score(train_texts, Y_train, test_texts, C=Cs[f1s.index(max(f1s))])
    return f1s, [[int(value > 0) for value in row] for row in scores]


def lsa_vectors(train, new, dimensions):
    _, directions = np.linalg.eigh((train.T @ train).toarray())
    results = []
    for documents in (train, new):
        rows = []
        for row in documents.toarray():
            vector = [row @ direction for direction in directions.T[-dimensions:]]
            length = math.hypot(*vector)
            rows.append([value / length if length else 0 for value in vector])
        results.append(rows)
    return results
