"""`knn_neg_scores`: votes for a category and against it."""

from functools import partial

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples
from .votes import (
    BY_RANK,
    UNWEIGHTED,
    VOTE_TWISTS,
    WHEAT_AND_GRAIN,
    few_votes,
    many_votes,
    ranks,
    votes,
)


def _powered_votes(rng: Generator, size: int, twist: str) -> Arguments:
    p = float(rng.choice([0.5, 1.5, 2.5])) if twist == "fraction" else (2, 3, 1)[size]
    return *votes(rng, size, twist), p


def _signed(indices: Array, similarities: Array, Y: Array) -> Array:
    return similarities[:, :, None] * (2.0 * Y[indices] - 1)


def _against(indices: Array, similarities: Array, Y: Array) -> Array:
    return reference.knn_scores(indices, similarities, Y == 0)


EXERCISE = Exercise(
    reference=reference.knn_neg_scores,
    points=2,
    nouns=Nouns("scores", ["query", "category"]),
    one_scale=True,
    examples=[(*WHEAT_AND_GRAIN, p) for p in (1, 2)],
    by_hand=lambda rng, size: (*few_votes(rng, size), int(rng.integers(1, 3))),
    steps=lambda indices, similarities, Y, p: {
        "similarity to the power p": similarities**p,
        "with the sign of each label": _signed(indices, similarities**p, Y),
    },
    cases=[
        *(
            Case(kind, partial(_powered_votes, twist=twist))
            for kind, twist in (VOTE_TWISTS | {"a fractional p": "fraction"}).items()
        ),
        samples.many("queries", lambda rng: (*many_votes(rng), 2)),
    ],
    probe=Probe(lambda rng: (*samples.large_neighborhoods(rng, 300), 2), scale=11, seconds=1),
    mistakes=[
        Mistake(
            "negatives ignored",
            "Your scores are never negative. A neighbour without the category must count against "
            "it, with the weight −1.",
            lambda i, s, Y, p: reference.knn_scores(i, s**p, Y),
            central=True,
        ),
        Mistake(
            "power of the signed product",
            "You raise the signed vote to the power p, so an even p turns every vote against into "
            "a vote for. Take the power of the similarity alone.",
            lambda i, s, Y, p: (_signed(i, s, Y) ** p).sum(axis=1),
            central=True,
        ),
        Mistake(
            "power after the sum",
            "You raise a total to the power p. The point of p is to quieten each distant "
            "neighbour, so it comes before the sum.",
            lambda i, s, Y, p: _signed(i, s, Y).sum(axis=1) ** p,
            lambda i, s, Y, p: reference.knn_scores(i, s, Y) ** p - _against(i, s, Y) ** p,
            lambda i, s, Y, p: np.sign(total := _signed(i, s, Y).sum(axis=1)) * abs(total) ** p,
            central=True,
        ),
        Mistake(
            "power on one side only",
            "The power p reaches only part of your sum. It applies to every neighbour's "
            "similarity, whether that votes for the category or against it.",
            lambda i, s, Y, p: reference.knn_scores(i, s**p, Y) - _against(i, s, Y),
            lambda i, s, Y, p: reference.knn_scores(i, s, Y) - _against(i, s**p, Y),
            lambda i, s, Y, p: 2 * reference.knn_scores(i, s**p, Y) - s.sum(axis=1, keepdims=True),
        ),
        Mistake(
            "votes for not counted",
            "Your scores are never positive: the votes for a category are missing, or cancel out. "
            "A neighbour that has the category counts +1, and only the others −1.",
            lambda i, s, Y, p: -_against(i, s**p, Y),
        ),
        Mistake(
            "p ignored",
            "Your result is that of p = 1, whatever p is.",
            lambda i, s, Y, p: reference.knn_neg_scores(i, s, Y, 1),
        ),
        Mistake(
            "unsigned labels",
            "Y can be unsigned or boolean. For an unsigned Y, `2 * Y - 1` wraps around to 255 "
            "instead of −1; convert it to a signed type first.",
            lambda i, s, Y, p: (s[:, :, None] ** p * (2 * Y[i] - 1)).sum(axis=1),
            symptom=lambda _, trial: trial.arguments[2].dtype.kind in "ub",
        ),
        Mistake(
            "unweighted votes",
            UNWEIGHTED,
            lambda i, s, Y, p: reference.knn_neg_scores(i, np.ones_like(s), Y, p),
            central=True,
        ),
        Mistake(
            "labels by rank",
            BY_RANK,
            lambda i, s, Y, p: reference.knn_neg_scores(ranks(i), s, Y, p),
        ),
        Mistake(
            "a flat vote against",
            "A neighbour without the category takes off a whole 1 in your sum. Its weight is −1, "
            "and that multiplies its similarity to the power p.",
            lambda i, s, Y, p: reference.knn_scores(i, s**p, Y) - _against(i, np.ones_like(s), Y),
        ),
    ],
    hints=[
        "Two things change from Equation 1: the weight of a neighbour, and the value of a 0 in Y.",
        "`np.where(Y, 1.0, -1.0)` gives the signs, whatever Y's type.",
        "Raise the similarities to the power p, turn the labels into +1 and −1, and sum as you "
        "did for Equation 1.",
    ],
)
