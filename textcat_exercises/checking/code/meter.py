"""Counting the steps of a private copy, and stopping it before it hangs or fills the memory.

Nothing here reads a clock, so a busy machine gives the same counts as an idle one.
"""

import functools
import itertools
import math
import operator
import time
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from scipy import sparse

from ..guards import TooSlow
from .call_cache import CallCache, is_estimator
from .copying import PACKAGE, Inert
from .instrumenting import FILE
from .valid_sparse import is_valid

# What things cost, in steps. A step is a plain statement, about a third of a microsecond.
ARRAY_STEPS, SPARSE_STEPS, NUMPY_CALL_STEPS, LIBRARY_CALL_STEPS = 6, 200, 15, 300
STEPS_TO_COMPILE_A_NODE, STEPS_TO_COPY_AN_ENTRY = 14, 5
STEPS_FROM_CACHE, ESTIMATOR_STEPS = 40, 5000
MOST_BITS = 20_000
MOST_OPEN_MATRICES = 8
SPARSE = (sparse.spmatrix, sparse.sparray)
NESTING = (list, tuple)
SIZED = (list, tuple, str, bytes, dict, set)
# These make as many entries as their integer arguments say.
ALLOCATORS = (
    *(np.zeros, np.ones, np.empty, np.full, np.arange, np.eye, np.identity, np.linspace),
    *(np.repeat, np.tile, np.resize, np.pad, range, bytes, bytearray, math.factorial),
)
SLOW_IN_NUMPY = {id(f) for f in (np.percentile, np.quantile, np.median, np.isin)}
DECOMPOSITIONS = ("svd", "svds", "eig", "eigh", "eigs", "eigsh", "pinv", "lstsq")
SILENCED = {id(function): Inert() for function in (print, time.sleep)}
RANDOM = (np.random.Generator, np.random.RandomState)
SHOWING = ("IPython.core.display_functions", "matplotlib")


class Meter:
    """`watch(value, id of the node)` is shown every value, and returns the one to go on with."""

    def __init__(self, watch: Callable[[Any, int], Any] | None = None) -> None:
        self.watch, self.sees_everything = watch, watch is not None
        self.steps = 0
        self.reached: set[int] = set()
        """The ids of the statements that have run since `allow`."""
        self.hooks = {
            "__at__": self._at,
            "__seen__": self._seen,
            "__callee__": self._callee,
            "__opened__": self._opened,
            "__put__": self._put,
            "__stored__": self._stored,
            "__operand__": self._operand,
            "__apply__": self._apply,
            "__index__": self._index,
            "__s__": np.s_,
            "__np__": np,
        }
        self._guarded: dict[int, Any] = {
            id(f): functools.partial(self._allocate, f) for f in ALLOCATORS
        }
        self._guarded[id(pow)] = self._power
        self._guarded[id(itertools.count)] = functools.partial(self._counted, itertools.count)
        self._guarded[id(itertools.cycle)] = functools.partial(self._counted, itertools.cycle)
        self._guarded[id(itertools.repeat)] = functools.partial(self._counted, itertools.repeat)
        self._guarded[id(np.lib.stride_tricks.as_strided)] = lambda *_, **__: self._stop()
        self._calls = CallCache()
        self._paid_for: Any = None
        self.allow(0, 0)

    def allow(self, statements: int, entries: int, steps: float = math.inf) -> None:
        """Start a call, with limits on its statements, the size of its values, and its steps."""
        self._last_step = self.steps + steps
        self.statements, self.most_statements, self.most_entries = 0, statements, entries
        self.reached, self.has_stopped, self.may_use_cache = set(), False, False
        self._open_matrices: dict[int, Any] = {}
        self._nested: list[Any] = []

    def _stop(self) -> None:
        self.has_stopped = True
        raise TooSlow

    def _at(self, statement: int) -> bool:
        self.steps += 1
        self.statements += 1
        self.reached.add(statement)
        if self.statements > self.most_statements or self.steps > self._last_step:
            self._stop()
        return True

    def _seen(self, value: Any, node: int) -> Any:
        kind = type(value)
        self.steps += 1
        if kind is int:
            if value.bit_length() > MOST_BITS:
                self._stop()
        elif kind in SIZED:
            self._hold(len(value))
        elif issubclass(kind, np.ndarray):
            self.steps += ARRAY_STEPS
            self._hold(value.size)
        elif issubclass(kind, SPARSE):
            self.steps += SPARSE_STEPS * (value is not self._paid_for)
            self._hold(max(value.shape))
        return self.watch(value, node) if self.watch else value

    def _hold(self, entries: float) -> None:
        if entries > self.most_entries:
            self._stop()
        self.steps += int(entries) // 40

    def _index(self, index: Any) -> Any:
        """NaN passes SciPy's test of an index's range, and then corrupts memory."""
        for part in index if type(index) is tuple else (index,):
            if issubclass(type(part), np.ndarray | list):
                numbers = np.asarray(part)
                if numbers.dtype.kind == "f" and np.isnan(numbers).any():
                    raise IndexError("An index is NaN.")
        return index

    def _opened(self, value: Any) -> Any:
        """SciPy trusts a sparse matrix's arrays, and corrupts memory where they don't fit."""
        if issubclass(type(value), SPARSE):
            self._open_matrices[id(value)] = value
            if len(self._open_matrices) > MOST_OPEN_MATRICES:
                del self._open_matrices[list(self._open_matrices)[MOST_OPEN_MATRICES // 2]]
        return value

    def _put(self, value: Any) -> Any:
        """NumPy unrolls nested lists with no way to stop it, even a list that holds itself."""
        if type(value) in NESTING:
            self._nested.append(value)
        return value

    def _stored(self) -> None:
        unrolled = 0
        while self._nested:
            items = self._nested.pop()
            unrolled += len(items)
            self.steps += 1 + len(items) // 10
            if unrolled > self.most_entries:
                self._stop()
            self._nested += [item for item in items if type(item) in NESTING]
        for matrix in self._open_matrices.values():
            self.steps += 4 * ARRAY_STEPS
            if not is_valid(matrix):
                self._stop()

    def _build_matrix(self, kind: type, *arguments: Any, **named: Any) -> Any:
        matrix = self._opened(self._allocate(kind, *arguments, **named))
        self._stored()
        return matrix

    def _callee(self, function: Any) -> Any:
        kind = type(function)
        if issubclass(kind, type) and issubclass(function, SPARSE):
            return functools.partial(self._build_matrix, function)
        module = str(getattr(function, "__module__", ""))
        if module.startswith(SHOWING):
            return Inert()
        if "linalg" in module and getattr(function, "__name__", "") in DECOMPOSITIONS:
            return functools.partial(self._decompose, function)
        if type(getattr(function, "__self__", None)) in RANDOM:
            return functools.partial(self._draw, function)
        if steps := _cost_in_library(function):
            return functools.partial(self._costly, steps, function)
        if module.startswith("numpy"):
            self.steps += NUMPY_CALL_STEPS
        elif type(owner := getattr(function, "__self__", None)) in SIZED:
            # `words.extend(words)` in a loop doubles the list and returns nothing.
            self._hold(len(owner))  # type: ignore[arg-type]
        elif type(owner) is np.ndarray:
            self.steps += ARRAY_STEPS
        return self._guarded.get(id(function)) or SILENCED.get(id(function), function)

    def _costly(self, steps: int, function: Any, /, *arguments: Any, **named: Any) -> Any:
        if steps == LIBRARY_CALL_STEPS and any(issubclass(type(a), SPARSE) for a in arguments):
            steps += 3 * SPARSE_STEPS
        self.steps += steps
        if not self.may_use_cache:
            self._paid_for = function(*arguments, **named)
            return self._paid_for
        self._paid_for, was_known = self._calls.call(function, *arguments, **named)
        if was_known:
            self.steps -= steps - max(STEPS_FROM_CACHE, steps // 20)
        return self._paid_for

    def _decompose(self, function: Any, matrix: Any, *arguments: Any, **named: Any) -> Any:
        """On NaN or infinity, LAPACK prints past Python's streams, or never returns."""
        if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
            raise np.linalg.LinAlgError("The matrix is not finite.")
        return self._costly(LIBRARY_CALL_STEPS, function, matrix, *arguments, **named)

    def _allocate(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        for argument in (*arguments[: 1 if function is np.full else 2], named.get("shape")):
            sizes: Any = argument if type(argument) in (tuple, list) else [argument]
            numbers = [abs(float(n)) for n in sizes if isinstance(n, int | float | np.number)]
            entries = math.prod(numbers) ** (2 if function in (np.eye, np.identity) else 1)
            if entries > self.most_entries:
                self._stop()
        return function(*arguments, **named)

    def _draw(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        """An array in the place of `size` is read as a shape, whose product can be huge."""
        self.steps += NUMPY_CALL_STEPS
        shapes = [a for a in arguments[1:] if np.ndim(a)] + [named.get("size")]
        for shape in (shape for shape in shapes if shape is not None):
            self._hold(np.prod(np.abs(shape), dtype=float))
        return function(*arguments, **named)

    def _counted(self, endless: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        return (item for item in endless(*arguments, **named) if self._at(0))

    def _power(self, base: Any, exponent: Any, *modulus: Any) -> Any:
        return pow(base, exponent, *modulus) if modulus else self._apply("pow", base, exponent)

    def _apply(self, name: str, left: Any, right: Any) -> Any:
        function, right = getattr(operator, name), self._operand(name, left, right)
        if issubclass(type(left), SPARSE) or issubclass(type(right), SPARSE):
            return self._costly(SPARSE_STEPS, function, left, right)
        return function(left, right)

    def _operand(self, name: str, left: Any, right: Any) -> Any:
        if name == "mul":
            for items, times in ((left, right), (right, left)):
                if type(items) in SIZED and isinstance(times, int | np.integer):
                    self._hold(len(items) * max(int(times), 0))
        elif name not in ("pow", "lshift"):
            pass
        elif type(right) is int and type(left) is int:
            if left.bit_length() * right > MOST_BITS:
                self._stop()
        elif type(right) is int and issubclass(type(left), SPARSE):
            self._hold(abs(right))
        return right


def _cost_in_library(function: Any) -> int:
    """0 for the student's own code, and for what is too quick to be worth remembering."""
    kind = type(function)
    if kind is MethodType and issubclass(type(function.__self__), SPARSE):
        return SPARSE_STEPS
    if kind is MethodType and is_estimator(function.__self__):
        return ESTIMATOR_STEPS
    if kind is FunctionType and function.__code__.co_filename != FILE:
        return 0 if str(function.__module__).startswith("numpy") else LIBRARY_CALL_STEPS
    is_ours = kind.__module__.startswith(PACKAGE) and kind is not Inert
    return LIBRARY_CALL_STEPS if is_ours or id(function) in SLOW_IN_NUMPY else 0
