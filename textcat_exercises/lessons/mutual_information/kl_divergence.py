"""`kl_divergence`: how far one distribution is from another, in bits."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


def _distributions(rng: Generator, size: int, p_zeros: int = 0, q_zeros: int = 0) -> Arguments:
    def draw() -> Array:
        weights = rng.integers(1, 20, (2, 2 + size + max(p_zeros, q_zeros))).astype(float)
        weights[0, :p_zeros] = weights[1, :q_zeros] = 0
        return (weights / weights.sum(axis=1, keepdims=True))[:, rng.permutation(weights.shape[1])]

    return tuple(samples.until(draw, lambda both: np.abs(both[0] - both[1]).max() > 0.15))


def _with_impossible_q(rng: Generator, size: int) -> Arguments:
    if size < 3:
        return _distributions(rng, size, size % 2, 1)
    certain = rng.permutation([1.0, 0.0, 0.0])
    return certain * rng.uniform(0.1, 0.9), certain


def _tiny(rng: Generator, size: int, first: tuple[float, float]) -> Arguments:
    """A tiny q is not 0, and neither is a tiny p."""
    p, q = _distributions(rng, size)
    p[0], q[0] = first
    return p / p.sum(), q / q.sum()


def _unnormalized(rng: Generator, size: int) -> Arguments:
    """The divergence is negative, then positive, then of outcomes of both signs."""
    low, high = np.sort(samples.distinct(rng, 2, 3 + size), axis=0)
    if size == 2:
        low[0], high[0] = high[0], low[0]
    if abs(low.sum() - 1) < 0.05 or abs(high.sum() - 1) < 0.05:
        return _unnormalized(rng, size)
    return (high, low) if size == 1 else (low, high)


def _quarters(rng: Generator, size: int) -> Arguments:
    """Powers of 2, whose logarithms are whole."""
    if size == 2:
        return tuple(rng.choice([0.25, 0.5, 1.0], (2, 2)))
    shapes = [[0.5, 0.5], [1.0, 0.0]], [[0.5, 0.25, 0.25], [0.5, 0.5, 0.0]]
    return tuple(rng.permutation(rng.choice(shapes[size])) for _ in range(2))


def _kl_steps(p: Array, q: Array) -> dict[str, Any]:
    ratios = p[p > 0] / q[p > 0]
    return {
        "p / q where p > 0": ratios,
        "log₂ of that": np.log2(ratios),
        "times p": p[p > 0] * np.log2(ratios),
    }


def _softened(constant: float, p: Array, q: Array) -> float:
    return reference.kl_divergence(p + constant, q + constant)


def _entropy(p: Array) -> float:
    return -reference.kl_divergence(p, np.ones_like(p))


def _entropy_gap(p: Array, q: Array) -> float:
    return _entropy(q) - _entropy(p) if q[p > 0].all() else np.inf


EXERCISE = Exercise(
    reference=reference.kl_divergence,
    points=2,
    one_scale=True,
    banned=["scipy.stats.entropy"],
    examples=[(np.array([0.75, 0.25]), np.array([0.5, 0.5]))],
    by_hand=_quarters,
    steps=_kl_steps,
    cases=[
        Case("ordinary", _distributions),
        Case("p is 0 somewhere", lambda rng, size: _distributions(rng, size, p_zeros=1)),
        Case("q is 0 somewhere", _with_impossible_q, 4),
        Case("sums other than 1", _unnormalized),
        Case("ordinary", partial(_tiny, first=(0.5, 1e-9)), 1),
        Case("q is 0 somewhere", partial(_tiny, first=(1e-9, 0)), 1),
    ],
    mistakes=[
        Mistake(
            "arguments swapped",
            "This is the divergence of q from p. KL is not symmetric: which distribution weighs "
            "the sum?",
            lambda p, q: reference.kl_divergence(q, p),
            central=True,
        ),
        Mistake(
            "nats for bits",
            "Your values are in nats. The course measures in bits; look at the base of your "
            "logarithm.",
            lambda p, q: reference.kl_divergence(p, q) * np.log(2),
        ),
        Mistake(
            "NaN where p is 0",
            "An outcome with p = 0 should add nothing, but 0 × log 0 is NaN to a computer. Keep "
            "such outcomes out of the sum.",
            lambda p, q: np.sum(p * np.log2(p / q)),
            symptom=lambda answer, trial: (
                not trial.arguments[0].all() and samples.divides_by_zero(answer, trial)
            ),
        ),
        Mistake(
            "infinity avoided",
            "Where q is 0 and p is not, the divergence really is infinite. Don't skip that "
            "outcome, soften it with a small constant, or put a large number in its place.",
            lambda p, q: reference.kl_divergence(p[q > 0], q[q > 0]),
            *(partial(_softened, 10.0**-digits) for digits in (8, 9, 10, 12)),
            symptom=lambda _, trial: (
                trial.expected == np.inf
                and trial.actual is not None
                and bool(np.isfinite(trial.actual).all())
            ),
        ),
        Mistake(
            "q − p added",
            "Your sum has q − p in each term as well, as SciPy's `kl_div` does. That cancels only "
            "where p and q have the same total.",
            lambda p, q: reference.kl_divergence(p, q) + (q.sum() - p.sum()) / np.log(2),
        ),
        Mistake(
            "entropies subtracted",
            "You subtract one entropy from the other. In KL, p weighs both surprises: the outcomes "
            "come as often as p says, whatever q believes.",
            lambda p, q: _entropy(q) - _entropy(p),
            lambda p, q: _entropy(p) - _entropy(q),
            _entropy_gap,
        ),
        Mistake(
            "inputs normalized",
            "You rescale p and q to sum to 1. Take them as they come: a later exercise passes in "
            "smoothed values that don't.",
            lambda p, q: reference.kl_divergence(p / p.sum(), q / q.sum()),
        ),
    ],
    hints=[
        "Which outcomes add nothing to the sum, and which one would make NumPy return NaN?",
        "A boolean mask such as `p > 0` picks the same outcomes out of both arrays.",
        "Keep the outcomes where p is above 0, take `np.log2` of the ratios, weigh by p and sum. "
        "NumPy's division by 0 gives the infinity for you.",
    ],
)
