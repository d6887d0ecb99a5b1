"""An instructor's own exercises, whose results are plain Python."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from textcat_exercises.checking import Case, Exercise, Result
from textcat_exercises.checking.judging import judge

WORDS = ["Oil", "oil", "wheat", "price", "Rises", "the", "of"]


def text(rng, size):
    return (" ".join(["Oil", *rng.choice(WORDS, 3 + 6 * size)]),)


def exercise_for(reference, make=text, **fields):
    return Exercise(reference=reference, points=2, cases=[Case("ordinary", make)], **fields)


@pytest.mark.parametrize(
    "form",
    [
        list,
        set,
        frozenset,
        tuple,
        Counter,
        iter,
        np.array,
        " ".join,
        lambda words: Counter(words).most_common(),
        lambda words: [(word, 1 / 3) for word in words],
        lambda words: {word: [i for i, w in enumerate(words) if w == word] for word in words},
        lambda words: {"first": words[0], "count": len(words), "all": set(words)},
        lambda words: [list(range(len(word) + word.islower())) for word in words],
        lambda words: (words, len(words), None),
        lambda words: "Oil" in words,
        lambda words: None if words[0].islower() else words[0],
        lambda words: [word for word in words if word.istitle()],
        lambda words: 10**30 + words[0].islower(),
        lambda words: Fraction(1 + words[0].islower(), 3),
        lambda words: words[0].encode(),
    ],
)
def test_any_plain_result(form):
    def tokenize(text):
        return form(text.lower().split())

    exercise = exercise_for(tokenize)
    assert judge(exercise, lambda text: form([w.lower() for w in text.split()])).points == 2
    for wrong in (lambda text: form(text.split()), lambda _: object(), lambda _: np.ones((2, 2))):
        result = judge(exercise, wrong, 0, lambda _: False)
        # Where the number of words is one part of the result, that part is right.
        assert result.status == "wrong" and result.expected
        assert result.points == (0.66 if "second item is right" in result.advice else 0)


def test_an_own_exercise_gets_a_line_and_a_short_input():
    def tokenize(text):
        return text.lower().split()

    def answer(text):
        words = text.split()
        return list(words)

    result = judge(exercise_for(tokenize), answer)
    assert result.source.split("\n")[result.line - 1].strip() == "words = text.split()"
    assert result.points == 1.33 and len(result.inputs["text"].split()) == 1


def test_a_shrunken_distribution_is_still_one():
    def entropy(p):
        return float(-np.sum(p * np.log2(p)))

    exercise = exercise_for(entropy, lambda rng, size: (rng.dirichlet(np.ones(5 + size)),))
    shown = judge(exercise, lambda p: -np.sum(p * np.log(p))).inputs["p"]
    numbers = [float(number) for number in shown.strip("[]").split(",")]
    assert len(numbers) == 2 and sum(numbers) == pytest.approx(1) and len(shown) <= 12


def test_arguments_may_change_if_the_reference_changes_them():
    def ordered(words):
        words.sort()
        return words

    def make(rng, size):
        return (["z", *text(rng, size)[0].split()],)

    assert judge(exercise_for(ordered, make), ordered).points == 2
    assert judge(exercise_for(lambda words: sorted(words), make), ordered).points == 1


def test_an_exercise_with_its_own_judge():
    def by_id(exercise, answer, seed):
        return Result(exercise.name, "right", seed, exercise.points, personal_id=answer)

    result = judge(Exercise(reference=text, points=3, judge=by_id), "s17", 2)
    assert (result.points, result.personal_id) == (2, "s17")


@pytest.mark.parametrize("form", [list, np.array, tuple, lambda pair: {"both": np.array([pair])}])
@pytest.mark.parametrize("total", [5e3, 5e6, 5e9])
def test_a_large_entry_hides_no_error_in_a_small_one(form, total):
    def summary(share):
        return form([total, share])

    exercise = exercise_for(summary, lambda rng, size: (rng.uniform(0.001, 0.005),))
    assert judge(exercise, lambda share: form(np.float32([total, share]).tolist())).points == 2
    result = judge(exercise, lambda share: form([total, 0.0]), 0, lambda _: False)
    assert (result.points, result.mistake) in [(0, "fixed result"), (0, "parameter unused")]


def test_entries_on_one_scale_are_rounded_as_the_largest_is():
    def centred(values):
        return values - values.mean()

    def make(rng, size):
        return (np.array([-1e4, 0.1, 1e4]) + rng.random(),)

    def in_float32(values):
        return centred(values.astype(np.float32))

    assert judge(exercise_for(centred, make, one_scale=True), in_float32).points == 2
    assert judge(exercise_for(centred, make), in_float32, 0, lambda _: False).points == 0
