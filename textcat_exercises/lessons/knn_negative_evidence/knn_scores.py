"""`knn_scores`: the neighbours' weighted votes."""

from functools import partial

import numpy as np

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...reference.counting import ratio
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

EXERCISE = Exercise(
    reference=reference.knn_scores,
    points=2,
    nouns=Nouns("scores", ["query", "category"]),
    one_scale=True,
    examples=[WHEAT_AND_GRAIN],
    by_hand=few_votes,
    steps=lambda indices, similarities, Y: {
        "similarity × label, for each neighbour": similarities[:, :, None] * Y[indices]
    },
    cases=[
        *(Case(kind, partial(votes, twist=twist)) for kind, twist in VOTE_TWISTS.items()),
        samples.many("queries", many_votes),
    ],
    probe=Probe(lambda rng: samples.large_neighborhoods(rng, 300), scale=11, seconds=1),
    properties={"Equation 1 is never negative.": lambda scores, *_: (scores >= 0).all()},
    mistakes=[
        Mistake(
            "unweighted votes",
            UNWEIGHTED,
            lambda i, s, Y: reference.knn_scores(i, np.ones_like(s), Y),
            central=True,
        ),
        Mistake("labels by rank", BY_RANK, lambda i, s, Y: reference.knn_scores(ranks(i), s, Y)),
        Mistake(
            "averaged",
            "You divide by k or by the total similarity. Equation 1 is a plain sum.",
            lambda i, s, Y: reference.knn_scores(i, s, Y) / i.shape[1],
            lambda i, s, Y: reference.knn_scores(i, s, Y) / s.sum(axis=1, keepdims=True),
            lambda i, s, Y: reference.knn_scores(i, ratio(s, s.sum(axis=1, keepdims=True)), Y),
        ),
        Mistake(
            "one category a neighbour",
            "Each neighbour votes for exactly one category in your sum. A document may have "
            "several, or none: use its whole row of Y.",
            lambda i, s, Y: reference.knn_scores(i, s, np.eye(Y.shape[1])[Y.argmax(axis=1)]),
            lambda i, s, Y: reference.knn_scores(i, s, Y * (Y.cumsum(axis=1) == 1)),
        ),
        Mistake(
            "sums multiplied",
            "You multiply the total or the mean similarity by the number of votes. Each vote must "
            "be weighed by its own neighbour's similarity, before the sum.",
            lambda i, s, Y: s.sum(axis=1, keepdims=True) * Y[i].sum(axis=1),
            lambda i, s, Y: s.mean(axis=1, keepdims=True) * Y[i].sum(axis=1),
        ),
        Mistake(
            "negative evidence too early",
            "Neighbours without the category lower your score. That is Equation 2; in Equation 1 "
            "they add nothing.",
            lambda i, s, Y: reference.knn_neg_scores(i, s, Y, 1),
        ),
    ],
    hints=[
        "`Y[indices[q]]` holds the labels of query q's neighbours. What is its shape?",
        "A sum of rows, each weighted by a number, is a vector times a matrix.",
        "For each query, multiply its similarities (k,) with its neighbours' labels (k, "
        "categories) by `@`, and stack the rows.",
    ],
)
