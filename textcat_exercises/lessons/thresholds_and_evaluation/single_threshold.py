"""`single_threshold`: the one threshold with the best micro-F1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


def _f1_by_candidate(scores: Array, Y: Array) -> tuple[Array, Array]:
    candidates = np.unique(scores[scores > 0])[::-1]
    return candidates, np.array(
        [reference.micro_average(Y, scores >= tau).f1 for tau in candidates]
    )


def _ranked_labels(rng: Generator, labels: list[int], values: Array) -> Arguments:
    order = rng.permutation(len(labels))
    return values[order].reshape(-1, 2), np.array(labels)[order].reshape(-1, 2)


def _to_tune(rng: Generator, size: int, twist: str = "") -> Arguments:
    # Labels from the highest score down. The best τ for F1 is never the best for accuracy.
    labels = {
        "": [1, 0, 0, 1, 0, 1, 0, 0],
        "draw": [1, 0, 0, 1, 0, 0] if size < 2 else [0, 0],
        "ties": [1, 1, 1, *[0] * 6, 1, 0, 0] if size % 2 else [1, 1, 0, 1, 1, 0, 0, 0],
        "negative": [1, 0, 0, 1, 0, 1, 1, 1],
    }[twist] + [0, 0] * size
    values = -np.sort(-samples.distinct(rng, len(labels)))
    if twist == "ties":
        values[2 : 10 if size % 2 else 5] = values[2]
    if twist == "ties" and size % 2:
        # Left in order, the run begins with a true label whichever way it is sorted.
        return values.reshape(-1, 2), np.reshape(labels, (-1, 2))
    if twist == "negative":
        values -= values[0] if size == 3 else values[5 - size % 2]
    return _ranked_labels(rng, labels, values)


def _ties_at_the_top(rng: Generator, _: int) -> Arguments:
    """The best τ has another place among the distinct scores than among all."""
    values = -np.sort(-samples.distinct(rng, 8))
    values[:3] = values[0]
    return _ranked_labels(rng, [1, 1, 0, 1, 1, 0, 0, 0], values)


def _close_contest(rng: Generator, size: int) -> Arguments:
    """A count that is off by one, either way, moves the best τ of one of these."""
    labels = ([1, 0, 1, 0], [1, 1, 0, 0, 1, 0], [0, 1, 0, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, 0])[size]
    values = -np.sort(-samples.distinct(rng, len(labels))) / 4
    # Far above the rest, so that letting the scores' sizes into F1 moves the best τ too.
    values[0] += 0.75
    return _ranked_labels(rng, labels, values)


def _few_to_tune(rng: Generator, size: int) -> Arguments:
    shape = ((3, 1), (4, 1), (3, 2))[size]
    scores = (
        rng.integers(-1, 6, shape) / 10 if rng.random() < size / 3 else samples.tenths(rng, *shape)
    )
    return -np.sort(-scores, axis=0), samples.few_labels(rng, *shape)


def _tuning_steps(scores: Array, Y: Array) -> dict[str, Any]:
    candidates, f1 = _f1_by_candidate(scores, Y)
    return {
        "the candidates": candidates,
        "TP for each": np.array([Y[scores >= tau].sum() for tau in candidates]),
        "F1 for each": f1,
    }


def _unequal_categories(rng: Generator, size: int) -> Arguments:
    """Macro-F1 would lower τ to reach the small category's one document."""
    values = -np.sort(-samples.distinct(rng, 10))
    Y, order = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 0, 0]]).T, rng.permutation(5)
    return values.reshape(2, 5).T[order], Y[order]


def _best_by(
    merit: Callable[[Array, Array, float], Any], positive: bool = True
) -> Callable[..., float]:
    def answer(scores: Array, Y: Array) -> float:
        candidates = np.unique(scores[scores > 0] if positive else scores)[::-1]
        return max(candidates, key=lambda tau: merit(scores, Y, tau), default=np.inf)

    return answer


def _micro_f1(scores: Array, Y: Array, tau: float) -> float:
    return reference.micro_average(Y, scores >= tau).f1


def _first_peak(stops: Callable[..., Array], scores: Array, Y: Array) -> float:
    candidates, f1 = _f1_by_candidate(scores, Y)
    rising = f1[: np.argmax(np.append(stops(np.diff(f1), 0), True)) + 1]
    return candidates[rising.argmax()] if len(f1) else np.inf


def _mean_of_each(scores: Array, Y: Array) -> float:
    each = np.array(list(map(reference.single_threshold, scores.T[:, :, None], Y.T[:, :, None])))
    return float(each[each < np.inf].mean()) if (each < np.inf).any() else np.inf


EXERCISE = Exercise(
    reference=reference.single_threshold,
    points=2,
    one_scale=True,
    examples=[(np.array([[0.9, 0.7, 0.6, 0.4, 0.1]]).T, np.array([[1, 0, 1, 1, 0]]).T)],
    by_hand=_few_to_tune,
    steps=_tuning_steps,
    cases=[
        Case("ordinary", _to_tune),
        Case("ordinary", _close_contest, 4),
        Case("tied scores", partial(_to_tune, twist="ties")),
        Case("tied scores", _ties_at_the_top, 1),
        Case("a draw between two thresholds", partial(_to_tune, twist="draw")),
        Case("categories of unequal size", _unequal_categories),
        Case("scores of 0 or less", partial(_to_tune, twist="negative"), 4),
    ],
    probe=Probe(
        lambda rng: (
            rng.random((1000, 115)) * (rng.random((1000, 115)) < 0.05),
            samples.large_labels(rng, 1000, 115),
        ),
        scale=20,
        seconds=2,
    ),
    mistakes=[
        Mistake(
            "the lower τ on a draw",
            "Where two thresholds give the same F1, you take the lower. Take the higher.",
            _best_by(lambda scores, Y, tau: (_micro_f1(scores, Y, tau), -tau)),
        ),
        Mistake(
            "tuned for macro-F1",
            "Your τ gives the best macro-F1, which favours the small categories. This rule pools "
            "them all: tune for micro-F1.",
            _best_by(lambda scores, Y, tau: reference.macro_average(Y, scores >= tau).f1),
            central=True,
        ),
        Mistake(
            "tuned for accuracy",
            "Your τ gives the most correct cells, which is accuracy. Nearly all cells are true "
            "negatives, so tune for micro-F1.",
            _best_by(lambda scores, Y, tau: np.mean((scores >= tau) == Y)),
            central=True,
        ),
        Mistake(
            "tuned for precision or recall",
            "Your τ gives the best precision or the best recall. Either is easy to get at the "
            "other's cost: tune for F1, which needs both.",
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores >= tau).precision),
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores >= tau).recall),
            central=True,
        ),
        Mistake(
            "scores of 0 or less as candidates",
            "You let τ fall to 0 or below. Only positive scores are candidates, and with none the "
            "answer is +∞.",
            _best_by(_micro_f1, positive=False),
        ),
        Mistake(
            "off by one",
            "Your τ is one score too low, as if a score had to exceed it. A score equal to τ is "
            "accepted.",
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores > tau).f1),
        ),
        Mistake(
            "ties ignored",
            "You cut inside a run of equal scores, which no threshold can do. Measure F1 only at "
            "the end of each run.",
            lambda scores, Y: np.round(
                reference.single_threshold(scores + 1e-9 * Y * (scores > 0), Y), 8
            ),
        ),
        Mistake(
            "missed positives not counted",
            "A true label whose score is 0 or less is never accepted, but it still counts as a "
            "miss in F1.",
            lambda scores, Y: reference.single_threshold(scores, Y * (scores > 0)),
        ),
        Mistake(
            "stopped at the first peak",
            "You stop where F1 first fails to rise. It can rise again further down, so try every "
            "candidate.",
            partial(_first_peak, np.less),
            partial(_first_peak, np.less_equal),
        ),
        Mistake(
            "F1 for τ",
            "You return the best F1. Return the threshold that achieves it.",
            lambda scores, Y: _f1_by_candidate(scores, Y)[1].max(initial=0),
        ),
        Mistake(
            "thresholds averaged",
            "You tune a threshold for each category, and average them. This rule tries each "
            "candidate on all categories at once, and keeps the one of the best micro-F1.",
            _mean_of_each,
        ),
        Mistake(
            "precision balanced with recall",
            "Your τ is where precision and recall are closest. F1 can be higher elsewhere: compute "
            "it for every candidate.",
            _best_by(lambda scores, Y, tau: -np.ptp(reference.micro_average(Y, scores >= tau)[:2])),
        ),
    ],
    hints=[
        "Trying every distinct positive score with `micro_average` is right, and earns full "
        "marks. Only speed needs more.",
        "Going down the sorted scores, each step accepts one more cell, so running sums give TP "
        "and TP + FP at every τ.",
        "Sort the positive scores from high to low with their labels. F1 is 2·TP / (accepted + "
        "all ones in Y). Look only at the last of each run of equal scores, and take the first "
        "maximum.",
    ],
)
