"""The library against what a user would pick instead: python -m tests.benchmarks.library"""

import os
import tempfile
import tracemalloc

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_selection import mutual_info_classif
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import NearestNeighbors
from sparse_dot_topn import sp_matmul_topn

from tests.benchmarks.timing import race, report
from textcat_exercises import reference
from textcat_exercises.corpora import load_newsgroups, load_reuters
from textcat_exercises.estimators import KNNClassifier
from textcat_exercises.experiments import Experiment, Setting, accuracy_by_k
from textcat_exercises.experiments.functions import Functions
from textcat_exercises.experiments.paper import KS, TABLE_5_COLUMNS
from textcat_exercises.experiments.two_classes import TwoClasses

SELECTIONS = {
    "χ²max 0.90": Setting(),
    "sχ²max 0.99": Setting(score="simplified_chi_square", aggressivity=0.99),
    "no selection": Setting(aggressivity=0),
}


def lesson_one():
    two = TwoClasses(load_newsgroups(), ("alt.atheism", "sci.med"), Functions())
    X, y, X_test, y_test = two.X_train.sign(), two.y_train, two.X_test.sign(), two.y_test
    (ours,), (bits,) = race(lambda: reference.mutual_information(X, y[:, None]), rounds=21)
    (theirs,), (nats,) = race(lambda: mutual_info_classif(X, y, discrete_features=True), rounds=1)
    assert_allclose(bits[:, 0] * np.log(2), nats, atol=1e-12)
    report("MI of all terms / mutual_info_classif", ours, theirs, 1000)

    ranking = np.argsort(-bits[:, 0], kind="stable")
    grid = np.union1d(
        np.geomspace(1, len(ranking), dtype=int), np.geomspace(600, len(ranking), dtype=int)
    )
    ready = [(X[:, ranking[:k]], X_test[:, ranking[:k]]) for k in grid]
    times, (curve, refits) = race(
        lambda: accuracy_by_k(X, y, X_test, y_test, ranking),
        lambda: [BernoulliNB().fit(train, y).score(test, y_test) for train, test in ready],
    )
    assert_array_equal(curve[grid - 1], refits)
    report(f"Naive Bayes at every k / {len(grid)} refits", *times, 5)


def search(wire, name, setting):
    train, test = wire.weights(setting)
    ours, by_term = KNNClassifier(70).fit(train, wire.corpus.train.Y), train.T.tocsr()
    theirs = NearestNeighbors(n_neighbors=70, metric="cosine", algorithm="brute").fit(train)
    times, (found, expected, top) = race(
        lambda: ours.kneighbors(test),
        lambda: theirs.kneighbors(test),
        lambda: sp_matmul_topn(test, by_term, 70, sort=True, n_threads=2),
        rounds=9,
    )
    assert_allclose(found[0], expected[0], atol=1e-9)
    assert_allclose((1 - found[0]).sum(axis=1), np.ravel(top.sum(axis=1)), atol=1e-8)
    report(f"70 neighbours, {name} / scikit-learn", times[0], times[1], 2)
    report(f"70 neighbours, {name} / sparse_dot_topn", times[0], times[2])


def table_5(corpus):
    settings = [base.but(k=k) for base in TABLE_5_COLUMNS.values() for k in KS]
    experiments = [Experiment(corpus) for _ in range(5)]
    train, test = [experiment.weights(Setting()) for experiment in experiments][-1]
    index = NearestNeighbors(metric="cosine", algorithm="brute").fit(train)

    def with_empty_cache():
        with tempfile.TemporaryDirectory() as os.environ["TEXTCAT_CACHE"]:
            return experiments.pop().run_all(settings)

    # The rival is timed for its searches alone; ours also scores, thresholds and evaluates.
    times, (outcomes, searches) = race(
        with_empty_cache, lambda: [index.kneighbors(test, s.k) for s in settings]
    )
    for setting, outcome, (distances, indices) in zip(settings, outcomes, searches, strict=True):
        arguments = indices, (1 - distances).round(12), corpus.train.Y
        is_plain = setting.evidence == "positive"
        scores = (
            reference.knn_scores(*arguments)
            if is_plain
            else reference.knn_neg_scores(*arguments, setting.p)
        )
        decisions = reference.decide(
            scores, reference.proportional_thresholds(scores, corpus.train.Y.mean(axis=0))
        )
        # scikit-learn breaks ties between neighbours in another way.
        assert_allclose(
            outcome.micro, reference.micro_average(corpus.test.Y, decisions), atol=0.003
        )
    report("Table 5 / one scikit-learn search a cell", *times, 25)


def scaling(wire):
    (train, test), Y = wire.weights(Setting()), wire.corpus.train.Y[:, :2]
    tracemalloc.start()
    small, large = (
        KNNClassifier(70).fit(sparse.vstack([train] * n), np.tile(Y, (n, 1))) for n in (1, 10)
    )
    large.kneighbors(test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    times, _ = race(lambda: small.kneighbors(test), lambda: large.kneighbors(test))
    print(
        f"Ten times the training documents: {times[1] / times[0]:.1f}× the time, {peak / 1e6:.0f} "
        "MB"
    )


if __name__ == "__main__":
    lesson_one()
    wire = Experiment(load_reuters())
    for name, setting in SELECTIONS.items():
        search(wire, name, setting)
    scaling(wire)
    table_5(wire.corpus)
