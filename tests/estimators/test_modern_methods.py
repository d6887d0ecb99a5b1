"""The linear classifier and LSA in `reference`, in an `Experiment` and in the explorers."""

import csv

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.svm import LinearSVC

from textcat_exercises import reference
from textcat_exercises.corpora import practice_reuters
from textcat_exercises.estimators import search
from textcat_exercises.experiments import Experiment, Setting
from textcat_exercises.explorers import AggressivityExplorer, NeighborsExplorer
from textcat_exercises.reference.latent import unit_rows

STORIES = practice_reuters()
LINEAR = Setting(classifier="linear", aggressivity=0, thresholds="zero")
LSA = Setting(vectors="lsa", aggressivity=0, dimensions=20)


@pytest.fixture(scope="module")
def experiment():
    return Experiment(STORIES)


def test_the_loss_is_what_scikit_learn_minimises():
    rng = np.random.default_rng(0)
    X, y = rng.random((30, 4)), np.arange(30) < 7
    fitted = LinearSVC(C=3, class_weight="balanced", tol=1e-8).fit(X, y)
    found = optimize.minimize(lambda v: reference.svm_loss(v[:4], v[4], X, y, 3), np.zeros(5))
    assert found.x == pytest.approx(np.append(fitted.coef_, fitted.intercept_), abs=1e-3)


def test_an_experiment_scores_as_the_pipeline_from_texts_does(experiment):
    train, test = STORIES.train, STORIES.test
    scores = reference.linear_scores(train.texts, train.Y, test.texts, 0.3)
    assert experiment.scores(LINEAR.but(C=0.3)) == pytest.approx(scores, abs=1e-9)
    assert (experiment.run(LINEAR.but(C=0.3)).decisions == (scores > 0)).all()
    assert not np.allclose(experiment.scores(LINEAR), scores, atol=0.05)


def test_the_holdout_is_scored_by_svms_that_have_not_seen_it(experiment):
    weights, Y = experiment.weights(LINEAR)[0], STORIES.train.Y
    fitted = LinearSVC(class_weight="balanced").fit(weights[:720], Y[:720, 0])
    expected = fitted.decision_function(weights[720:])
    assert experiment.scores(LINEAR, "holdout")[:, 0] == pytest.approx(expected, abs=0.03)


def test_a_category_of_none_or_all_needs_no_svm():
    scores = reference.linear_scores(["oil", "corn"], np.array([[0, 1], [0, 1]]), ["oil"], 1)
    assert scores.tolist() == [[-1, 1]]


@pytest.mark.parametrize("k", [1, 7, 90])
def test_the_dense_search_is_exact_across_shards(k, monkeypatch):
    monkeypatch.setattr(search, "SHARD_DOCUMENTS", 40)
    train, queries = np.split(unit_rows(np.random.default_rng(k).normal(size=(240, 5))), [90])
    train[5], queries[0] = train[60], 0
    cosines = (queries @ train.T).clip(0).round(12)
    indices, similarities = search.NeighborIndex(train).search(queries, k)
    assert (indices == np.argsort(-cosines, axis=1, kind="stable")[:, :k]).all()
    assert similarities == pytest.approx(np.take_along_axis(cosines, indices, axis=1))


def test_lsa_neighbours_are_those_of_the_reference(experiment):
    train, test = reference.lsa_vectors(*experiment.weights(LSA), 20)
    expected = reference.nearest_neighbors(sparse.csr_matrix(test), sparse.csr_matrix(train), 30)
    assert experiment.neighbors(LSA)[1] == pytest.approx(expected[1])
    assert experiment.neighbors(LSA.but(dimensions=5))[1] != pytest.approx(expected[1])
    assert experiment.run(LSA.but(evidence="negative", p=0.5, k=900)).micro.f1 >= 0


def test_a_students_lsa_is_used_and_not_kept(experiment):
    def blind(train, new, dimensions):
        return np.ones((train.shape[0], 1)), np.ones((new.shape[0], 1))

    blinded = Experiment(STORIES, lsa_vectors=blind).run(LSA).micro.f1
    assert blinded < 0.4 < experiment.run(LSA).micro.f1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"C": 0}, "C must be a positive"),
        ({"dimensions": 2.5}, "dimensions must be a whole"),
        ({"vectors": "bert"}, "vectors must be one of"),
        ({"vectors": "lsa", "classifier": "rocchio"}, "Rocchio"),
        ({"classifier": "linear", "validation": "leave-one-out"}, "anew for each document"),
    ],
)
def test_settings_without_a_meaning_are_refused(options, words, experiment):
    with pytest.raises(ValueError, match=words):
        experiment.run(Setting(**options))


def saved_rows(explorer, folder):
    _, numbers = explorer.save(folder / "figure")
    return list(csv.DictReader(numbers.read_text(encoding="utf-8-sig").splitlines()))


def test_the_k_plot_compares_old_and_new(experiment, tmp_path):
    explorer = NeighborsExplorer(STORIES, aggressivity=0, vectors="lsa", linear=True)
    rows = saved_rows(explorer, tmp_path)
    assert {(row["classifier"], row["vectors"], row["evidence"]) for row in rows} == {
        *(("knn", "lsa", "negative"), ("knn", "lsa", "positive")),
        *(("knn", "ltc", "positive"), ("linear", "ltc", "positive")),
    }
    assert f"{experiment.run(LINEAR).micro.f1:.3f}" in explorer.figures.value
    plain = [row for row in rows if (row["classifier"], row["evidence"]) == ("knn", "positive")]
    assert len({row["f1"] for row in plain if row["k"] == "10"}) == 2


def test_the_aggressivity_plot_compares_old_and_new(experiment, tmp_path):
    explorer = AggressivityExplorer(STORIES, classifier="linear-zero", levels=[0.9, 0])
    rows = saved_rows(explorer, tmp_path)
    assert [row["classifier"] for row in rows] == ["linear"] * 4 + ["knn"] * 2
    assert float(rows[0]["f1"]) == pytest.approx(experiment.run(LINEAR).micro.f1, abs=1e-4)
    assert f"{experiment.run(Setting()).micro.f1:.3f}" in explorer.figures.value
