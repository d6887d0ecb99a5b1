import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from textcat_exercises.corpora import practice_newsgroups, practice_reuters
from textcat_exercises.estimators import (
    KNNClassifier,
    LtcTransformer,
    RocchioClassifier,
    TermSelector,
)
from textcat_exercises.experiments import Experiment, Setting

X, Y = (
    np.random.default_rng(0).poisson(1, (30, 8)),
    np.random.default_rng(1).integers(0, 2, (30, 3)),
)


def pipeline(classifier):
    selector = TermSelector(aggressivity=0.5)
    return make_pipeline(
        CountVectorizer(stop_words="english"), selector, LtcTransformer(), classifier
    )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        TermSelector(),
        LtcTransformer(),
        KNNClassifier(3),
        KNNClassifier(3, evidence="negative", p=2),
        RocchioClassifier(),
    ],
    ids=repr,
)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_grid_search_on_string_labels():
    corpus = practice_newsgroups()
    names = np.array(corpus.categories)
    search = GridSearchCV(pipeline(KNNClassifier()), {"knnclassifier__n_neighbors": [1, 15]}, cv=2)
    search.fit(corpus.train.texts, names[corpus.train.y])
    assert search.score(corpus.test.texts, names[corpus.test.y]) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("thresholds", "validation"),
    [("zero", "batch"), ("single", "holdout"), ("single", "leave-one-out")]
    + [("proportional", rule) for rule in ("batch", "holdout", "leave-one-out")],
)
@pytest.mark.parametrize("evidence", ["positive", "negative", "whirl", "whirl-negative", None])
def test_a_pipeline_decides_as_an_experiment_does(evidence, thresholds, validation):
    corpus, rule = practice_reuters(), {"thresholds": thresholds, "validation": validation}
    options = {"evidence": evidence, "p": 1.5} if evidence else {"classifier": "rocchio"}
    model = pipeline(KNNClassifier(9, **options, **rule) if evidence else RocchioClassifier(**rule))
    predicted = model.fit(corpus.train.texts, corpus.train.Y).predict(corpus.test.texts)
    expected = Experiment(corpus).run(Setting(aggressivity=0.5, k=9, **options, **rule))
    assert_array_equal(predicted, expected.decisions)
    if validation != "batch":
        alone = [model.predict([text])[0] for text in corpus.test.texts[:8]]
        assert_array_equal(alone, predicted[:8])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
def test_any_sparse_format(form):
    model = make_pipeline(TermSelector(aggressivity=0.3), LtcTransformer(), KNNClassifier(3))
    matrix = sparse.coo_array(X).asformat(form)
    assert_array_equal(
        model.fit(matrix, sparse.csr_array(Y)).predict(matrix), model.fit(X, Y).predict(X)
    )


@pytest.mark.parametrize(
    ("estimator", "counts", "labels", "message"),
    [
        (KNNClassifier(31), X, Y, "n_samples=30"),
        (KNNClassifier(3, p=0), X, Y, "p must be"),
        (KNNClassifier(3, thresholds="single", validation="batch"), X, Y, "tuned on labels"),
        (TermSelector(aggressivity=1), X, Y, "aggressivity"),
        (TermSelector("chi2"), X, Y, "score_func must be one of"),
        (TermSelector(), -X, Y, "Negative values"),
        (LtcTransformer(), X * np.nan, Y, "NaN"),
        (RocchioClassifier(), X, Y[1:], "30 documents"),
        (RocchioClassifier(), X, 2 * Y, "only 0 and 1"),
    ],
)
def test_bad_arguments_name_the_cause(estimator, counts, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(counts, labels)
