"""`correlation_coefficient`: the signed root of χ²."""

from collections.abc import Callable

import numpy as np

from ... import reference
from ...checking import Exercise, Mistake, Nouns
from ...checking.values import close_on_one_scale
from ...reference.arrays import Array
from ...reference.counting import count_cells, ratio
from .four_cells import (
    BY_HAND,
    CASES,
    OVERFLOW,
    PROBE,
    RARE_PAIR,
    SIGN_LOST,
    cell_steps,
    division_mistakes,
    from_cells,
)


def _signed_by(sign: Callable[..., Array]) -> Callable[..., Array]:
    return lambda X, Y: sign(*count_cells(X, Y)) * np.sqrt(reference.chi_square(X, Y))


EXERCISE = Exercise(
    reference=reference.correlation_coefficient,
    points=2,
    nouns=Nouns("scores", ["term", "category"]),
    one_scale=True,
    cases=[*CASES, OVERFLOW, RARE_PAIR],
    **BY_HAND,
    steps=cell_steps,
    probe=PROBE,
    properties={
        "The square of CC is χ².": lambda cc, X, Y: close_on_one_scale(
            cc**2, reference.chi_square(X, Y)
        )
    },
    mistakes=[
        Mistake(
            "the sign lost",
            SIGN_LOST,
            lambda X, Y: np.sqrt(reference.chi_square(X, Y)),
            central=True,
        ),
        Mistake(
            "numerator still squared",
            "The numerator is still squared, which hides whether the term favours the category or "
            "avoids it. Take the root of every factor of χ².",
            reference.chi_square,
            from_cells(lambda n, cross, marginals: ratio(n**0.5 * cross**2, marginals**0.5)),
            central=True,
        ),
        Mistake(
            "the sign from two cells",
            "The sizes are right, but your sign compares just two cells. In a small category, even "
            "a telling term has more documents outside it than inside. The sign is that of AD − "
            "BC.",
            _signed_by(lambda a, b, c, d: np.sign(a - b)),
            _signed_by(lambda a, b, c, d: np.where(a >= b, 1, -1)),
            _signed_by(lambda a, b, c, d: np.where(a > b, 1, -1)),
        ),
        Mistake(
            "the factor √N wrong",
            "The signs and proportions are right, but the factor in front is not. If CC² is χ², "
            "what becomes of N?",
            from_cells(lambda n, cross, marginals: ratio(cross, marginals**0.5)),
            from_cells(lambda n, cross, marginals: ratio(n * cross, marginals**0.5)),
        ),
        Mistake(
            "no root of the denominator",
            "The denominator is still that of χ². It needs its square root too.",
            from_cells(lambda n, cross, marginals: ratio(n**0.5 * cross, marginals)),
        ),
        *division_mistakes(lambda divide, n, cross, m: divide(n**0.5 * cross, np.sqrt(m))),
    ],
    hints=[
        "CC² is χ², but the square root of χ² is not CC. What would be lost?",
        "Take the root of each factor of χ² separately. The root of the squared difference is the "
        "difference itself, sign and all.",
        "Reuse your four cells: √N times (AD − BC), over the root of the product of the "
        "marginals, and 0 where that product is 0.",
    ],
)
