"""Right answers in plain Python, which return lists."""

import math

import numpy as np

from textcat_exercises import reference


def kl_divergence(p, q):
    total = 0
    for mine, yours in zip(p, q, strict=True):
        if mine > 0 and yours == 0:
            return math.inf
        if mine > 0:
            total += mine * math.log2(mine / yours)
    return total


def contingency_table(X, y):
    table = [[[0, 0], [0, 0]] for _ in range(X.shape[1])]
    for row, label in zip(X.toarray().tolist(), y.tolist(), strict=True):
        for term, count in enumerate(row):
            table[term][count > 0][label] += 1
    return table


def select_features(X, y):
    information = {}
    for term, cells in enumerate(reference.contingency_table(X, y).tolist()):
        information[term] = 0
        for present in (0, 1):
            for label in (0, 1):
                cell = cells[present][label]
                expected = sum(cells[present]) * (cells[0][label] + cells[1][label]) / len(y)
                if cell > 0:
                    information[term] += cell / len(y) * math.log(cell / expected)
    return information


class MutualInformation:
    def __init__(self, k_features=10):
        self.k_features = k_features

    def fit(self, X, y):
        scores = select_features(X, y)
        self.columns = sorted(sorted(scores, key=scores.get)[-self.k_features :])
        return self

    def transform(self, X):
        return X[:, self.columns]


def _for_each_table(X, Y, formula):
    tables = [reference.contingency_table(X, y).tolist() for y in Y.T]
    return [[formula(a, b, c, d) for (d, c), (b, a) in row] for row in zip(*tables, strict=True)]


def chi_square(X, Y):
    def formula(a, b, c, d):
        marginals = (a + b) * (c + d) * (a + c) * (b + d)
        return len(Y) * (a * d - b * c) ** 2 / marginals if marginals else 0

    return _for_each_table(X, Y, formula)


def correlation_coefficient(X, Y):
    def formula(a, b, c, d):
        marginals = (a + b) * (c + d) * (a + c) * (b + d)
        return (a * d - b * c) * math.sqrt(len(Y) / marginals) if marginals else 0

    return _for_each_table(X, Y, formula)


def simplified_chi_square(X, Y):
    return _for_each_table(X, Y, lambda a, b, c, d: (a * d - b * c) / len(Y) ** 2)


def globalize(scores, priors, how):
    if how == "max":
        return [max(row) for row in scores]
    return [sum(score * prior for score, prior in zip(row, priors, strict=True)) for row in scores]


def select_terms(scores, aggressivity):
    ranked = sorted(range(len(scores)), key=lambda term: scores[term])
    return ranked[::-1][: max(1, round(len(scores) * (1 - aggressivity)))]


def ltc_weights(counts, document_frequency, n_documents):
    rows = []
    for row in counts.toarray():
        weights = [
            (1 + math.log(count)) * math.log(n_documents / df) if count > 0 and df > 0 else 0
            for count, df in zip(row, document_frequency, strict=True)
        ]
        length = math.hypot(*weights)
        rows.append([weight / length if length > 0 else 0 for weight in weights])
    return rows


def nearest_neighbors(queries, train, k):
    indices, similarities = [], []
    for query in queries.toarray():
        best = sorted(
            ((row @ query, place) for place, row in enumerate(train.toarray())), reverse=True
        )
        indices.append([place for _, place in best[:k]])
        similarities.append([similarity for similarity, _ in best[:k]])
    return indices, similarities


def _for_each_category(indices, similarities, Y, combine):
    return [
        [combine([(s, bool(column[i])) for i, s in zip(*found, strict=True)]) for column in Y.T]
        for found in zip(indices, similarities, strict=True)
    ]


def knn_scores(indices, similarities, Y):
    return _for_each_category(
        indices, similarities, Y, lambda votes: sum(s for s, has in votes if has)
    )


def knn_neg_scores(indices, similarities, Y, p):
    def combine(votes):
        return sum(s**p if has else -(s**p) for s, has in votes)

    return _for_each_category(indices, similarities, Y, combine)


def whirl_scores(indices, similarities, Y, negative):
    def combine(votes):
        return 1 - math.prod((1 - s) ** (1 if has else -int(negative)) for s, has in votes)

    return _for_each_category(indices, similarities, Y, combine)


def micro_average(Y_true, Y_pred):
    pairs = list(zip(Y_true.flat, Y_pred.flat, strict=True))
    tp, fp, fn = pairs.count((1, 1)), pairs.count((0, 1)), pairs.count((1, 0))
    if tp == 0:
        return [0, 0, 0]
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return [precision, recall, 2 * precision * recall / (precision + recall)]


def macro_average(Y_true, Y_pred):
    rows = [micro_average(Y_true[:, c], Y_pred[:, c]) for c in range(Y_true.shape[1])]
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def proportional_thresholds(scores, priors):
    thresholds = []
    for column, prior in zip(scores.T.tolist(), priors, strict=True):
        best, gap = math.inf, prior * len(column)
        for tau in sorted(column, reverse=True):
            distance = abs(sum(score >= tau for score in column) - prior * len(column))
            if distance < gap:
                best, gap = tau, distance
        thresholds.append(best)
    return thresholds


def single_threshold(scores, Y):
    best, best_f1 = math.inf, -1
    for tau in sorted(scores.flat):
        f1 = micro_average(Y, scores >= tau)[2]
        if tau > 0 and f1 >= best_f1:
            best, best_f1 = tau, f1
    return best


def rocchio_profiles(weights, Y, beta, gamma):
    def mean(values):
        return sum(values) / len(values) if len(values) else 0

    return [
        [
            max(0, beta * mean(term[y == 1]) - gamma * mean(term[y == 0]))
            for term in weights.toarray().T
        ]
        for y in Y.T
    ]


def choose_k_and_p(indices, similarities, Y_train, Y_valid, ks, ps):
    results = []
    for p in ps:
        for k in ks:
            scores = np.array(knn_neg_scores(indices[:, :k], similarities[:, :k], Y_train, p))
            thresholds = proportional_thresholds(scores, Y_train.sum(axis=0) / len(Y_train))
            results.append((micro_average(Y_valid, (scores >= thresholds) & (scores > 0))[2], k, p))
    return list(max(results)[1:])


def paired_bootstrap(Y_true, Y_a, Y_b, samples):
    differences = []
    for rows in samples:
        first, second = (micro_average(Y_true[rows], Y[rows])[2] for Y in (Y_a, Y_b))
        differences.append(first - second)
    return [np.percentile(differences, 2.5), np.percentile(differences, 97.5)]
