"""What an error in a student's code shows: their own lines, and the values that it met there."""

import ast
import traceback
from types import FrameType
from typing import Any

import numpy as np

from .code.copying import is_students
from .code.meter import SPARSE
from .code.program import Place, parsed
from .values import cut

MOST_FRAMES, MOST_OPERANDS = 3, 4


def own_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    return [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code.co_filename, frame.f_globals.get("__name__"))
    ]


def quoted_frames(own: list[tuple[FrameType, int]]) -> list[str]:
    frames = traceback.StackSummary.extract(iter(own[-MOST_FRAMES:]))
    return [f"in {f.name}, line {f.lineno}:\n    {cut(f.line or '', 200)}" for f in frames]


def wants_one_truth(error: BaseException, frame: FrameType) -> bool:
    """Whether the student's own line, and not a library's, took an array for True or False."""
    frames = [one for one, _ in traceback.walk_tb(error.__traceback__)]
    is_own = all(one.f_code.co_name == "__bool__" for one in frames[frames.index(frame) + 1 :])
    # NumPy and SciPy raise a plain ValueError for this.
    return type(error) is ValueError and is_own and "truth value of an array" in str(error)


def operands(frame: FrameType, place: Place) -> dict[str, Any]:
    """The variables in the failing expression, where their values may explain the error."""
    nodes = list(ast.walk(parsed(place.source)))
    names = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    with_stored_values = {
        n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr == "data"
    }
    first, last, start, end = list(frame.f_code.co_positions())[frame.f_lasti // 2]
    on_line = [node for node in names if node.lineno == place.line]
    if first == last == place.line and start is not None and end is not None:
        on_line = [node for node in on_line if start <= node.col_offset < end]
    values = {}
    for node in sorted(on_line, key=lambda node: node.col_offset):
        if node.id in frame.f_locals:
            name, value = node.id, frame.f_locals[node.id]
            if issubclass(type(value), SPARSE) and node in with_stored_values:
                name, value = f"{name}.data", getattr(value, "data", None)
            values[name] = value
    return dict([pair for pair in values.items() if described(pair[1])][:MOST_OPERANDS])


def described(value: Any) -> str:
    kind = type(value)
    if kind is np.matrix:
        return f"an `np.matrix` of shape {value.shape}"
    if issubclass(kind, np.ndarray):
        kinds = {"b": "a boolean", "i": "an integer", "O": "an object"}
        return f"{kinds.get(value.dtype.kind, 'an')} array of shape {value.shape}"
    if issubclass(kind, SPARSE):
        return f"a sparse matrix of shape {value.shape}"
    if kind in (list, tuple, dict, set):
        return f"a {kind.__name__} of length {len(value)}"
    if issubclass(kind, float | np.floating):
        return f"the float {float(value):.6}"
    if issubclass(kind, int | np.integer) and abs(int(value)) < 10**9:
        return str(value)
    return "None" if value is None else ""
