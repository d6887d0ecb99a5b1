"""Reading, comparing and printing results, whatever container they come in."""

import cmath
import itertools
import math
from collections import deque
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

import numpy as np
from scipy import sparse

# Wide enough for an answer computed in float32.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-4, 2e-6
# What float64 leaves of an array's largest entry, in another entry that should have come out as 0.
RESIDUE = 1e-14
LONGEST_TEXT = 900
MOST_ENTRIES_SHOWN = 130
MOST_ENTRIES_READ = 10**9
MOST_ITEMS = 10**6
LARGEST_EXACT = 2**53
# The type of the reference's result, the types that may stand for it, and its name in a message.
KINDS: list[tuple[Any, Any, str]] = [
    (str, str, "a string"),
    (bool | np.bool_, int | float | np.bool_ | np.number, "True or False"),
    (Mapping, Mapping, "a dict"),
    (Set, Set, "a set"),
    (tuple, tuple | list | np.ndarray, "a tuple"),
    (list | np.ndarray, list | tuple | np.ndarray | range | deque, "a list"),
]


class WrongForm(Exception):
    """A result is not the kind of thing that was asked for."""


class _Nothing:
    """A result of None where that is right. None itself stands for no readable result."""

    def __repr__(self) -> str:
        return "None"


NOTHING = _Nothing()


class Items(list[Any]):
    """A list that holds more than numbers, and so is compared item by item."""


class Yielded(Items):
    """What a generator gave."""


def conform(value: Any, template: Any) -> Any:
    """`value` in the containers of `template`. Shapes are left alone: nothing is broadcast."""
    found = f"`{type(value).__name__}`"
    if template is None or template is NOTHING:
        return NOTHING if value is None or value is NOTHING else plain(value)
    if not is_numeric(template):
        return _conform_plain(value, template)
    if isinstance(template, tuple):
        is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
        if not is_sequence or sparse.issparse(value) or len(value) != len(template):
            raise WrongForm(f"Return a tuple of {len(template)} values; this {found} is not one.")
        return tuple(map(conform, value, template))
    if isinstance(template, Mapping):
        if not isinstance(value, Mapping):
            raise WrongForm(f"Return a dict, not a {found}.")
        sample = next(iter(template.values()))
        items = ((plain(key), item) for key, item in value.items())
        return {key: conform(item, template.get(key, sample)) for key, item in items}
    if sparse.issparse(template) and sparse.issparse(value) and value.ndim == 2:
        return sparse.csr_matrix(value, dtype=float, copy=True)
    numbers = _numbers(value)
    if sparse.issparse(template):
        return sparse.csr_matrix(numbers) if numbers.ndim == 2 else numbers
    # np.matrix has no way to be a vector or a scalar.
    if isinstance(value, np.matrix) and 1 in numbers.shape and np.ndim(template) < 2:
        is_scalar = numbers.size == 1 and not np.ndim(template)
        numbers = numbers.reshape(() if is_scalar else -1)
    wants_whole = np.asarray(template).dtype.kind in "iu"
    if wants_whole and (np.abs(numbers) < LARGEST_EXACT).all() and (numbers % 1 == 0).all():
        numbers = numbers.astype(np.int64)
    return numbers if numbers.ndim else numbers.item()


def is_numeric(template: Any) -> bool:
    """Whether it is numbers in a regular array, or a tuple or a dict that holds such."""
    if isinstance(template, float):
        return True
    if isinstance(template, np.ndarray):
        return template.dtype.kind in "biuf"
    if isinstance(template, tuple | Mapping):
        parts = template.values() if isinstance(template, Mapping) else template
        return any(map(is_numeric, parts))
    if isinstance(template, int | np.bool_):
        return type(template) not in (bool, np.bool_) and abs(int(template)) < LARGEST_EXACT
    if isinstance(template, list) and not isinstance(template, Items):
        try:
            array = np.asarray(template)
        except ValueError:
            return False
        is_exact = array.dtype.kind in "iu" and np.abs(array).max(initial=0) < LARGEST_EXACT
        return bool(array.size) and (array.dtype.kind in "bf" or is_exact)
    return isinstance(template, np.integer | np.floating) or sparse.issparse(template)


def _conform_plain(value: Any, template: Any) -> Any:
    if isinstance(template, Iterator | Yielded):
        if not isinstance(value, Iterator | list | tuple):
            raise WrongForm(f"Yield the items, or return a list, not a `{type(value).__name__}`.")
        return Yielded(map(plain, itertools.islice(value, MOST_ITEMS)))
    for wanted, accepted, name in KINDS:
        if isinstance(template, wanted):
            if not isinstance(value, accepted):
                raise WrongForm(f"Return {name}, not a `{type(value).__name__}`.")
            break
    if value is None:
        raise WrongForm("Return a result, not None.")
    result = plain(value)
    if isinstance(result, tuple | list):
        return tuple(result) if isinstance(template, tuple) else Items(result)
    return result


def plain(value: Any) -> Any:
    """A copy made of Python's own types, as far as the value has such a form."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, Set):
        return (frozenset if isinstance(value, frozenset) else set)(map(plain, value))
    return Items(map(plain, value)) if isinstance(value, list | range | deque) else value


def _numbers(value: Any) -> Any:
    problem = WrongForm(f"Return numbers in a regular array; this `{type(value).__name__}` is not.")
    if sparse.issparse(value) and np.prod(value.shape, dtype=float) > MOST_ENTRIES_READ:
        raise problem
    try:
        array = dense(value)
        if array.dtype.kind not in "biufO" or value is None:
            raise problem
        return array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise problem from error


def dense(value: Any) -> Any:
    return value.toarray() if sparse.issparse(value) else np.asarray(value)


def close(actual: Any, expected: Any, one_scale: bool = False) -> bool:
    """Equal in structure and shape, and in value up to rounding. NaN equals NaN.

    With `one_scale`, an array's small entries may be off by as much as float32 rounds its largest.
    """
    if isinstance(expected, tuple | Items):
        is_alike = isinstance(actual, tuple | list) and len(actual) == len(expected)
        return is_alike and all(map(close, actual, expected, itertools.repeat(one_scale)))
    if isinstance(expected, Mapping):
        is_alike = isinstance(actual, Mapping) and actual.keys() == expected.keys()
        return is_alike and all(close(actual[key], expected[key], one_scale) for key in expected)
    if isinstance(expected, Set):
        return isinstance(actual, Set) and set(actual) == set(expected)
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        return _close_numbers(actual, expected)
    if isinstance(expected, Number) and type(actual) in (int, float, Fraction, Decimal):
        return bool(actual == expected) or _close_numbers(float(actual), plain(expected))
    if not is_array(expected) or not is_array(actual):
        return type(actual) is type(expected) and bool(actual == expected)
    if np.shape(actual) != np.shape(expected):
        return False
    actual, expected = dense(actual), dense(expected)
    if expected.dtype.kind != "f":
        return bool(np.array_equal(actual, expected))
    sizes, finite = np.abs(expected), np.isfinite(expected)
    if not finite.all():
        if not np.array_equal(actual[~finite], expected[~finite], equal_nan=True):
            return False
        actual, expected, sizes = actual[finite], expected[finite], sizes[finite]
    largest = sizes.max(initial=1)
    near_zero = (
        ABSOLUTE_TOLERANCE * largest if one_scale else ABSOLUTE_TOLERANCE + RESIDUE * largest
    )
    return bool((np.abs(actual - expected) <= RELATIVE_TOLERANCE * sizes + near_zero).all())


def close_on_one_scale(actual: Any, expected: Any) -> bool:
    return close(actual, expected, one_scale=True)


def is_array(value: Any) -> bool:
    return is_numeric(value) and not isinstance(value, tuple | Mapping)


def _close_numbers(actual: float, expected: Any) -> bool:
    if isinstance(expected, int) or not cmath.isfinite(expected):
        return actual == expected or (actual != actual and expected != expected)
    scale = float(abs(expected))
    room = RELATIVE_TOLERANCE * scale + ABSOLUTE_TOLERANCE * max(scale, 1)
    return abs(actual) < 1e308 and abs(actual - complex(expected)) <= room


def flat(value: Any) -> Any:
    """All the numbers of a conformed result or of some arguments, as one vector."""
    if type(value) is float:
        return np.array([value])
    if isinstance(value, Mapping):
        value = tuple(value[key] for key in sorted(value, key=str))
    if is_array(value) or isinstance(value, bool):
        return dense(value).astype(float).ravel()
    parts = value if isinstance(value, tuple | list) else ()
    return np.concatenate([np.zeros(0), *map(flat, parts)])


def is_computed(result: Any, arguments: Any) -> bool:
    """Whether it holds a number that is neither whole nor picked from the input.

    Two such results don't agree by chance.
    """
    numbers = flat(result)
    numbers = numbers[np.isfinite(numbers) & (numbers % 1 != 0)]
    return not np.isin(numbers, flat(arguments)).all()


def size(value: Any) -> int:
    """How much there is to read: numbers, words and other items."""
    if isinstance(value, str):
        return len(value.split()) + len(value) // 10
    if isinstance(value, tuple | list | Set | Mapping):
        return sum(map(size, value.items() if isinstance(value, Mapping) else value))
    return math.prod(getattr(value, "shape", ()))


def show(value: Any) -> str:
    if isinstance(value, tuple):
        if not is_numeric(value):
            return cut(repr(value))
        has_arrays = any(getattr(part, "ndim", 0) for part in value)
        return cut(
            "\n\n".join(map(show, value)) if has_arrays else f"({', '.join(map(show, value))})"
        )
    if isinstance(value, Mapping):
        return cut("{" + ",\n ".join(f"{key!r}: {show(item)}" for key, item in value.items()) + "}")
    if isinstance(value, Set) and value:
        return cut("{" + ", ".join(sorted(map(repr, value))) + "}")
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, np.ndarray) and not sparse.issparse(value):
        return cut(repr(value))
    if np.prod(value.shape, dtype=float) > MOST_ENTRIES_READ / 1000:
        return f"(an array of shape {value.shape})"
    array = dense(value)
    # Spelled out, so that print options set in the notebook change nothing.
    text = np.array2string(
        array, 88, 5, True, ", ", formatter={}, threshold=MOST_ENTRIES_SHOWN, edgeitems=3
    )
    remarks = ["sparse"] * sparse.issparse(value) + [str(array.dtype)] * (array.dtype.kind == "u")
    remarks += [f"shape {array.shape}"] * (array.size > MOST_ENTRIES_SHOWN or not array.size)
    return cut(text) + (f"  ({', '.join(remarks)})" if remarks else "")


def cut(text: str, limit: int = LONGEST_TEXT) -> str:
    """At most `limit` characters, none of which can act on a terminal."""
    safe = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[: limit + 1])
    return safe if len(safe) <= limit else safe[:limit] + " …"
