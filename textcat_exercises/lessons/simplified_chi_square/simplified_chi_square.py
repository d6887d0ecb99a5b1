"""`simplified_chi_square`: sχ², which drops the denominator."""

from functools import partial

from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Exercise, Mistake, Nouns
from ...checking.exercise import Arguments
from ...reference.arrays import Array, Matrix
from ...reference.counting import count_cells, ratio
from .. import samples
from .four_cells import BY_HAND, CASES, PROBE, SIGN_LOST, cell_steps, from_cells, shared_mistakes


def _a_common_pair(rng: Generator) -> Arguments:
    X, Y = samples.many_labels(rng, 2)
    return sparse.csr_matrix(X), Y


def _within_each_group(X: Matrix, Y: Array) -> Array:
    a, b, c, d = count_cells(X, Y)
    return ratio(a * d - b * c, (a + c) * (b + d))


EXERCISE = Exercise(
    reference=reference.simplified_chi_square,
    points=2,
    nouns=Nouns("scores", ["term", "category"]),
    one_scale=True,
    cases=[*CASES, samples.many("documents", _a_common_pair)],
    **BY_HAND,
    steps=partial(cell_steps, denominator=False),
    probe=PROBE,
    properties={"sχ² lies between −¼ and ¼.": lambda scores, X, Y: (abs(scores) <= 0.2501).all()},
    mistakes=[
        Mistake(
            "the sign lost",
            SIGN_LOST,
            from_cells(lambda n, cross, _: abs(cross) / n**2),
            central=True,
        ),
        Mistake(
            "counts for probabilities",
            "You multiply counts, where the formula multiplies probabilities. Each of the two "
            "factors in a product needs its own division by N.",
            from_cells(lambda n, cross, _: cross),
            from_cells(lambda n, cross, _: cross / n),
        ),
        Mistake(
            "sample covariance",
            "Your values are N / (N − 1) times too large, as `np.cov`'s are by default. The "
            "formula's probabilities divide by N.",
            from_cells(lambda n, cross, _: cross / (n * (n - 1))),
        ),
        Mistake(
            "numerator still squared",
            "Despite its name, sχ² has no square in it. It is CC's numerator, which is negative "
            "for a term that avoids the category.",
            from_cells(lambda n, cross, _: (cross / n**2) ** 2),
            from_cells(lambda n, cross, _: cross**2 / n**2),
            from_cells(lambda n, cross, _: cross**2),
            central=True,
        ),
        Mistake(
            "conditional for joint probability",
            "You divide each cell by the size of the category, or of the rest, which gives "
            "P(t | c). The formula needs P(t, c): divide by the number of all documents.",
            _within_each_group,
        ),
        *shared_mistakes(lambda n, cross, _: cross / n**2),
    ],
    hints=[
        "Of CC, only the difference in the numerator is left.",
        "The formula is in probabilities. Each is a cell divided by the number of documents.",
        "Take AD − BC from your four cells, and divide by N once for each factor of a product.",
    ],
)
