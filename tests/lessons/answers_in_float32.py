"""Right answers in dense float32 arithmetic, which print, warn and return np.matrix."""

import sys

import numpy as np
from scipy import sparse, special

from textcat_exercises import reference

F = np.float32


def kl_divergence(p, q):
    print("debugging", file=sys.stderr)
    return special.rel_entr(F(p), F(q)).sum() / np.log(F(2))


def contingency_table(X, y):
    present, y = F(X.toarray() > 0), F(y)
    return np.einsum("pdt,cd->tpc", np.array([1 - present, present]), np.array([1 - y, y]))


def select_features(X, y):
    joint = (contingency_table(X, y) + 1) / F(len(y) + 4)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    values = (joint * np.log10(joint / independent)).sum(axis=(1, 2))
    return dict(zip(np.arange(len(values)), values, strict=True))


class MutualInformation:
    def __init__(self, k_features=10):
        self.k_features = k_features

    def fit(self, X, y):
        self.order = np.argsort(list(select_features(X, y).values()))[::-1]
        return self

    def transform(self, X):
        return X.todense()[:, self.order[: self.k_features]]


def _probabilities(X, Y):
    present, Y = F(X.toarray() > 0), F(Y)
    return [t.T @ c / F(len(Y)) for t in (present, 1 - present) for c in (Y, 1 - Y)]


def correlation_coefficient(X, Y):
    a, b, c, d = _probabilities(X, Y)
    return np.nan_to_num(
        (a * d - b * c) * np.sqrt(len(Y) / ((a + b) * (c + d) * (a + c) * (b + d)))
    )


def chi_square(X, Y):
    return np.asmatrix(correlation_coefficient(X, Y) ** 2)


def simplified_chi_square(X, Y):
    a, b, c, d = _probabilities(X, Y)
    return np.asmatrix(a * d - b * c)


def globalize(scores, priors, how):
    scores = np.asmatrix(F(scores))
    return scores.max(axis=1) if how == "max" else scores * np.asmatrix(F(priors)).T


def select_terms(scores, aggressivity):
    return np.argsort(F(scores))[::-1][
        : max(int(len(scores) * (1 - aggressivity) + 0.5), 1)
    ].astype(np.int32)


def ltc_weights(counts, document_frequency, n_documents):
    raw = (1 + np.log(F(counts.toarray()))) * np.log2(n_documents / F(document_frequency))
    raw[~np.isfinite(raw)] = 0
    return sparse.coo_array(np.nan_to_num(raw / np.linalg.norm(raw, axis=1, keepdims=True)))


def nearest_neighbors(queries, train, k):
    cosines = F(queries.toarray()) @ F(train.toarray()).T
    return np.argsort(cosines)[:, ::-1][:, :k], np.asmatrix(np.sort(cosines)[:, ::-1][:, :k])


def knn_scores(indices, similarities, Y):
    return np.einsum("qk,qkc->qc", F(similarities), F(Y)[indices])


def knn_neg_scores(indices, similarities, Y, p):
    return knn_scores(indices, F(similarities) ** p, 2 * F(Y) - 1)


def whirl_scores(indices, similarities, Y, negative):
    exponents = 2 * F(Y) - 1 if negative else F(Y)
    return 1 - ((1 - F(similarities)[:, :, None]) ** exponents[indices]).prod(axis=1)


def _measures(Y_true, Y_pred, axis):
    hits, true, assigned = (F(cells).sum(axis) for cells in (Y_true * Y_pred, Y_true, Y_pred))
    return np.nan_to_num([hits / assigned, hits / true, 2 * hits / (true + assigned)])


def micro_average(Y_true, Y_pred):
    return _measures(Y_true, Y_pred, None)


def macro_average(Y_true, Y_pred):
    return tuple(_measures(Y_true, Y_pred, 0).mean(axis=1))


def proportional_thresholds(scores, priors):
    candidates = np.vstack([np.full(len(priors), np.inf), -np.sort(-F(scores), axis=0)])
    accepted = (F(scores) >= candidates[:, None]).sum(axis=1)
    best = np.abs(accepted - F(priors) * len(scores)).argmin(axis=0)
    return candidates[best, np.arange(len(priors))]


def single_threshold(scores, Y):
    candidates = np.unique(F(scores[scores > 0]))[::-1]
    return max(candidates, key=lambda tau: micro_average(Y, F(scores) >= tau)[2], default=np.inf)


def rocchio_profiles(weights, Y, beta, gamma):
    inside, outside = (
        np.nan_to_num(F(m).T @ F(weights.toarray()) / F(m).sum(0)[:, None]) for m in (Y, 1 - Y)
    )
    return sparse.csr_matrix(np.clip(beta * inside - gamma * outside, 0, None))


def choose_k_and_p(indices, similarities, Y_train, Y_valid, ks, ps):
    table = np.zeros((len(ks), len(ps)), dtype=F)
    for i, j in np.ndindex(table.shape):
        scores = knn_neg_scores(indices[:, : ks[i]], similarities[:, : ks[i]], Y_train, ps[j])
        thresholds = reference.proportional_thresholds(scores, Y_train.mean(axis=0))
        table[i, j] = micro_average(Y_valid, reference.decide(scores, thresholds))[2]
    i, j = np.unravel_index(table.argmax(), table.shape)
    return np.int64(ks[i]), F(ps[j])


def paired_bootstrap(Y_true, Y_a, Y_b, samples):
    a, b = (_measures(Y_true[samples], Y[samples], (1, 2))[2] for Y in (Y_a, Y_b))
    return np.quantile(a - b, [0.025, 0.975])
