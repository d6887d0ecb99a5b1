"""`lsa_vectors`: dense vectors from the training documents' strongest directions."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments, Function
from ...reference.arrays import Array, Matrix
from ...reference.latent import unit_rows
from .. import samples

COSINE_ERROR = 2e-3


def _directions(train: Array, dimensions: int) -> Array:
    return np.linalg.svd(train, full_matrices=False)[2][:dimensions].T


def _is_clear(train: Matrix, new: Matrix, dimensions: int) -> bool:
    """Whether the strongest directions stand out, and no document is lost on them."""
    both = np.vstack([train.toarray(), new.toarray()])
    strengths = np.linalg.svd(train.toarray(), compute_uv=False)
    lengths = np.linalg.norm(both @ _directions(train.toarray(), dimensions), axis=1)
    return bool(strengths[dimensions - 1] - strengths[dimensions] > 0.1 and lengths.min() > 0.2)


def _weights(rng: Generator, size: int, is_wide: bool = True, has_empty: bool = False) -> Arguments:
    documents, terms = (6 + size, 8 + size) if is_wide else (8 + size, 5 + size)

    def rows(count: int) -> Matrix:
        values = samples.distinct(rng, count, terms) * (rng.random((count, terms)) < 0.5)
        return sparse.csr_matrix(unit_rows(values))

    train, new, dimensions = samples.until(
        lambda: (rows(documents), rows(4), 2 + size % 2), lambda drawn: _is_clear(*drawn)
    )
    if has_empty:
        new = sparse.csr_matrix(np.insert(new.toarray(), size, 0, axis=0))
    return train, new, dimensions


def _few_weights(rng: Generator, size: int) -> Arguments:
    rows = np.array([[1, 0, 0], [0.6, 0.8, 0], [0, 0.6, 0.8], [0.8, 0, 0.6], [0, 1, 0], [0, 0, 1]])

    def draw() -> Arguments:
        chosen = rng.permutation(rows)
        return sparse.csr_matrix(chosen[:3]), sparse.csr_matrix(chosen[3:5]), 2

    return samples.until(draw, lambda drawn: _is_clear(*drawn))


def _large_weights(rng: Generator) -> Arguments:
    counts = samples.large_counts(rng, 410, 6000).astype(float)
    return counts[:400], counts[400:], 3


def _same_cosines(one: Any, other: Any) -> bool:
    """The directions' order and signs are free, and change no inner product."""
    if [np.shape(part) for part in one] != [np.shape(part) for part in other]:
        return False
    mine, theirs = np.vstack(one), np.vstack(other)
    return np.allclose(mine @ mine.T, theirs @ theirs.T, 0, COSINE_ERROR, equal_nan=True)


def _turned_like(actual: Any, expected: Any, *_: Any) -> tuple[Array, ...]:
    """The right vectors, with the order and the signs of the student's own directions."""
    overlap = np.nan_to_num(actual[0]).T @ expected[0]
    orders = itertools.permutations(range(expected[0].shape[1]))
    order = list(max(orders, key=lambda one: np.abs(overlap[:, one]).trace()))
    signs = np.where(overlap[:, order].diagonal() < 0, -1, 1)
    return tuple(vectors[:, order] * signs + 0.0 for vectors in expected)


def _signs_apart(_: Function, trial: Any) -> bool:
    """Both arrays are right, if each may choose its own signs."""
    pairs = zip(trial.actual, trial.expected, strict=True)
    signed = ((got, wanted * np.sign((got * wanted).sum(axis=0))) for got, wanted in pairs)
    return all(np.allclose(got, wanted, 0, COSINE_ERROR) for got, wanted in signed)


def _lsa(
    directions: Callable[[Array, Array, int], tuple[Array, Array]] = lambda train, _, d: (
        (_directions(train, d),) * 2
    ),
    scale: Callable[[Array], Array] = unit_rows,
) -> Function:
    """`lsa_vectors`, with some of its steps replaced."""

    def answer(train: Matrix, new: Matrix, dimensions: int) -> tuple[Array, ...]:
        both = train.toarray(), new.toarray()
        pairs = zip(both, directions(*both, dimensions), strict=True)
        return tuple(scale(rows @ onto) for rows, onto in pairs)

    return answer


def _whitened(train: Array, dimensions: int) -> Array:
    return _directions(train, dimensions) / np.linalg.svd(train, compute_uv=False)[:dimensions]


def _new_ones_disagree(_: Function, trial: Any) -> bool:
    """The training vectors are right, and the new ones have the cosines of their own SVD."""
    train, new = trial.actual
    own = _lsa(scale=lambda rows: rows)(trial.arguments[1], *trial.arguments[1:])[0]
    # A row that is lost on its own directions is rounding noise, scaled up.
    kept = np.linalg.norm(own, axis=1) > COSINE_ERROR
    strengths, last = np.linalg.svd(trial.arguments[1].toarray())[1], trial.arguments[2] - 1
    is_a_tie = strengths[last] - strengths[last + 1] < COSINE_ERROR
    is_own = is_a_tie or _same_cosines([new[kept]], [unit_rows(own[kept])])
    return is_own and _same_cosines([train], trial.expected[:1])


EXERCISE = Exercise(
    reference=reference.lsa_vectors,
    points=2,
    nouns=Nouns(
        "coordinates",
        ["document", "direction"],
        ["array of training vectors", "array of new vectors"],
    ),
    one_scale=True,
    by_hand=_few_weights,
    cases=[
        Case("ordinary", _weights),
        Case("more documents than terms", partial(_weights, is_wide=False), 2),
        Case("an empty new document", partial(_weights, has_empty=True), 2),
    ],
    accepts=lambda actual, expected, *_: _same_cosines(actual, expected),
    arranged=_turned_like,
    resembles=_same_cosines,
    probe=Probe(_large_weights, scale=115, seconds=30),
    mistakes=[
        Mistake(
            "a leak from the new documents",
            "A leak: the new documents help to choose the directions. Decompose `train` alone, "
            "and then project both.",
            _lsa(lambda train, new, d: (_directions(np.vstack([train, new]), d),) * 2),
            central=True,
        ),
        Mistake(
            "two sets of directions",
            "The new documents get directions of their own, so their coordinates mean something "
            "else than the training documents'. Project both on those of `train`.",
            _lsa(lambda train, new, d: (_directions(train, d), _directions(new, d))),
            symptom=_new_ones_disagree,
            central=True,
        ),
        Mistake(
            "signs chosen twice",
            "Each of your arrays is right by itself, but a direction has one sign in the first and "
            "the other sign in the second. `svds` chooses the signs anew each time that it runs, "
            "so decompose once, and project both sets on that result.",
            _lsa(lambda train, _, d: (_directions(train, d), -_directions(train, d))),
            symptom=_signs_apart,
        ),
        Mistake(
            "not unit length",
            "Projecting shortens a row, so inner products are no longer cosines. Divide each row "
            "by its length afterwards.",
            _lsa(scale=lambda rows: rows),
            _lsa(scale=lambda rows: unit_rows(rows.T).T),
        ),
        Mistake(
            "one set not unit length",
            "Only one of your two arrays has rows of length 1. The training documents and the new "
            "ones go through the same steps.",
            lambda *a: (_lsa()(*a)[0], _lsa(scale=lambda rows: rows)(*a)[1]),
            lambda *a: (_lsa(scale=lambda rows: rows)(*a)[0], _lsa()(*a)[1]),
        ),
        Mistake(
            "strengths divided out",
            "You use the first result of the SVD, U, in which weak directions count as much as "
            "strong ones. Project the documents on the third, for both sets.",
            _lsa(lambda train, _, d: (_whitened(train, d),) * 2),
            _lsa(lambda train, _, d: (_whitened(train, d), _directions(train, d))),
        ),
        Mistake(
            "the weakest directions",
            "You keep the weakest directions. `np.linalg.svd` lists the strongest first; `svds` "
            "returns only the strongest, so keep all that it gives.",
            _lsa(lambda train, _, d: (_directions(train, len(train))[:, -d:],) * 2),
        ),
        Mistake(
            "0 / 0",
            "A document with no known term has length 0, and dividing by that gives NaN. Leave "
            "such a row at 0.",
            _lsa(scale=lambda rows: rows / np.linalg.norm(rows, axis=1, keepdims=True)),
            symptom=samples.divides_by_zero,
        ),
    ],
    hints=[
        "The directions are learned, so they come from `train` alone. Both sets are then treated "
        "alike.",
        "`svds(train, k=dimensions)` returns three arrays. The last has one direction in each row.",
        "Multiply each set by the transposed directions. Then divide each row by its length, from "
        "`np.linalg.norm(..., axis=1, keepdims=True)`, with 1 in place of a length of 0.",
    ],
)
