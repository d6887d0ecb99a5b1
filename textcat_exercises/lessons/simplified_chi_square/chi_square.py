"""`chi_square`: χ² for each term and category."""

import numpy as np

from ... import reference
from ...checking import Exercise, Mistake, Nouns
from ...reference.arrays import Array, Matrix
from ...reference.counting import count_cells, ratio
from .four_cells import (
    BY_HAND,
    CASES,
    OVERFLOW,
    PROBE,
    RARE_PAIR,
    cell_steps,
    division_mistakes,
    from_cells,
)


def _scikit_learn_chi2(X: Matrix, Y: Array) -> Array:
    observed, total = X.T @ Y, X.T @ np.ones((len(Y), 1))
    expected = total * Y.mean(axis=0)
    return (observed - expected) ** 2 * (1 / expected + 1 / (total - expected))


def _one_cell(X: Matrix, Y: Array) -> Array:
    a, b, c, _ = count_cells(X, Y)
    expected = (a + b) * (a + c) / len(Y)
    return ratio((a - expected) ** 2, expected)


def _one_large_table(X: Matrix, Y: Array) -> Array:
    a = count_cells(X, Y)[0]
    expected = ratio(np.outer(a.sum(axis=1), a.sum(axis=0)), a.sum())
    return ratio((a - expected) ** 2, expected)


EXERCISE = Exercise(
    reference=reference.chi_square,
    points=3,
    nouns=Nouns("scores", ["term", "category"]),
    one_scale=True,
    banned=["scipy.stats.chi2_contingency"],
    cases=[*CASES, OVERFLOW, RARE_PAIR],
    **BY_HAND,
    steps=cell_steps,
    probe=PROBE,
    properties={
        "χ² lies between 0 and the number of documents.": (
            lambda scores, X, Y: ((scores >= 0) & (scores <= len(Y) + 1e-6)).all()
        )
    },
    mistakes=[
        Mistake(
            "scikit-learn's chi2",
            "This is scikit-learn's `chi2`, another statistic: it looks only at documents that "
            "hold the term. Ours uses all four cells.",
            _scikit_learn_chi2,
            lambda X, Y: _scikit_learn_chi2(X.sign(), Y),
            central=True,
        ),
        Mistake(
            "one cell only",
            "You compare the observed and the expected count in one cell only. χ² adds that up "
            "over all four.",
            _one_cell,
        ),
        Mistake(
            "one table for all terms",
            "You treat the counts of all terms and categories as one large table. Each pair of a "
            "term and a category has a table of its own, with four cells that count documents.",
            _one_large_table,
        ),
        Mistake(
            "Yates's correction",
            "Your values are shrunk by Yates's continuity correction, which SciPy applies by "
            "default. The paper uses none.",
            from_cells(lambda n, cross, m: ratio(n * np.maximum(abs(cross) - n / 2, 0) ** 2, m)),
            from_cells(lambda n, cross, m: ratio(n * (abs(cross) - n / 2) ** 2, m)),
        ),
        Mistake(
            "the factor N left out",
            "Your values are χ² divided by the number of documents. More documents are more "
            "evidence: look at the front of the formula.",
            from_cells(lambda n, cross, marginals: ratio(cross**2, marginals)),
        ),
        Mistake(
            "numerator not squared",
            "Some of your values are negative, and χ² never is. Look at the power in the "
            "numerator.",
            from_cells(lambda n, cross, marginals: ratio(n * cross, marginals)),
        ),
        *division_mistakes(lambda divide, n, cross, marginals: divide(n * cross**2, marginals)),
    ],
    hints=[
        "One matrix product counts the documents that have both the term and the category, for "
        "all pairs at once.",
        "With P the presence matrix as floats, that count is `P.T @ Y`. The other three cells "
        "follow from it, the column sums of P and Y, and N.",
        "Build A, B, C and D as (terms, categories) arrays in a helper: you will need them twice "
        "more. Divide with `np.divide(top, bottom, out=zeros, where=bottom > 0)`.",
    ],
)
