"""Reading, comparing and printing results, whatever container they come in."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

# Wide enough for an answer computed in float32.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-4, 2e-6
LONGEST_TEXT = 900
MOST_ENTRIES_SHOWN = 130
MOST_ENTRIES_READ = 10**9


class WrongForm(Exception):
    """A result is not the kind of thing that was asked for."""


def conform(value: Any, template: Any) -> Any:
    """`value` in the containers of `template`. Shapes are left alone: nothing is broadcast."""
    found = f"`{type(value).__name__}`"
    if isinstance(template, tuple):
        is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
        if not is_sequence or sparse.issparse(value) or len(value) != len(template):
            raise WrongForm(f"Return a tuple of {len(template)} values; this {found} is not one.")
        return tuple(map(conform, value, template))
    if isinstance(template, Mapping):
        if not isinstance(value, Mapping):
            raise WrongForm(f"Return a dict, not a {found}.")
        sample = next(iter(template.values()), 0.0)
        return {_plain_key(key): conform(item, sample) for key, item in value.items()}
    if isinstance(template, str):
        if not isinstance(value, str):
            raise WrongForm(f"Return a string, not a {found}.")
        return str.__str__(value)
    if sparse.issparse(template) and sparse.issparse(value) and value.ndim == 2:
        return sparse.csr_matrix(value, dtype=float, copy=True)
    numbers = _numbers(value)
    if sparse.issparse(template):
        return sparse.csr_matrix(numbers) if numbers.ndim == 2 else numbers
    # np.matrix has no way to be a vector or a scalar.
    if isinstance(value, np.matrix) and 1 in numbers.shape and np.ndim(template) < 2:
        is_scalar = numbers.size == 1 and not np.ndim(template)
        numbers = numbers.reshape(() if is_scalar else -1)
    is_whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    if np.asarray(template).dtype.kind in "iu" and is_whole:
        numbers = numbers.astype(np.int64)
    return numbers if numbers.ndim else numbers.item()


def _plain_key(key: Any) -> Any:
    return key.item() if isinstance(key, np.generic) else key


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


def close(actual: Any, expected: Any) -> bool:
    """Equal in structure and shape, and in value up to rounding. NaN equals NaN."""
    if isinstance(expected, tuple):
        is_alike = isinstance(actual, tuple) and len(actual) == len(expected)
        return is_alike and all(map(close, actual, expected))
    if isinstance(expected, Mapping):
        is_alike = isinstance(actual, Mapping) and actual.keys() == expected.keys()
        return is_alike and all(close(actual[key], expected[key]) for key in expected)
    if isinstance(expected, str) or expected is None or actual is None:
        return type(actual) is type(expected) and actual == expected
    if np.shape(actual) != np.shape(expected):
        return False
    actual, expected = dense(actual), dense(expected)
    if expected.dtype.kind != "f":
        return bool(np.array_equal(actual, expected))
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    tolerances = RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE * largest
    return bool(np.allclose(actual, expected, *tolerances, equal_nan=True))


def flat(value: Any) -> Any:
    """All the numbers of a conformed result or of some arguments, as one vector."""
    if isinstance(value, Mapping):
        value = tuple(value[key] for key in sorted(value, key=str))
    if isinstance(value, tuple):
        return np.concatenate([np.zeros(0), *map(flat, value)])
    array = dense(value)
    return array.astype(float).ravel() if array.dtype.kind in "biuf" else np.zeros(0)


def show(value: Any) -> str:
    if isinstance(value, tuple):
        has_arrays = any(np.ndim(part) for part in value)
        return cut(
            "\n".join(map(show, value)) if has_arrays else f"({', '.join(map(show, value))})"
        )
    if isinstance(value, Mapping):
        return cut("{" + ",\n ".join(f"{key!r}: {show(item)}" for key, item in value.items()) + "}")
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
