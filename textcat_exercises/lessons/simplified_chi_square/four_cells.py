"""What the three term scores share: their inputs, and the mistakes in the four cells."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ...checking import Case, Mistake, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array, Matrix
from ...reference.counting import count_cells, ratio
from .. import samples
from ..mutual_information.two_classes import OCCURRENCES, only_ones


def _documents(rng: Generator, size: int) -> tuple[Array, Array]:
    Y = samples.labels(rng, 9 + 4 * size, 2 + size // 2)
    return samples.presence(rng, Y, 3 + size), Y


def _ordinary(rng: Generator, size: int) -> Arguments:
    X, Y = _documents(rng, size)
    return sparse.csr_matrix(X), Y


def _repeated(rng: Generator, size: int) -> Arguments:
    X, Y = _documents(rng, size)
    return sparse.csr_matrix(samples.repeated(rng, X)), Y


def _empty_marginals(rng: Generator, size: int) -> Arguments:
    if size == 3:
        return sparse.csr_matrix([[1, 0, 1], [0, 1, 1]]), rng.permutation(np.eye(2, dtype=int))
    X, Y = _documents(rng, size)
    X[:, 2] = size % 2
    if size:
        X[:, 3], Y[:, -1] = Y[:, 0], size - 1
    return sparse.csr_matrix(X), Y


def _many_documents(rng: Generator, documents: int) -> Arguments:
    """200,000 are enough for any product of four counts to overflow a 64-bit integer."""
    y = np.arange(documents) % 2
    x = y ^ (np.arange(documents) < documents * rng.uniform(0.04, 0.12))
    return sparse.csr_matrix(x[:, None].astype(np.int64)), y[:, None].astype(np.int64)


def _a_rare_pair(rng: Generator) -> Arguments:
    """As shares, its marginals are so small that a constant added to their product shows."""
    return _table(1, 0, 0, samples.MANY + int(rng.integers(100)))


def _table(a: int, b: int, c: int, d: int) -> Arguments:
    """One term and one category with these four cells."""
    rows = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [a, b, c, d], axis=0)
    return sparse.csr_matrix(rows[:, :1]), rows[:, 1:]


def _few_documents(rng: Generator, size: int) -> Arguments:
    documents = 4 + size
    X = samples.few_counts(rng, documents, (1, 2, 3)[size])
    return X, samples.few_labels(rng, documents, (1, 1, 2)[size])


def cell_steps(X: Matrix, Y: Array, denominator: bool = True) -> dict[str, Any]:
    a, b, c, d = (cell.astype(int) for cell in count_cells(X, Y))
    steps = {"A": a, "B": b, "C": c, "D": d, "AD − BC": a * d - b * c}
    marginals = {"(A + B)(C + D)(A + C)(B + D)": (a + b) * (c + d) * (a + c) * (b + d)}
    return steps | marginals if denominator else steps


BY_HAND: dict[str, Any] = {"examples": [_table(3, 1, 1, 5)], "by_hand": _few_documents}
CASES = [
    Case("ordinary", _ordinary),
    Case("counts above 1", _repeated),
    Case("an empty marginal", _empty_marginals, 4),
]
OVERFLOW = Case(
    "many documents",
    lambda rng, _: _many_documents(rng, 200_000),
    draws=1,
    patience=0.05,
    miniature=lambda rng: _many_documents(rng, 200),
)
RARE_PAIR = samples.many("documents", _a_rare_pair)
PROBE = Probe(
    lambda rng: (samples.large_counts(rng, 1200, 3000, 20), samples.large_labels(rng, 1200, 15)),
    scale=75,
    seconds=12,
)


def from_cells(
    formula: Callable[..., Array],
    dtype: Any = float,
    in_d: tuple[int, int] = (0, 0),
    cross: Callable[..., Array] = lambda a, b, c, d: a * d - b * c,
) -> Callable[..., Array]:
    """A wrong score, from a formula of N, the cross difference and the product of the marginals.

    `in_d` says whether B and C are counted in D as well.
    """

    def answer(X: Matrix, Y: Array) -> Array:
        a, b, c, d = (cell.astype(dtype) for cell in count_cells(X, Y))
        d = d + in_d[0] * b + in_d[1] * c
        return formula(len(Y), cross(a, b, c, d), (a + b) * (c + d) * (a + c) * (b + d))

    return answer


def _on_occurrences(formula: Callable[..., Array], X: Matrix, Y: Array) -> Array:
    n, both, with_term, in_category = len(Y), X.T @ Y, X.T @ np.ones((len(Y), 1)), Y.sum(axis=0)
    marginals = with_term * (n - with_term) * in_category * (n - in_category)
    return formula(n, n * both - with_term * in_category, marginals)


def _summed_over_categories(
    formula: Callable[..., Array], counts_labels: bool, X: Matrix, Y: Array
) -> Array:
    a, _, c, _ = count_cells(X, Y)
    b, n = a.sum(axis=1, keepdims=True) - a, Y.sum() if counts_labels else len(Y)
    d = n - a - b - c
    return formula(n, a * d - b * c, (a + b) * (c + d) * (a + c) * (b + d))


def shared_mistakes(formula: Callable[..., Array]) -> list[Mistake]:
    return [
        Mistake(
            "occurrences counted",
            OCCURRENCES,
            partial(_on_occurrences, formula),
            symptom=lambda _, trial: trial.case.kind == "counts above 1",
            central=True,
        ),
        only_ones(from_cells(formula)),
        Mistake(
            "D miscounted",
            "Your D, the documents with neither the term nor the category, is too large. It is "
            "what is left after A, B and C: the four cells add up to all the documents.",
            *(from_cells(formula, in_d=cells) for cells in ((1, 1), (1, 0), (0, 1))),
        ),
        Mistake(
            "one category a document",
            "You count a term's documents by adding up over the categories. A document may have "
            "several categories, or none, so count them in X itself.",
            *(partial(_summed_over_categories, formula, d_too) for d_too in (False, True)),
        ),
        Mistake(
            "cells paired wrongly",
            "Your difference pairs the wrong cells. It takes the two cells where term and category "
            "agree, minus the two where they disagree.",
            from_cells(formula, cross=lambda a, b, c, d: a * b - c * d),
            from_cells(formula, cross=lambda a, b, c, d: a * c - b * d),
        ),
    ]


def division_mistakes(formula: Callable[..., Array]) -> list[Mistake]:
    """`formula` takes the way to divide as its first argument."""
    return [
        Mistake(
            "NaN for an empty marginal",
            "A term in every document or in none gives 0 / 0, and so does a category with all the "
            "documents or none. Such a pair tells us nothing: its score is 0.",
            from_cells(partial(formula, np.divide)),
            symptom=lambda answer, trial: (
                trial.case is not OVERFLOW and samples.divides_by_zero(answer, trial)
            ),
        ),
        Mistake(
            "integer overflow",
            "Small inputs are right, but with many documents a product of counts outgrows a "
            "64-bit integer and wraps around. Convert the counts to floats before multiplying.",
            from_cells(partial(formula, ratio), np.int64),
            symptom=lambda _, trial: trial.case is OVERFLOW,
        ),
        *shared_mistakes(partial(formula, ratio)),
    ]


SIGN_LOST = (
    "Your values are never negative. A square root of χ², or `abs`, loses the sign; start from the "
    "numerator before it is squared."
)
