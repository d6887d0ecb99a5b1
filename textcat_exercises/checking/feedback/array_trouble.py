"""NumPy's quiet surprises, seen in the values that the student's code handles."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..code.instrumenting import Changes
from ..code.meter import SPARSE
from ..code.program import Place, Unit
from ..code.watched_run import watched
from ..trials import Trial
from ..values import cut
from .diagnosis import Diagnosis, Failure, smallest

INPUTS_WATCHED = 4
MOST_VALUES_KEPT, LARGEST_VALUE = 200, 2000

Values = Callable[[ast.AST], list[Any]]
"""What an expression held, each time that it ran."""


class Trouble(NamedTuple):
    name: str
    sentence: str
    place: Place
    other: Place | None = None


def array_trouble(failure: Failure, changes: Changes | None) -> Diagnosis | None:
    """`changes` mend the answer. A surprise that is still there with them did no harm."""
    small = [trial for trial in failure.failed if not trial.case.patience and not trial.is_skipped]
    largest = sorted(small, key=lambda trial: -trial.size)[:INPUTS_WATCHED]
    found = [_troubles(failure, trial) for trial in largest]
    for trouble in found[0] if found else ():
        is_harmless = changes and trouble in _troubles(failure, largest[0], changes)
        if all(trouble in others for others in found) and not is_harmless:
            return _diagnosis(failure, trouble, smallest(largest))
    return None


def _diagnosis(failure: Failure, trouble: Trouble, trial: Trial) -> Diagnosis:
    def words_for(trial: Trial) -> str:
        return trouble.sentence if trouble in _troubles(failure, trial) else ""

    others = (trouble.other,) if trouble.other else ()
    return Diagnosis(
        trouble.name,
        "",
        trial,
        trouble.place,
        words_for=words_for,
        other_places=others,
        is_seen_at_place=True,
    )


def _troubles(failure: Failure, trial: Trial, changes: Changes | None = None) -> list[Trouble]:
    held: dict[int, list[Any]] = defaultdict(list)

    def record(value: Any, node: int) -> Any:
        kind = type(value)
        is_array = issubclass(kind, (np.ndarray, *SPARSE))
        if len(held[node]) < MOST_VALUES_KEPT:
            if is_array and value.size <= LARGEST_VALUE:
                held[node].append(value.copy())
            elif issubclass(kind, float | np.floating):
                held[node].append(np.array(value))
        return value

    labels = [a for a in trial.arguments if isinstance(a, np.ndarray) and a.dtype.kind in "iu"]
    looks = (
        _fractions_lost,
        partial(_integers_as_mask, labels),
        _integers_inverted,
        _boolean_product,
    )
    watched(failure.exercise, failure.program, trial.arguments, record, trial.seed, changes)
    return [
        trouble
        for unit in failure.program.editable
        for node in unit.nodes
        for look in looks
        for trouble in look(unit, node, lambda part: held[id(part)])
    ]


def _quoted(node: ast.AST) -> str:
    return f"`{cut(ast.unparse(node), 60)}`"


def _are_of(kinds: str, values: list[Any]) -> bool:
    return bool(values) and all(value.dtype.kind in kinds for value in values)


def _fractions_lost(unit: Unit, node: Any, values: Values) -> Iterator[Trouble]:
    if not isinstance(node, ast.Assign | ast.AugAssign):
        return
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if not isinstance(target, ast.Subscript) or not _are_of("iu", values(target.value)):
        return
    stored = (v for v in values(node.value) if isinstance(v, np.ndarray) and v.dtype.kind == "f")
    if any(np.any(np.abs(value - value.round()) > 1e-9) for value in stored):
        sentence = (
            f"{_quoted(target.value)} is an array of integers, so line {node.lineno} cuts the "
            "fractions off what it stores there. An array keeps the type that it was made with."
        )
        made = _only_assignment(unit, target.value)
        yield Trouble("fractions lost", sentence, unit.place(made or node), unit.place(node))


def _only_assignment(unit: Unit, array: Any) -> ast.Name | None:
    while isinstance(array, ast.Subscript | ast.Attribute):
        array = array.value
    stores = [
        node
        for node in unit.nodes
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and node.id == getattr(array, "id", "")
    ]
    return stores[0] if len(stores) == 1 else None


def _integers_as_mask(
    labels: list[Any], unit: Unit, node: Any, values: Values
) -> Iterator[Trouble]:
    if not isinstance(node, ast.Subscript):
        return
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    for axis, part in enumerate(parts):
        indices, arrays = values(part), values(node.value)
        if _are_of("iu", indices) and len(indices) == len(arrays):
            pairs = zip(indices, arrays, strict=True)
            if all(_is_a_mask(index, array.shape[axis:], labels) for index, array in pairs):
                sentence = (
                    f"{_quoted(part)} holds the integers 0 and 1, so as an index on line "
                    f"{node.lineno} it picks places 0 and 1, over and over. Only an array of True "
                    "and False selects."
                )
                yield Trouble("integers as a mask", sentence, unit.place(node))


def _is_a_mask(index: Any, shape: tuple[int, ...], labels: list[Any]) -> bool:
    """Whether it is labels of the input, or their opposite. An `argsort` can be 0 and 1 too."""
    if not isinstance(index, np.ndarray) or not index.ndim or index.shape != shape[: index.ndim]:
        return False
    given = (one for array in labels for one in (array, *(array.T if array.ndim > 1 else ())))
    is_given = any(np.array_equal(one, side) for one in given for side in (index, 1 - index))
    return is_given and len(index) > 2 and bool(np.isin(index, (0, 1)).all())


def _integers_inverted(unit: Unit, node: Any, values: Values) -> Iterator[Trouble]:
    if not isinstance(node, ast.UnaryOp) or not isinstance(node.op, ast.Invert):
        return
    # `a & ~b` is right for the integers 0 and 1 too.
    is_masked = isinstance(getattr(unit.parents[node], "op", None), ast.BitAnd)
    if _are_of("i", values(node.operand)) and not is_masked:
        sentence = (
            f"{_quoted(node.operand)} holds integers, which `~` on line {node.lineno} turns from 0 "
            "and 1 into −1 and −2. It means “not” only for True and False."
        )
        yield Trouble("~ on integers", sentence, unit.place(node))


def _boolean_product(unit: Unit, node: Any, values: Values) -> Iterator[Trouble]:
    is_product = isinstance(getattr(node, "op", None), ast.MatMult) or (
        isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "dot"
    )
    if is_product and _are_of("b", values(node)):
        sentence = (
            f"Both sides of {_quoted(node)} on line {node.lineno} hold True and False, so the "
            "product does too. It cannot count beyond 1."
        )
        yield Trouble("boolean product", sentence, unit.place(node))
