"""`globalize`: one score a term, from its scores for all categories."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


def _scores(
    rng: Generator, size: int, how: str, shift: float = 0, square: bool = False
) -> Arguments:
    categories = 2 + size
    scores = 4 * samples.distinct(rng, categories + (not square), categories) - shift
    priors = samples.until(
        lambda: samples.distinct(rng, categories), lambda p: abs(p.sum() - 1) > 0.1
    )
    if shift:
        scores[0] = -np.abs(scores[0]) - 0.25
    return scores, priors, how


def _awkward_priors(rng: Generator, size: int) -> Arguments:
    """The first term's best category has no documents, and the other two are of one size."""
    scores, priors, how = _scores(rng, 1, ("max", "avg")[size])
    return scores, np.where(scores[0] == scores[0].max(), 0, priors[0]), how


def _when(wanted: str, wrong: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    return lambda s, p, how: wrong(s, p) if how == wanted else reference.globalize(s, p, how)


EXERCISE = Exercise(
    reference=reference.globalize,
    examples=[(np.array([[4.0, -2.0]]), np.array([0.5, 0.25]), how) for how in ("max", "avg")],
    by_hand=lambda rng, size: (
        rng.permutation(np.arange(1.0, 7) - 3 * size)[: 4 + 2 * (size > 0)].reshape(-1, 2),
        np.array([0.5, 0.2]),
        str(rng.choice(["max", "avg"])),
    ),
    steps=lambda scores, priors, how: {"score × prior": scores * priors} if how == "avg" else {},
    points=1,
    nouns=Nouns("scores", ["term"]),
    one_scale=True,
    cases=[
        Case("max", partial(_scores, how="max")),
        Case("avg", partial(_scores, how="avg")),
        Case("negative scores", lambda rng, n: _scores(rng, n // 2, ("max", "avg")[n % 2], 2), 4),
        Case(
            "as many terms as categories",
            lambda rng, n: _scores(rng, 1 + n // 2, ("max", "avg")[n % 2], square=True),
            4,
        ),
        Case("priors that are equal or 0", _awkward_priors, 2),
    ],
    probe=Probe(lambda rng: (rng.random((1000, 115)), rng.random(115), "avg"), 29, seconds=4),
    mistakes=[
        Mistake(
            "a plain mean",
            'Your "avg" treats all categories alike. The paper weighs each by its prior.',
            _when("avg", lambda scores, priors: scores.mean(axis=1)),
            central=True,
        ),
        Mistake(
            "priors normalized",
            'Your "avg" divides after summing, as `np.average` and `mean` do. It is a plain '
            "weighted sum: with several labels a document, the priors need not add up to 1.",
            _when("avg", lambda scores, priors: scores @ priors / priors.sum()),
            _when("avg", lambda scores, priors: (scores * priors).mean(axis=1)),
        ),
        Mistake(
            "the wrong axis",
            "You combine the terms and get one value a category. Combine each term's row instead.",
            lambda s, p, how: s.max(axis=0) if how == "max" else (s * p).sum(axis=0),
            _when("max", lambda scores, priors: scores.max(axis=0)),
        ),
        Mistake(
            "max weighted by the priors",
            'The priors have no part in "max": a term is as good as it is for its best category, '
            "however small.",
            _when("max", lambda scores, priors: (scores * priors).max(axis=1)),
            central=True,
        ),
        Mistake(
            "the sign dropped",
            "Negative scores go wrong. Keep their sign: a term's best score can be below 0.",
            _when("max", lambda scores, priors: np.abs(scores).max(axis=1)),
            _when("max", lambda scores, priors: scores.max(axis=1, initial=0)),
        ),
    ],
    hints=[
        "The result has one number a term. Which axis has to disappear?",
        "A weighted sum of each row is a product of a matrix and a vector.",
        'For "max", take each row\'s largest entry. For "avg", multiply each column by its prior '
        "and sum each row, without dividing.",
    ],
)
