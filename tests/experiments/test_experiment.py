import re

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from tests.support.notebooks import read_csv, textcat
from textcat_exercises import reference
from textcat_exercises.corpora import CorpusError, practice_reuters
from textcat_exercises.experiments import Experiment, Setting, accuracy_by_k
from textcat_exercises.experiments.bootstrap import Bootstrap, Contrast, Interval
from textcat_exercises.experiments.claims import Claim
from textcat_exercises.experiments.reproduce import reproduce
from textcat_exercises.experiments.verdicts import ClaimReading, Judgement


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCAT_CACHE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("name", "model"), [("bernoulli", BernoulliNB), ("multinomial", MultinomialNB)]
)
def test_accuracy_by_k_equals_refitting(seed, name, model):
    rng = np.random.default_rng(seed)
    y, ranking = rng.integers(0, 2, 91), rng.permutation(12)
    X = rng.poisson(rng.random((2, 12))[y])
    refitted = [
        model().fit(X[:51, ranking[:k]], y[:51]).score(X[51:, ranking[:k]], y[51:])
        for k in range(1, 13)
    ]
    assert accuracy_by_k(X[:51], y[:51], X[51:], y[51:], ranking, name).tolist() == refitted


def test_an_outcome_agrees_with_the_reference():
    corpus = practice_reuters()
    outcome = Experiment(corpus).run(Setting())
    assert outcome.micro == pytest.approx(reference.micro_average(corpus.test.Y, outcome.decisions))
    assert outcome.macro == pytest.approx(reference.macro_average(corpus.test.Y, outcome.decisions))


def test_a_students_results_stay_out_of_the_cache(cache):
    honest = Experiment(practice_reuters()).run(Setting())
    before = set(cache.iterdir())
    own = Experiment(practice_reuters(), chi_square=lambda X, Y: -reference.chi_square(X, Y))
    assert own.run(Setting()).micro.f1 < honest.micro.f1 and own.run(Setting(k=3)).n_terms
    assert set(cache.iterdir()) == before


def test_the_cache_is_used_and_damage_costs_only_time(cache, monkeypatch):
    first = Experiment(practice_reuters()).run(Setting()).micro
    assert Experiment(practice_reuters(seed=1)).run(Setting()).micro != first
    with monkeypatch.context() as patch:
        patch.setattr(Experiment, "_evaluate", lambda *_: pytest.fail("not cached"))
        assert Experiment(practice_reuters()).run(Setting()).micro == first
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:-5])
    assert Experiment(practice_reuters()).run(Setting()).micro == first


def test_the_bootstrap_agrees_with_the_reference():
    experiment = Experiment(practice_reuters())
    a, b = Setting(k=15), Setting(k=1)
    found = Bootstrap(experiment).interval(Contrast("", (a,), (b,)))
    assert found.estimate == pytest.approx(experiment.run(a).micro.f1 - experiment.run(b).micro.f1)
    decisions = [experiment.run(setting).decisions for setting in (a, b)]
    samples = np.random.default_rng(1).integers(0, 400, (2000, 400))
    expected = reference.paired_bootstrap(experiment.corpus.test.Y, *decisions, samples)
    assert found[1:] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("++", "++", "holds"),
        ("++0", "++0", "mostly holds"),
        ("+-", "--", "fails"),
        ("+0", "00", "inconclusive"),
        (
            "++",
            "+-",
            "depends on the guard: holds in 1, fails in 1 and is inconclusive in 0 of 2 readings",
        ),
        ("-", "0", "holds in 0, fails in 1 and is inconclusive in 1 of 2 readings"),
        (
            "++",
            "++0",
            "holds in 2 (1 only mostly), fails in 0 and is inconclusive in 0 of 2 readings",
        ),
    ],
)
def test_verdicts(first, second, verdict):
    intervals = {"+": Interval(2, 1, 3), "-": Interval(-2, -3, -1), "0": Interval(0, -1, 1)}
    readings = [
        ClaimReading("batch", guard, [(Contrast("", (), ()), intervals[sign]) for sign in signs])
        for guard, signs in (("a", first), ("b", second))
    ]
    assert Judgement(Claim("5", "", {}), readings).verdict == verdict


def test_the_replication_refuses_the_practice_corpus(tmp_path, monkeypatch):
    with pytest.raises(CorpusError, match="needs Reuters-21578 itself"):
        reproduce(practice_reuters(), tmp_path)
    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path))
    assert "is missing" in textcat("reproduce", "--out", tmp_path / "out", exit_code=1)


def test_the_whole_replication(reuters, tmp_path):
    output = textcat("reproduce", "--out", tmp_path)
    for line in (
        "far exceed a single one in micro-F1 (by 0.05): fails",
        "where it beats using all terms: holds",
        "p = 2 is more stable in k than p = 1: depends on the guard",
        "p = 2 systematically beats k-NN: holds in 0, fails in 5 and is inconclusive in 1 of 6",
        "p = 3 is worse than p = 2, from k = 20 up: depends on the guard",
    ):
        assert line in output
    assert [row["ours"] for row in read_csv(tmp_path / "table3.csv")] == [
        "135",
        "118",
        "115",
        "95",
        "90",
    ]
    sizes = {name: len(read_csv(tmp_path / f"table{name}.csv")) for name in "245"}
    assert sizes == {"2": 144, "4": 126, "5": 192}
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(\w+)', report)) == {"data"}
    textcat("reproduce", "--out", tmp_path / "one", "--table", "5", "--thresholds", "holdout")
    assert {path.name for path in (tmp_path / "one").iterdir()} == {
        "table5.csv",
        "claims.csv",
        "report.html",
    }
    assert {row["validation"] for row in read_csv(tmp_path / "one" / "table5.csv")} == {"holdout"}
