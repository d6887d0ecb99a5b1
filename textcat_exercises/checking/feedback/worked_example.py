"""The way from an input to its result, and which values on it the student's code computes."""

import ast
import math
import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ..code.flow import joined
from ..code.meter import SPARSE
from ..code.program import Place, Program, Unit
from ..code.watched_run import watched
from ..exercise import ByConvention, Exercise
from ..running import fresh
from ..trials import Trial, ordinary
from ..values import flat, show

# Small counts turn up by chance on one tiny input, so the values are looked for on several.
INPUTS_COMPARED = 3
LARGEST_VALUE, MOST_VALUES_KEPT = 2000, 5000


class Progress(NamedTuple):
    met: dict[str, set[int]]
    """For each step, the ids of the expressions that held its values on every input compared."""

    @property
    def share(self) -> float:
        """Of the whole way, whose last step is the result."""
        return sum(map(bool, self.met.values())) / (len(self.met) + 1)


class Working(NamedTuple):
    steps: dict[str, str]
    sentence: str
    place: Place | None = None


def progress(exercise: Exercise, program: Program, trials: list[Trial]) -> Progress:
    """On the largest ordinary inputs, and on one of another kind, in case a step is constant."""
    met: dict[str, set[int]] = {}
    compared = sorted(ordinary(trials), key=lambda trial: -trial.size)[:INPUTS_COMPARED]
    compared += [t for t in trials if t.case.kind != trials[0].case.kind and not t.case.patience][
        :1
    ]
    for trial in compared if exercise.steps and program.units else ():
        held = _held(exercise, program, trial)
        for name, value in _steps(exercise, trial).items():
            holders = _holders(value, held, trial)
            met[name] = met.get(name, holders) & holders
    return Progress(met)


def working(exercise: Exercise, program: Program, trial: Trial, so_far: Progress) -> Working:
    """The steps for this input. One is ticked only if the code computes it here too."""
    if not exercise.steps or trial.case.patience:
        return Working({}, "")
    steps, held = _steps(exercise, trial), _held(exercise, program, trial)
    holders = {name: _holders(value, held, trial) for name, value in steps.items()}
    right = [name for name in steps if holders[name] & so_far.met.get(name, set())]
    convention = trial.convention or exercise.convention
    shown = {
        f"✓ {name}" if name in right else name: show(_readings(value, convention)[0])
        for name, value in steps.items()
    }
    ticked = [f"“{name}”" for name in right]
    sentence = f"Your code computes {joined(ticked)}, ticked below." if right else ""
    left = [name for name in steps if not so_far.met.get(name)]
    # A letter may be chosen by chance, such as `B` for a binary matrix, unless another is.
    has_letters = any(len(name) == 1 and _variable_for(name, program) for name in right)
    for name in (name for name in left if len(name) > 1 or has_letters):
        found = _variable_for(name, program)
        node = id(_value_of(*found)) if found else 0
        # A variable with another number of entries is meant to hold something else.
        entries = sum(value.size for value in held.get(node, ()))
        if (
            found
            and node not in holders[name]
            and entries == flat(_readings(steps[name])[0]).size > 0
        ):
            unit, variable = found
            sentence += (
                f" Your `{variable.id}` on line {variable.lineno} differs from “{name}” as worked "
                "out below."
            )
            return Working(shown, sentence.strip(), unit.place(variable))
    if right and left and left[0] == next(name for name in steps if name not in right):
        sentence += f" The first step without a tick is “{left[0]}”."
    return Working(shown, sentence)


def _steps(exercise: Exercise, trial: Trial) -> dict[str, Any]:
    return dict(exercise.steps(*fresh(trial.arguments))) if exercise.steps else {}


def _readings(value: Any, convention: str = "") -> list[Any]:
    if not isinstance(value, ByConvention):
        return [value]
    return [value[convention]] if convention in value else list(value.values())


def _variable_for(step: str, program: Program) -> tuple[Unit, ast.Name] | None:
    """The variable that bears the step's name, as `margin` does for "the margins"."""
    name = re.sub(r"^the |s$", "", step.lower())
    places = [
        (unit, node)
        for unit, node in program.nodes(ast.Name)
        if isinstance(node.ctx, ast.Store) and node.id.lower() in (name, f"{name}s")
    ]
    return places[0] if len(places) == 1 else None


def _value_of(unit: Unit, variable: ast.Name) -> ast.AST | None:
    parent = unit.parents[variable]
    return parent.value if isinstance(parent, ast.Assign) else None


def _held(exercise: Exercise, program: Program, trial: Trial) -> dict[int, list[Any]]:
    """For each expression of the code, the numbers that it held each time."""
    found: dict[int, list[Any]] = defaultdict(list)

    def collect(value: Any, node: int) -> Any:
        kind = type(value)
        is_array = issubclass(kind, (np.ndarray, *SPARSE))
        if len(found[node]) > MOST_VALUES_KEPT:
            return value
        is_small = is_array and math.prod(value.shape) <= LARGEST_VALUE
        if is_small or issubclass(kind, int | float | np.number):
            found[node].append(flat(value))
        elif issubclass(kind, tuple | list | dict) and len(value) <= LARGEST_VALUE:
            items = value.values() if issubclass(kind, dict) else value
            numbers = [item for item in items if issubclass(type(item), int | float | np.number)]
            found[node].append(flat(numbers))
        return value

    watched(exercise, program, trial.arguments, collect, trial.seed)
    return {node: values for node, values in found.items() if values}


def _holders(step: Any, held: dict[int, list[Any]], trial: Trial) -> set[int]:
    given = flat(trial.arguments)
    numbers = {node: np.unique(np.concatenate(values)) for node, values in held.items()}
    readings = [np.unique(one[np.isfinite(one)]) for one in map(flat, _readings(step))]
    return {
        node
        for wanted in readings
        # Whole numbers pass through any counter, and the input's are there anyway.
        for is_plain in [((wanted % 1 == 0) | np.isin(wanted, given)).all()]
        for node, own in numbers.items()
        if wanted.any()
        and _are_among(wanted[wanted != 0], own)
        and (not is_plain or _are_among(own[np.isfinite(own) & (own != 0)], wanted))
    }


def _are_among(wanted: Any, ascending: Any) -> bool:
    room = 1e-5 * np.abs(wanted) + 1e-7
    below, above = (np.searchsorted(ascending, wanted + side * room) for side in (-1, 1))
    return bool((above > below).all())
