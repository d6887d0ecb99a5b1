"""Bugs that a tidy little input hides, and a real corpus shows. Each must cost points."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.declared import EXERCISES
from textcat_exercises import reference
from textcat_exercises.checking.judging import judge


def table_by_columns(*arguments):
    ks, ps = arguments[4:]
    k, p = reference.choose_k_and_p(*arguments)
    column, row = divmod(ks.index(k) * len(ps) + ps.index(p), len(ks))
    return ks[row], ps[column]


def whole_batches(right):
    def answer(X, y):
        end = len(y) // 500 * 500 or None
        return right(X[:end], y[:end])

    return answer


def validated_on_known_categories(score, texts, Y, test_texts, Cs):
    known = Y[: len(Y) - len(Y) // 5].any(axis=0)
    f1s, _ = reference.tune_and_decide(score, texts, Y[:, known], test_texts, Cs)
    return f1s, score(texts, Y, test_texts, Cs[np.argmax(f1s)]) > 0


def f1_without_hits(truth, decisions):
    precision, recall, f1 = reference.micro_average(truth, decisions)
    return precision, recall, np.nan if truth.any() and decisions.any() and not f1 else f1


def one_vote_a_similarity(indices, similarities, Y):
    is_new = np.diff(similarities, prepend=2) != 0
    return reference.knn_scores(indices, similarities * is_new, Y)


def nearest_by_distance(queries, train, k):
    cosines = (queries @ train.T).toarray()
    order = np.argsort(train.power(2).sum(axis=1).A1.round(6) - 2 * cosines, axis=1)[:, :k]
    return order, np.take_along_axis(cosines, order, axis=1)


def place_among_the_distinct(scores, Y):
    best, positive = reference.single_threshold(scores, Y), scores[scores > 0]
    above = len(np.unique(positive[positive > best]))
    return -np.sort(-positive)[above] if len(positive) else best


def chi_square_with_a_constant(X, Y):
    terms, categories = (X > 0).mean(axis=0).A.T, Y.mean(axis=0)
    marginals = terms * (1 - terms) * categories * (1 - categories)
    return reference.chi_square(X, Y) * marginals / (marginals + 1e-9)


class CappedByDocuments(reference.MutualInformation):
    def fit(self, X, y):
        self.documents = len(y)
        return super().fit(X, y)

    def transform(self, X):
        return X[:, self.ranking_[: min(self.k_features, self.documents)]]


class KeepsWhatOccurs(reference.MutualInformation):
    def transform(self, X):
        kept = super().transform(X)
        return kept[:, kept.getnnz(axis=0) > 0]


BUGS = [
    ("kl_divergence", lambda p, q: reference.kl_divergence(p, q * (q > 1e-8))),
    ("kl_divergence", lambda p, q: reference.kl_divergence(p * (p > 1e-6), q)),
    ("contingency_table", lambda X, y: reference.contingency_table(X, y) % 256),
    ("contingency_table", whole_batches(reference.contingency_table)),
    ("MutualInformation", KeepsWhatOccurs),
    ("MutualInformation", CappedByDocuments),
    ("chi_square", chi_square_with_a_constant),
    ("simplified_chi_square", whole_batches(reference.simplified_chi_square)),
    ("globalize", lambda s, p, how: reference.globalize(s[:, p > 0], p[p > 0], how)),
    ("nearest_neighbors", nearest_by_distance),
    ("knn_scores", one_vote_a_similarity),
    ("micro_average", f1_without_hits),
    ("macro_average", whole_batches(reference.macro_average)),
    ("single_threshold", place_among_the_distinct),
    (
        "rocchio_profiles",
        lambda W, Y, *rest: reference.rocchio_profiles(
            W[W.getnnz(1) > 0], Y[W.getnnz(1) > 0], *rest
        ),
    ),
    ("choose_k_and_p", table_by_columns),
    ("tune_and_decide", validated_on_known_categories),
    (
        "paired_bootstrap",
        lambda Y, a, b, rows: reference.paired_bootstrap(Y, a, b, np.unique(rows, axis=0)),
    ),
    (
        "linear_scores",
        lambda texts, Y, new, C: reference.linear_scores(texts, Y * (Y.sum(axis=0) > 1), new, C),
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer"), BUGS, ids=[name for name, _ in BUGS])
def test_it_fails_on_few_kinds_of_input_but_on_some(name, answer):
    # These answers are built from the reference, which a student's may not call.
    exercise = replace(EXERCISES[name], banned=())
    for seed in (0, 1):
        result = judge(exercise, answer, seed, lambda _: False)
        assert result.status == "wrong" and 0 < result.points < result.max_points, result
