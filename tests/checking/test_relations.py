"""What is right in a wrong result is said for any exercise, with nothing declared."""

import numpy as np
import pytest
from scipy import sparse

from textcat_exercises.checking import Case, Exercise, Nouns
from textcat_exercises.checking.judging import judge


def table(values):
    return np.sin(values) * 3


def ranking(values):
    return np.argsort(-values[0])[:4]


def summary(values):
    return float(values.max()), float(values.mean()), float(values.std())


def words(values):
    return [f"w{n}" for n in ranking(values)]


def numbers(rng, size):
    return (rng.uniform(-3, 3, (2 + size, 5 + size)),)


def judged(reference, change, **declared):
    exercise = Exercise(
        reference=reference, points=3, cases=[Case("ordinary", numbers)], **declared
    )
    return judge(exercise, lambda values: change(reference(values)), 0, lambda _: False)


def first_row_only(right):
    return np.vstack([right[:1], np.cos(right[1:])])


@pytest.mark.parametrize(
    ("reference", "change", "words", "points"),
    [
        (table, np.transpose, "has the right values, but transposed", 1),
        (table, np.ravel, "in the shape (10,), not (2, 5)", 1),
        (table, lambda right: right[::-1], "the right values, in the wrong places", 1),
        (table, np.negative, "the sign, which is flipped", 1),
        (table, lambda right: 2.5 * right, "it is 2.5 times the expected one", 1),
        (table, lambda right: right / len(right), "Here it is 0.5 times", 1),
        (table, lambda right: right - 2, "it is 2 too low", 1),
        (table, lambda right: 1 - right, "is 1 minus the expected one", 1),
        (table, np.abs, "the minus signs, which are lost", 1),
        (table, np.square, "the square of the expected one", 1),
        (table, np.trunc, "the fractions cut off", 1),
        (table, lambda right: right / right[:, :1], "one factor for each row", 1),
        (table, lambda right: np.where(right == right.max(), np.nan, right), "it has NaN", 1),
        (table, first_row_only, "is right for the first row", 0),
        (table, lambda right: first_row_only(right.T).T, "is right for the first column", 0),
        (ranking, np.flip, "the right values, in reverse order", 1),
        (ranking, np.sort, "the right values, in the wrong order", 1),
        (ranking, lambda right: right[:2], "has 2 where it should have 4", 1),
        (summary, lambda right: right[::-1], "first item and your third item are right, but", 1),
        (summary, lambda r: (r[0], np.exp(r[1]), np.cos(r[2])), "Your first item is right.", 1),
        (summary, lambda r: (*r[:2], r[2] ** 2), "Your third item is the square of", 2),
        (words, sorted, "the right values, in the wrong order", 1),
        (words, lambda right: right[1:], "are right, but some are missing", 0),
    ],
)
def test_a_relation_is_named(reference, change, words, points):
    result = judged(reference, change)
    assert words in result.advice and result.points == points, result.message


def test_it_is_said_in_the_exercises_nouns():
    assert (
        "the right terms, in the wrong order"
        in judged(ranking, np.sort, nouns=Nouns("terms")).advice
    )
    nouns = Nouns("scores", ["query", "category"])
    assert "right for the first query" in judged(table, first_row_only, nouns=nouns).advice


@pytest.mark.parametrize(
    "change",
    [
        lambda right: 2 * right if len(right) < 4 else np.cos(right),
        lambda right: right.T if len(right) < 4 else right[9],
        lambda right: np.random.default_rng(len(right)).random(right.shape),
        lambda right: right * np.nan,
        lambda right: right * 1e-17,
    ],
)
def test_none_is_named_unless_it_holds_on_every_failing_input(change):
    result = judged(table, change)
    assert "Your result" not in result.advice and result.points == 0, result.message


def test_no_effort_has_no_relation():
    def order(values):
        return np.argsort(values[0])

    def shares(values):
        return values / values.sum(axis=1, keepdims=True)

    assert judged(order, np.sort).points == 0
    exercise = Exercise(reference=shares, points=3, cases=[Case("ordinary", numbers)])
    assert judge(exercise, lambda values: values, 0, lambda _: False).points == 0


@pytest.mark.parametrize(
    "make",
    [
        lambda rng, size: (sparse.coo_matrix(rng.random((3 + size, 5 + 2 * size))),),
        lambda rng, size: (rng.random((2, 3) if size == 0 else 3 + size),),
    ],
)
def test_other_kinds_of_array_get_feedback_too(make):
    def doubled(values):
        return 2 * (values.toarray() if sparse.issparse(values) else values)

    exercise = Exercise(reference=doubled, points=1, cases=[Case("ordinary", make)])
    wrong = eval("lambda values: doubled(values).cumsum(axis=0)", {"doubled": doubled})
    assert judge(exercise, wrong).status == "wrong"


def test_rows_that_get_mixed_up_are_told_apart_from_rows_alone():
    # With no source, there is no edit to find.
    mixing = eval("lambda values: table(values).cumsum(axis=0)")
    exercise = Exercise(
        reference=table,
        points=1,
        cases=[Case("ordinary", lambda rng, size: (rng.random((2 + size, 6 + 2 * size)),))],
    )
    assert "right for each row of `values` alone" in judge(exercise, mixing).advice
