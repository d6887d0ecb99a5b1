"""Running a private copy to see the values that it computes on the way."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from ..exercise import Arguments, Exercise
from ..guards import reseed, time_limit
from ..values import size
from .instrumenting import Changes
from .meter import Meter
from .program import Program
from .side_effects import without_side_effects

MOST_STATEMENTS, MOST_ENTRIES = 100_000, 1_000_000
STATEMENTS_AN_ENTRY = 200
BACKSTOP_SECONDS = 5.0, 30.0


def watched(
    exercise: Exercise,
    program: Program,
    arguments: Arguments,
    watch: Callable[[Any, int], Any],
    seed: int = 0,
    changes: Changes | None = None,
) -> Any:
    """The result, or None after a crash. `watch` is as for a `Meter`."""
    meter = Meter(watch)
    meter.allow(min(MOST_STATEMENTS, STATEMENTS_AN_ENTRY * (10 + size(arguments))), MOST_ENTRIES)
    try:
        with without_side_effects(), time_limit(*BACKSTOP_SECONDS):
            reseed(seed)
            return exercise.drive(program.metered(meter, changes), *copy.deepcopy(arguments))
    except KeyboardInterrupt:
        raise
    except BaseException:
        return None


def narrowed(value: Any, _: int) -> Any:
    """The value, as if NumPy's integers had 3/8 of their bits.

    Products of counts then overflow on 200 documents where they otherwise would on 200,000.
    """
    if not isinstance(value, np.ndarray | np.integer) or value.dtype.kind not in "iu":
        return value
    limit = 2 ** (3 * value.dtype.itemsize)
    return np.fmod(value, limit) if np.any(np.abs(value) >= limit) else value
