"""What the exercises on two classes share: their inputs, and the mistakes in counting."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import flat
from ...reference.arrays import Array, Matrix
from .. import samples


def _documents(rng: Generator, size: int) -> tuple[Array, Array]:
    def draw() -> tuple[Array, Array]:
        y = samples.labels(rng, 9 + 4 * size, 1)
        return samples.presence(rng, y, 3 + size), y[:, 0]

    return samples.until(draw, lambda data: np.ptp(flat(reference.select_features(*data))) > 0.01)


def _ordinary(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    return sparse.csr_matrix(X), y


def _repeated(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    return sparse.csr_matrix(samples.repeated(rng, X)), y


def _perfect(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    X[:, 1], X[:, 2] = (y if size % 2 else 1 - y), X[:, 2] * y
    return sparse.csr_matrix(X), y


def _everywhere(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    X[:, 1], X[:, -1] = 1, 0
    return sparse.csr_matrix(X), y


def _many_documents(rng: Generator) -> Arguments:
    term, y = samples.many_labels(rng, 2)
    return sparse.csr_matrix(np.hstack([term, rng.integers(0, 2, y.shape)])), y[:, 0]


def large_corpus(rng: Generator) -> Arguments:
    return samples.large_counts(rng, 300, 300, 15), np.arange(300) % 2


def few_documents(rng: Generator, size: int) -> Arguments:
    y = np.sort(np.append([0, 1], rng.integers(0, 2, 1 + 2 * size)))
    return samples.few_counts(rng, len(y), 1 + size // 2), y


TWO_CLASS_CASES = [
    Case("ordinary", _ordinary),
    Case("counts above 1", _repeated),
    Case("empty cells", _perfect),
    Case("a term in every document or none", _everywhere),
    samples.many("documents", _many_documents),
]
# 1,074 posts and 5,236 terms: a loop over the terms grows 17 times, and one over all cells 62.
TWO_CLASS_PROBE = Probe(large_corpus, scale=40, seconds=8)
OCCURRENCES = (
    "It is right while no count is above 1. A document counts once, however often it repeats the "
    "term: turn counts into presence first."
)


def occurrence_table(X: Matrix, y: Array) -> Array:
    present = np.column_stack([X.T @ (1 - y), X.T @ y])
    return np.stack([np.bincount(y) - present, present], axis=1)


def only_ones(right: Callable[..., Any]) -> Mistake:
    return Mistake(
        "only a count of 1 is present",
        "A term that occurs twice in a document is lost. Present means above 0, not equal to 1.",
        lambda X, y: right(X == 1, y),
    )
