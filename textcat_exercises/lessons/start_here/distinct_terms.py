"""`distinct_terms`: an exercise on which to try `check`, `hint` and `use`. It is never graded."""

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ...checking import Case, Exercise, Mistake
from ...checking.exercise import Arguments
from ...reference.arrays import Array, Matrix
from .. import samples


def distinct_terms(X: Matrix) -> Array:
    """The number of different terms in each document."""
    return np.asarray((X > 0).sum(axis=1)).ravel()


def _present(rng: Generator, size: int) -> Array:
    """More terms than documents, so that a wrong axis shows."""
    return samples.until(
        lambda: rng.integers(0, 2, (2 + size, 3 + size)), lambda X: X.any(axis=1).all()
    )


def _repeated(rng: Generator, size: int) -> Arguments:
    return (sparse.csr_matrix(samples.repeated(rng, _present(rng, size))),)


EXERCISE = Exercise(
    reference=distinct_terms,
    points=2,
    is_warm_up=True,
    cases=[
        Case("no term repeated", lambda rng, size: (sparse.csr_matrix(_present(rng, size)),)),
        Case("counts above 1", _repeated),
    ],
    mistakes=[
        Mistake(
            "mentions counted",
            "You count every mention, so a repeated term counts more than once.",
            lambda X: np.asarray(X.sum(axis=1)).ravel(),
        ),
        Mistake(
            "summed the columns",
            "You have one number for each term. We want one for each document.",
            lambda X: np.asarray((X > 0).sum(axis=0)).ravel(),
        ),
    ],
    hints=[
        "A term should count once, however often it occurs.",
        "`X > 0` is True wherever a term is present, and True counts as 1.",
        "Sum `(X > 0)` in place of `X`.",
    ],
)
