"""A right answer in the form that the lessons' experiments call."""

import copy
import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from scipy import sparse

from .code.copying import global_names
from .code.program import Program
from .exercise import Exercise, Function
from .guards import quiet
from .trials import draw
from .values import conform

SHOWING = {"print", "display"}


def fit_for_use(exercise: Exercise, answer: Any, seed: int) -> Function:
    """The answer itself, unless it prints, or returns a list or an np.matrix for an array."""
    if exercise.judge:
        return answer
    trial = draw(exercise, seed)[0]
    with quiet() as output:
        result = exercise.drive(answer, *copy.deepcopy(trial.arguments))
    names = {name for f in Program(answer).functions for name in global_names(f.__code__)}
    if output.text or names & SHOWING:
        # The experiments call it hundreds of times.
        answer = _quiet_class(answer) if isinstance(answer, type) else _quiet_function(answer)
    if isinstance(answer, type) or _is_standard(result, trial.expected):
        return answer

    @functools.wraps(answer)
    def standardized(*arguments: Any, **named: Any) -> Any:
        return conform(answer(*arguments, **named), trial.expected)

    return standardized


def _quiet_function(function: Function) -> Callable[..., Any]:
    @functools.wraps(function)
    def held_back(*arguments: Any, **named: Any) -> Any:
        with quiet():
            return function(*arguments, **named)

    return held_back


def _quiet_class(kind: type) -> type:
    methods = {n: _quiet_function(m) for n, m in vars(kind).items() if type(m) is FunctionType}
    return type(kind)(kind.__name__, (kind,), methods | {"__module__": kind.__module__})


def _is_standard(value: Any, template: Any) -> bool:
    if isinstance(template, tuple):
        return isinstance(value, tuple) and all(map(_is_standard, value, template))
    if isinstance(template, dict):
        return isinstance(value, dict) and all(map(np.isscalar, value.values()))
    if isinstance(template, np.ndarray):
        return type(value) is np.ndarray and value.dtype.kind == template.dtype.kind
    return type(value) is type(template) if sparse.issparse(template) else np.isscalar(value)
