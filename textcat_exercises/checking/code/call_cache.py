"""Remembering what a library gave. Most edits leave the arguments of most calls as they were."""

import copy
import pickle
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from scipy import sparse

LARGEST_KEPT = 2000
COMPRESSED = (sparse.csr_matrix, sparse.csc_matrix, sparse.csr_array, sparse.csc_array)
ATOMS = (int, bool, str, type(None), type(Ellipsis), type)
# What is kept for a method that returns its estimator, as `fit` does.
ITSELF = object()


class Unknown(Exception):
    """A value is large, or of a type whose state can't be read."""


class CallCache:
    """It serves only to screen edits, so an impure function can hide a fix but not fake one."""

    def __init__(self) -> None:
        self._results: dict[Any, tuple[Any, dict[str, Any]]] = {}

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> tuple[Any, bool]:
        """The result, and whether it was known."""
        owner = function.__self__ if type(function) is MethodType else None
        inputs = (owner, *arguments, *named.values())
        before = _key(inputs)
        if before is None:
            return function(*arguments, **named), False
        key = getattr(function, "__func__", function), tuple(named), before
        if key in self._results:
            result, learned = self._results[key]
            if learned:
                vars(owner).update(learned)
            return owner if result is ITSELF else duplicate(result), True
        result = function(*arguments, **named)
        learned = dict(vars(owner)) if is_estimator(owner) else {}
        if learned and result is owner:
            self._results[key] = ITSELF, learned
        elif _stands_alone(result, inputs) and (learned or _key(inputs) == before):
            self._results[key] = duplicate(result), learned
        return result, False


def is_estimator(value: Any) -> bool:
    return type(value).__module__.startswith("sklearn")


def duplicate(value: Any) -> Any:
    """A deep copy. SciPy's own would validate a sparse matrix again, at many times the cost."""
    kind = type(value)
    if kind is np.ndarray and value.dtype.kind != "O":
        return value.copy(order="K")
    if kind in (list, dict):
        items = value.values() if kind is dict else value
        if all(type(item) in (str, float, int) for item in items):
            return value.copy()
    if kind not in COMPRESSED:
        return copy.deepcopy(value)
    twin: Any = object.__new__(kind)
    arrays = {name: getattr(value, name).copy() for name in ("data", "indices", "indptr")}
    vars(twin).update(vars(value), **arrays)
    return twin


def _stands_alone(result: Any, inputs: tuple[Any, ...]) -> bool:
    """A copy won't do for a view, through which later code may change an argument."""
    if _key(result) is None:
        return False
    numbers = [v.data if type(v) in COMPRESSED else v for v in (result, *inputs)]
    arrays = (other for other in numbers[1:] if isinstance(other, np.ndarray))
    is_array = isinstance(numbers[0], np.ndarray)
    return not is_array or not any(np.may_share_memory(numbers[0], other) for other in arrays)


def _key(value: Any) -> Any:
    try:
        return _fingerprint(value)
    except Unknown:
        return None


def _fingerprint(value: Any) -> Any:
    """Equal for equal values."""
    kind = type(value)
    if kind in ATOMS or issubclass(kind, float | np.number | np.dtype):
        return kind, value
    if kind in (np.ndarray, np.matrix) and value.dtype.kind != "O" and value.size <= LARGEST_KEPT:
        return kind, value.dtype, value.shape, value.tobytes()
    if kind in COMPRESSED:
        return kind, value.shape, _fingerprint((value.data, value.indices, value.indptr))
    if issubclass(kind, tuple | list) and len(value) <= LARGEST_KEPT:
        return kind, *map(_fingerprint, value)
    if kind is dict and len(value) <= LARGEST_KEPT:
        return kind, _fingerprint(tuple(value)), _fingerprint(tuple(value.values()))
    if kind is slice:
        return kind, _fingerprint((value.start, value.stop, value.step))
    if kind is FunctionType and not value.__closure__ and value.__code__.co_filename[0] != "<":
        return value
    if is_estimator(value):
        try:
            return kind, pickle.dumps(vars(value))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise Unknown from error
    raise Unknown
