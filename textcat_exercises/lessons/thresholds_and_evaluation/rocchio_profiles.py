"""`rocchio_profiles`: a profile for each category."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...checking.values import dense
from ...reference.arrays import Array, Matrix
from ...reference.counting import ratio
from .. import samples


def _training_set(rng: Generator, size: int, twist: str = "") -> Arguments:
    Y = samples.labels(rng, 7 + 2 * size, 2 + size // 2)
    weights = samples.distinct(rng, len(Y), 3 + size).round(2)
    weights[Y[:, 0] == 1, 0] = 0
    if twist == "empty":
        Y[:, 0 if size == 0 else -1] = size % 2 if size < 2 else np.arange(len(Y)) == 1
    if twist == "blank":
        weights[Y[:, 0].argmax()] = weights[Y[:, 0].argmin()] = 0
    beta, gamma = (float(rng.integers(2, 9)), 1.5 * size) if twist == "factors" else (16, 4)
    return sparse.csr_matrix(weights), Y, beta, gamma


def _rocchio(
    mean: Callable[[Array, Array], Array] = ratio,
    finish: Callable[[Array], Array] = lambda p: p.clip(0),
) -> Callable[..., Array]:
    def answer(weights: Matrix, Y: Array, beta: float, gamma: float) -> Array:
        inside, outside = (mean(m.T @ dense(weights), m.sum(axis=0)[:, None]) for m in (Y, 1 - Y))
        return finish(beta * inside - gamma * outside)

    return answer


def _few_documents(rng: Generator, size: int) -> Arguments:
    documents, categories = 3 + (size > 0), 1 + size // 2
    weights = sparse.csr_matrix(rng.integers(0, 4, (documents, 2)) / 4)
    return weights, samples.few_labels(rng, documents, categories), 16, 4


def _rocchio_steps(weights: Matrix, Y: Array, beta: float, gamma: float) -> dict[str, Any]:
    inside, outside = (reference.rocchio_profiles(weights, m, 1, 0) for m in (Y, 1 - Y))
    return {
        "the mean of the positives": inside,
        "the mean of the negatives": outside,
        "β × the one − γ × the other": beta * inside - gamma * outside,
    }


def _against(
    negatives: Callable[[Array], Array], weights: Matrix, Y: Array, beta: float, gamma: float
) -> Array:
    inside, outside = (reference.rocchio_profiles(weights, m, 1, 0) for m in (Y, negatives(Y)))
    return (beta * inside - gamma * outside).clip(0)


def _against_other_means(weights: Matrix, Y: Array, beta: float, gamma: float) -> Array:
    means = reference.rocchio_profiles(weights, Y, 1, 0)
    return (beta * means - gamma * (means.sum(axis=0) - means) / max(len(means) - 1, 1)).clip(0)


EXERCISE = Exercise(
    reference=reference.rocchio_profiles,
    points=2,
    nouns=Nouns("weights", ["category", "term"]),
    one_scale=True,
    examples=[(sparse.csr_matrix([[0.5, 0.1], [0.25, 0.5]]), np.array([[1], [0]]), 16, 4)],
    by_hand=_few_documents,
    steps=_rocchio_steps,
    cases=[
        Case("ordinary", _training_set),
        Case("other β and γ", partial(_training_set, twist="factors")),
        Case("a category with no documents, one or all", partial(_training_set, twist="empty")),
        Case("empty documents", partial(_training_set, twist="blank"), 1),
    ],
    probe=Probe(
        lambda rng: (
            samples.large_counts(rng, 1200, 3000) / 10,
            samples.large_labels(rng, 1200, 15),
            16,
            4,
        ),
        scale=50,
        seconds=5,
    ),
    mistakes=[
        Mistake(
            "sums for means",
            "You add the documents up without dividing. The many negatives then swamp the few "
            "positives: use each group's mean.",
            _rocchio(mean=lambda sums, sizes: sums),
            central=True,
        ),
        Mistake(
            "negative weights kept",
            "Your profiles have negative weights. The last step sets them to 0.",
            _rocchio(finish=lambda profiles: profiles),
        ),
        Mistake(
            "β and γ swapped",
            "β and γ are swapped. β weighs the documents that have the category.",
            lambda weights, Y, beta, gamma: reference.rocchio_profiles(weights, Y, gamma, beta),
        ),
        Mistake(
            "all documents as the negatives",
            "You subtract the mean of all documents. The negatives are only those without the "
            "category.",
            lambda weights, Y, beta, gamma: np.maximum(
                reference.rocchio_profiles(weights, Y, beta, 0) - gamma * dense(weights).mean(0), 0
            ),
        ),
        Mistake(
            "labels used as row numbers",
            "Indexing with a column of 0 and 1 picks rows 0 and 1, over and over. To select "
            "documents, compare first, so that the mask is boolean.",
            lambda weights, Y, beta, gamma: np.maximum(
                beta * dense(weights)[Y.T].mean(1) - gamma * dense(weights)[1 - Y.T].mean(1), 0
            ),
        ),
        Mistake(
            "NaN for an empty mean",
            "A category with no positive or no negative document gives 0 / 0. The mean of no "
            "documents is 0.",
            _rocchio(mean=np.divide),
            symptom=samples.divides_by_zero,
        ),
        Mistake(
            "profiles normalized",
            "You scale each profile to unit length. Leave it as it is.",
            _rocchio(finish=lambda p: ratio(p.clip(0), np.linalg.norm(p.clip(0), axis=1)[:, None])),
        ),
        Mistake(
            "the other categories as the negatives",
            "Your negatives come from the other categories. They are all the documents without "
            "this category, each counted once, and those with no category too.",
            _against_other_means,
            partial(_against, lambda Y: (Y.sum(axis=1, keepdims=True) > Y) * 1),
            partial(_against, lambda Y: Y.any(axis=1, keepdims=True) * (1 - Y)),
        ),
    ],
    hints=[
        "One matrix product sums the positive documents of every category.",
        "That product is `Y.T @ weights`. What takes the place of Y for the negatives?",
        "Divide each sum by its number of documents, or by 1 if that is 0. Combine the two with β "
        "and γ, and finish with `np.maximum`.",
    ],
)
