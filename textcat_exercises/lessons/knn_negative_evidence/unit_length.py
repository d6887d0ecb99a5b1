"""Scaling dense rows, for inputs and for wrong answers."""

import numpy as np

from ...reference.arrays import Array
from ...reference.counting import ratio


def unit_length(weights: Array, order: int = 2) -> Array:
    return ratio(weights, np.linalg.norm(weights, order, axis=1, keepdims=True))
