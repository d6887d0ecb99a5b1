"""The smoothings and bases of the logarithm under which mutual information counts as right."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ... import reference
from ...checking.exercise import ByConvention
from ...checking.values import dense, flat
from ...reference.arrays import Array, Matrix

UNITS = {"bits": 1.0, "nats": float(np.log(2)), "base 10": float(np.log10(2))}
CONVENTIONS = {
    "cells": "1 added to each cell, over N + 4",
    "counts": "1 added to every count, over N",
    "total": "1 added to every count, over N + 1",
    "none": "no smoothing",
}


def convention_name(smoothing: str, unit: str) -> str:
    return f"{CONVENTIONS[smoothing]}, in {unit}"


def information_bits(X: Matrix, y: Array, smoothing: str) -> Array:
    """Remembered, since the search for an edit asks again and again about one input."""
    return _remembered_bits((dense(X) > 0).tobytes(), tuple(y.tolist()), smoothing)


@lru_cache(maxsize=1024)
def _remembered_bits(present: bytes, y: tuple[int, ...], smoothing: str) -> Array:
    X = np.frombuffer(present, dtype=bool).reshape(len(y), -1)
    return flat(list(reference.select_features(X, np.array(y), smoothing).values()))


def by_convention(step: Callable[..., Array], X: Matrix, y: Array, scaled: bool = True) -> Any:
    return ByConvention(
        {
            convention_name(smoothing, unit): value * (factor if scaled else 1)
            for smoothing in CONVENTIONS
            for value in [step(X, y, smoothing)]
            for unit, factor in UNITS.items()
        }
    )
