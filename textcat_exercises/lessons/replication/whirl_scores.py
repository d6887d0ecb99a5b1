"""`whirl_scores`: the neighbours' votes, combined as probabilities."""

from functools import partial

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples
from ..knn_negative_evidence.votes import (
    BY_RANK,
    WHEAT_AND_GRAIN,
    few_votes,
    many_votes,
    ranks,
    votes,
)


def _whirl_votes(rng: Generator, size: int, negative: bool, twist: str = "") -> Arguments:
    return *votes(rng, size, twist), negative


def _with_duplicates(rng: Generator) -> Arguments:
    indices, similarities, Y = samples.large_neighborhoods(rng, 100)
    similarities[::10, :2] = 1
    return indices, similarities, Y, True


def _product(indices: Array, similarities: Array, exponents: Array) -> Array:
    return ((1 - similarities[:, :, None]) ** exponents[indices]).prod(axis=1)


EXERCISE = Exercise(
    reference=reference.whirl_scores,
    points=2,
    nouns=Nouns("scores", ["query", "category"]),
    one_scale=True,
    examples=[(*WHEAT_AND_GRAIN, negative) for negative in (False, True)],
    by_hand=lambda rng, size: (*few_votes(rng, size), bool(rng.integers(2))),
    steps=lambda indices, similarities, Y, negative: {
        "1 − similarity": 1 - similarities,
        "the product of its powers": 1 - reference.whirl_scores(indices, similarities, Y, negative),
    },
    cases=[
        Case("positive evidence", partial(_whirl_votes, negative=False)),
        Case("negative evidence", partial(_whirl_votes, negative=True)),
        Case("similarities of 0", lambda rng, n: _whirl_votes(rng, n, n == 1, "zeros"), 2),
        Case("a very close neighbour", lambda rng, n: _whirl_votes(rng, n, n == 1, "close"), 2),
        Case("boolean or unsigned Y", lambda rng, n: _whirl_votes(rng, n, n < 2, "types")),
        Case("equal similarities", lambda rng, n: _whirl_votes(rng, n, n == 1, "ties"), 2),
        samples.many("queries", lambda rng: (*many_votes(rng), False)),
    ],
    probe=Probe(_with_duplicates, scale=33, seconds=3),
    properties={"A WHIRL score is at most 1.": lambda scores, *_: (scores <= 1).all()},
    mistakes=[
        Mistake(
            "negative ignored",
            "Your result is the same whether `negative` is true or not. It decides the exponent "
            "of a neighbour without the category: −1 or 0.",
            lambda i, s, Y, negative: reference.whirl_scores(i, s, Y, False),
            lambda i, s, Y, negative: reference.whirl_scores(i, s, Y, True),
            central=True,
        ),
        Mistake(
            "the product returned",
            "You return the product, which is the chance that every neighbour misleads. The score "
            "is its complement.",
            lambda *arguments: 1 - reference.whirl_scores(*arguments),
        ),
        Mistake(
            "a sum for the product",
            "You add the evidence up, as k-NN does. WHIRL multiplies the factors (1 − similarity).",
            lambda i, s, Y, negative: (
                reference.knn_neg_scores(i, s, Y, 1) if negative else reference.knn_scores(i, s, Y)
            ),
            central=True,
        ),
        Mistake(
            "two scores subtracted",
            "You subtract a second WHIRL score for the neighbours against. There is only one "
            "product, and a neighbour against divides it by (1 − similarity).",
            lambda i, s, Y, negative: (
                reference.whirl_scores(i, s, Y, False)
                - negative * reference.whirl_scores(i, s, Y == 0, False)
            ),
        ),
        Mistake(
            "v as a factor",
            "You multiply the similarity by v. It is an exponent: a neighbour against divides by "
            "(1 − similarity).",
            lambda i, s, Y, negative: (
                1 - (1 - s[:, :, None] * np.where(Y[i], 1, -negative)).prod(1)
            ),
        ),
        Mistake(
            "unsigned labels",
            "Y can be unsigned or boolean. For an unsigned Y, `2 * Y - 1` wraps around to 255; "
            "convert it to a signed type first.",
            lambda i, s, Y, negative: 1 - _product(i, s, 2 * Y - 1 if negative else Y),
            symptom=lambda _, trial: trial.arguments[2].dtype.kind in "ub",
        ),
        Mistake(
            "labels by rank", BY_RANK, lambda i, *rest: reference.whirl_scores(ranks(i), *rest)
        ),
    ],
    hints=[
        "A logarithm turns the product into a sum, and you have written two such sums.",
        "With w = −ln(1 − similarity), the product is exp(−Σ v·w).",
        "Cap the similarities, turn them into w, and pass w to `knn_scores`, or to "
        "`knn_neg_scores` with p = 1. The score is 1 − exp(−sum).",
    ],
)
