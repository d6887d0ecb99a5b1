"""Whether a right answer is also fit for a real corpus."""

import copy
import time
import tracemalloc
from typing import Any

import numpy as np

from .exercise import Arguments, Exercise, Function
from .guards import TooSlow, quiet, time_limit

MOST_BYTES = 1.2e9
# The budget is in CPU time, so that a busy laptop is not held against the answer.
WAITS = 20


def objection(exercise: Exercise, answer: Function) -> str:
    """Why the answer should not be run on a real corpus; empty if it can be."""
    if exercise.probe is None:
        return ""
    make, scale, seconds = exercise.probe
    arguments, budget = make(np.random.default_rng(0)), seconds / scale
    try:
        seconds, result = _timed(exercise, answer, arguments, budget)
        if seconds > budget:
            return "would take too long on the real corpus"
        if _holds_nan(result):
            return "gives NaN on input like the real corpus's"
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        try:
            tracemalloc.reset_peak()
            before, _ = tracemalloc.get_traced_memory()
            _timed(exercise, answer, arguments, min(budget, 0.1))
            peak = tracemalloc.get_traced_memory()[1] - before
        finally:
            if not was_tracing:
                tracemalloc.stop()
    except (Exception, SystemExit):
        return "fails on a larger input"
    return "would need too much memory on the real corpus" if peak * scale > MOST_BYTES else ""


def _timed(
    exercise: Exercise, answer: Function, arguments: Arguments, limit: float
) -> tuple[float, Any]:
    arguments, start = copy.deepcopy(arguments), time.thread_time()
    try:
        with quiet(), time_limit(limit, WAITS * limit):
            result = exercise.drive(answer, *arguments)
    except TooSlow:
        return np.inf, None
    return time.thread_time() - start, result


def _holds_nan(result: Any) -> bool:
    return (
        isinstance(result, np.ndarray) and result.dtype.kind == "f" and bool(np.isnan(result).any())
    )
