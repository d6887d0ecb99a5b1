"""Whether the arrays inside a sparse matrix fit each other and its shape."""

from typing import Any

import numpy as np


def is_valid(matrix: Any) -> bool:
    """A format that is not known here, such as BSR, counts as invalid."""
    try:
        return bool(TESTS[matrix.format](matrix))
    except (LookupError, AttributeError, TypeError, ValueError):
        return False


def _compressed(matrix: Any) -> bool:
    lines, width = (1, *matrix.shape)[-2:][:: 1 if matrix.format == "csr" else -1]
    starts = matrix.indptr
    if not _are_indices(starts, lines + 1, np.size(matrix.indices) + 1):
        return False
    is_rising = not starts[0] and not (starts[1:] < starts[:-1]).any()
    return is_rising and _places_fit(matrix, [(matrix.indices, width)])


def _coordinates(matrix: Any) -> bool:
    return _places_fit(matrix, list(zip(matrix.coords, matrix.shape, strict=True)))


def _diagonals(matrix: Any) -> bool:
    return np.ndim(matrix.data) == 2 and np.shape(matrix.offsets) == (len(matrix.data),)


def _lists(matrix: Any) -> bool:
    height, width = matrix.shape
    return len(matrix.rows) == height and all(
        len(columns) == len(values) and all(0 <= column < width for column in columns)
        for columns, values in zip(matrix.rows, matrix.data, strict=True)
    )


def _places_fit(matrix: Any, places: list[tuple[Any, int]]) -> bool:
    is_vector = isinstance(matrix.data, np.ndarray) and matrix.data.ndim == 1
    return is_vector and all(_are_indices(ids, len(matrix.data), end) for ids, end in places)


def _are_indices(ids: Any, count: int, end: int) -> bool:
    if not isinstance(ids, np.ndarray) or ids.dtype.kind != "i" or ids.shape != (count,):
        return False
    return not count or 0 <= min(listed := ids.tolist()) <= max(listed) < end


TESTS = {
    "csr": _compressed,
    "csc": _compressed,
    "coo": _coordinates,
    "dia": _diagonals,
    "lil": _lists,
    "dok": lambda _: True,
}
