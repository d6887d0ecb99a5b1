"""The master's answers, changed as a student might change them. A leak must be named."""

import pytest

from tests.lessons.answers import SOURCES, load
from tests.support.declared import EXERCISES
from textcat_exercises.checking.judging import judge

FREQUENCIES = "counts.getnnz(axis=0), len(train_texts)"
BOTH = "train_texts + new_texts"
LEAKING = f"vectorizer.transform({BOTH}).getnnz(axis=0), len({BOTH})"
FIT = "train_texts[:cut], Y_train[:cut]"


def judged(name, *changes, search=False):
    source = SOURCES["masters"]
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return judge(EXERCISES[name], load(source)[name], 3, lambda _: search)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes", "mistake"),
    [
        ("linear_scores", [(FREQUENCIES, LEAKING)], "a leak from the new texts"),
        (
            "linear_scores",
            [(FREQUENCIES, LEAKING), ("decision_function(new)", "decision_function(new) * 2")],
            "a leak from the new texts",
        ),
        (
            "linear_scores",
            [(".transform(new_texts)", ".fit_transform(new_texts)")],
            "a second vocabulary",
        ),
        ("tune_and_decide", [(FIT, "train_texts, Y_train")], "a leak from the validation texts"),
        (
            "tune_and_decide",
            [(FIT, "train_texts[: cut + 1], Y_train[: cut + 1]")],
            "a leak from the validation texts",
        ),
        (
            "lsa_vectors",
            [("svds(train,", "svds(sparse.vstack([train, new]),")],
            "a leak from the new documents",
        ),
    ],
)
def test_a_leak_is_named_and_costs_half_or_more(name, changes, mistake):
    result = judged(name, *changes)
    assert (result.mistake, result.points <= result.max_points / 2) == (mistake, True), result


@pytest.mark.parametrize(
    "change",
    [
        # Terms that no training text has weigh 0, so nothing flows from them.
        ("fit_transform(train_texts)", f"fit({BOTH}).transform(train_texts)"),
        (", tol=0.01, max_iter=20_000", ""),
        ("tol=0.01", "tol=0.01, dual=False"),
        ('CountVectorizer(stop_words="english")', "CountVectorizer()"),
    ],
)
def test_a_harmless_change_passes(change):
    assert judged("linear_scores", change).status == "right"


def test_a_sloppy_solver_is_not_called_a_leak():
    result = judged("linear_scores", ("tol=0.01", "tol=10"))
    assert result.status == "wrong" and "leak" not in result.mistake


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "points"),
    [
        (("decision_function(new)", "predict(new)"), 2),
        (("len(Y_train.T)), -1.0)", "len(Y_train.T)), -1)"), 2),
        (("LinearSVC(C=C,", "LinearSVC(C=1,"), 1.5),
    ],
)
def test_a_slip_that_fails_every_case_is_still_judged_by_ltc(change, points):
    result = judged("linear_scores", change, search=True)
    assert result.points == points and "One small change" in result.advice, result
