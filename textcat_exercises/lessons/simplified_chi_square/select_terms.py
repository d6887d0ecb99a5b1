"""`select_terms`: the best terms, at an aggressivity."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...checking.values import close_on_one_scale
from ...reference.arrays import Array
from .. import samples

# Up to 256 values, NumPy's partition may sort them all.
MANY_TERMS = 600


def _to_select(rng: Generator, size: int, fraction: float = 0.0, ties: bool = False) -> Arguments:
    """Scores, and an aggressivity that leaves a whole number of terms plus `fraction`."""
    terms = 7 + 2 * size
    scores = 4 * samples.distinct(rng, terms)
    # One score is always 0, and the larger the size the more are negative.
    scores -= np.sort(scores)[2 + 3 * size]
    kept = int(rng.integers(2, terms // 2 + 1))
    if ties:
        # The cut falls inside a run of equal scores.
        order = np.argsort(-scores)
        scores[order[kept - 1 - size : kept + 2]] = scores[order[kept]]
    return scores, float(1 - (kept + fraction) / terms)


def _valid_ranking(actual: Any, expected: Array, scores: Array, _: float) -> bool:
    if np.shape(actual) != expected.shape or not np.isin(actual, np.arange(len(scores))).all():
        return False
    return len(set(actual)) == len(actual) and bool((scores[actual] == scores[expected]).all())


def _ties_like(actual: Any, expected: Array, scores: Array, _: float) -> Array:
    """The right ranking, with tied terms in the student's order."""
    places = {term: place for place, term in enumerate(np.ravel(actual).tolist())}
    order = sorted(range(len(scores)), key=lambda t: (-scores[t], places.get(t, len(places))))
    return np.array(order[: len(expected)])


def _top(count: Callable[[float], Any]) -> Callable[..., Array]:
    return lambda scores, a: reference.select_terms(scores, 0)[: int(count(len(scores) * (1 - a)))]


def _with_all_ties(scores: Array, aggressivity: float) -> Array:
    order = reference.select_terms(scores, 0)
    return order[scores[order] >= scores[reference.select_terms(scores, aggressivity)[-1]]]


def _halves_exchanged(scores: Array, aggressivity: float) -> Array:
    kept = reference.select_terms(scores, aggressivity)
    return np.roll(kept, len(kept) // 2) if len(scores) == MANY_TERMS else kept


def _above(cut: Callable[[Array, float], float], scores: Array, aggressivity: float) -> Array:
    passing = int(np.sum(scores >= cut(scores, aggressivity)))
    return reference.select_terms(scores, 0)[: max(passing, 1)]


EXERCISE = Exercise(
    reference=reference.select_terms,
    points=2,
    nouns=Nouns("terms", ["term"]),
    one_scale=True,
    accepts=_valid_ranking,
    arranged=_ties_like,
    examples=[(np.array([0.1, 0.7, 0.3, 0.2]), 0.5)],
    by_hand=lambda rng, size: (
        samples.tenths(rng, (4, 5, 4)[size], least=-3 * size),
        float(rng.choice([[0.25, 0.5, 0.75], [0.0, 0.2, 0.4, 0.6], [0.1, 0.3, 0.7, 0.9]][size])),
    ),
    steps=lambda scores, aggressivity: {
        "terms × (1 − aggressivity)": len(scores) * (1 - aggressivity),
        "terms kept": len(reference.select_terms(scores, aggressivity)),
    },
    cases=[
        Case("ordinary", lambda rng, size: _to_select(rng, size, 0.1)),
        Case("rounding", lambda rng, size: _to_select(rng, size, (-0.4, 0.4, -0.3, -0.1)[size]), 4),
        Case("ties", lambda rng, size: _to_select(rng, size, 0.1, ties=True), 2),
        Case("all terms or one", lambda rng, n: (samples.distinct(rng, 5 + n), (0.99, 0.0)[n]), 2),
        Case("many terms", lambda rng, _: (samples.distinct(rng, MANY_TERMS), 0.255), 1),
    ],
    probe=Probe(lambda rng: (rng.random(6000), 0.5), scale=12, seconds=1),
    mistakes=[
        Mistake(
            "aggressivity read as the share kept",
            "You keep the share `aggressivity` of the terms. It is the share that is dropped.",
            lambda scores, a: reference.select_terms(scores, 0)[: max(1, round(len(scores) * a))],
            central=True,
        ),
        Mistake(
            "ascending order",
            "Your order runs from low scores to high, as `argsort` leaves it. The best term comes "
            "first.",
            lambda scores, a: reference.select_terms(-scores, a),
            lambda scores, a: reference.select_terms(scores, a)[::-1],
        ),
        Mistake(
            "count not rounded",
            "Your number of terms is sometimes off by one. Round to the nearest whole number; "
            "`int` and `ceil` each go one way only.",
            _top(lambda share: max(1, int(share))),
            _top(int),
            _top(np.ceil),
        ),
        Mistake(
            "no term left",
            "At a very high aggressivity you keep nothing. Keep at least one term.",
            _top(round),
        ),
        Mistake(
            "scores for ids",
            "You return the best scores. The caller needs to know which terms have them: return "
            "their ids.",
            lambda scores, a: scores[reference.select_terms(scores, a)],
        ),
        Mistake(
            "only partly sorted",
            "With many terms, the right ones are there but not in order. `argpartition` finds the "
            "best without sorting them, though on a short vector it may seem to.",
            _halves_exchanged,
            symptom=lambda _, trial: (
                len(trial.arguments[0]) == MANY_TERMS and set(trial.actual) == set(trial.expected)
            ),
        ),
        Mistake(
            "all tied terms kept",
            "You keep every term that ties with the last one, which can be too many. Cut by the "
            "number of terms, not by a score.",
            _with_all_ties,
            symptom=lambda _, trial: close_on_one_scale(
                np.sort(trial.actual), np.sort(_with_all_ties(*trial.arguments))
            ),
        ),
        Mistake(
            "sorted by id",
            "The right terms are there, but not in order of merit. List the best first.",
            lambda scores, a: np.sort(reference.select_terms(scores, a)),
        ),
        Mistake(
            "aggressivity as a cut on the scores",
            "You keep the terms whose scores pass a cut. The aggressivity is a share of the number "
            "of terms: it says how many to drop, whatever their scores are.",
            partial(_above, lambda scores, a: a),
            partial(_above, lambda scores, a: a * scores.max()),
            partial(_above, lambda scores, a: scores.min() + a * np.ptp(scores)),
        ),
    ],
    hints=[
        "There are two questions: how many terms stay, and which?",
        "`np.argsort` gives ids from the lowest score up. What does it give for the negated "
        "scores?",
        "Round terms × (1 − aggressivity), raise it to 1 if it is 0, and take that many ids from "
        "the front of the descending order.",
    ],
)
