"""The way from an input to its result, and the first step on it that the student's code lacks."""

import ast
import math
from collections import defaultdict
from typing import Any

import numpy as np

from ..code.flow import Flow, listed
from ..code.meter import SPARSE
from ..code.program import Place, Program, Unit
from ..code.watched_run import watched
from ..exercise import ByConvention, Exercise
from ..running import fresh
from ..trials import Trial
from ..values import flat, show

# Small counts turn up by chance on one tiny input, so the values are looked for on several.
INPUTS_COMPARED = 4
LARGEST_VALUE = 2000


def worked(exercise: Exercise, trial: Trial) -> dict[str, str]:
    if not exercise.steps or trial.case.patience:
        return {}
    steps = exercise.steps(*fresh(trial.arguments)).items()
    convention = trial.convention or exercise.convention
    return {name: show(_readings(value, convention)[0]) for name, value in steps}


def _readings(value: Any, convention: str = "") -> list[Any]:
    if not isinstance(value, ByConvention):
        return [value]
    return [value[convention]] if convention in value else list(value.values())


def first_missing(
    exercise: Exercise, program: Program, failed: list[Trial]
) -> tuple[str, Place | None]:
    """A sentence on how far the code follows the steps, and the line of the first that it lacks.

    There are other ways to a right result, so a step counts as missing only if no later one is met.
    """
    usable = [t for t in failed if not t.case.patience and not t.seen.error]
    if not exercise.steps or not program.units or not usable:
        return "", None
    met: dict[str, bool] = {}
    for trial in sorted(usable, key=lambda trial: -trial.size)[:INPUTS_COMPARED]:
        computed = _numbers_by_node(exercise, program, trial)
        for name, value in exercise.steps(*fresh(trial.arguments)).items():
            given = flat(trial.arguments)
            is_met = any(_is_computed(flat(one), computed, given) for one in _readings(value))
            met[name] = met.get(name, True) and is_met
    names = list(met)
    reached = max((place + 1 for place, name in enumerate(names) if met[name]), default=0)
    if not names:
        return "", None
    # A variable that bears a step's name is meant to be that step, if another such is. Otherwise
    # it may hold shares for counts, or be a chance letter, such as `B` for a binary matrix.
    variables = {name: found for name in names if (found := _assignment(program, name))}
    for name, (unit, variable) in variables.items():
        if not met[name] and any(met[other] for other in variables):
            return _differing(name, unit, variable)
    if all(met.values()):
        return f"Your code computes “{names[-1]}”, so look at what it does with that.", None
    if reached == len(names):
        return (
            f"Your code computes “{names[-1]}”, but “{min(names, key=met.__getitem__)}” does not "
            "turn up in it. Look there if you meant to compute that, and otherwise at the end."
        ), None
    if not reached:
        # Counts may be there as shares, or as cells of one table.
        return (
            "None of the values below turns up by itself in your code. Either it goes wrong at "
            f"“{names[0]}” already, or it takes another way."
        ), None
    return (
        f"Your code gets “{names[reached - 1]}” right. The first value below that does not turn up "
        f"in it is “{names[reached]}”. If you meant to compute that, look there."
    ), None


def _differing(name: str, unit: Unit, variable: ast.Name) -> tuple[str, Place]:
    """The fault is on the line that sets the variable, or on one that leads to it."""
    sentence = f"Your “{name}” differs from the one worked out below."
    if sources := Flow(unit).sources(variable.lineno):
        sentence += (
            f" If line {variable.lineno} is as you meant it, look at where its variables get "
            f"their values ({listed(sources)})."
        )
    return sentence, unit.place(variable)


def _assignment(program: Program, step: str) -> tuple[Unit, ast.Name] | None:
    places = [
        (unit, node)
        for unit, node in program.nodes(ast.Name)
        if node.id.lower() == step.lower() and isinstance(node.ctx, ast.Store)
    ]
    return places[0] if len(places) == 1 else None


def _numbers_by_node(exercise: Exercise, program: Program, trial: Trial) -> list[Any]:
    """For each expression of the code, the distinct numbers that it ever held."""
    found = defaultdict(list)

    def collect(value: Any, node: int) -> Any:
        kind = type(value)
        is_array = issubclass(kind, (np.ndarray, *SPARSE))
        is_small = is_array and math.prod(value.shape) <= LARGEST_VALUE
        if is_small or issubclass(kind, int | float | np.number):
            found[node].append(flat(value))
        elif issubclass(kind, tuple | list) and len(value) <= LARGEST_VALUE:
            found[node].append(np.array([item for item in value if isinstance(item, float)]))
        return value

    watched(exercise, program, trial.arguments, collect)
    return [np.unique(np.concatenate(values)) for values in found.values()]


def _is_computed(wanted: Any, computed: list[Any], given: Any) -> bool:
    """Whole numbers pass through any counter, and the input's are there anyway.

    So those count only in an expression that never holds other numbers.
    """
    wanted = np.unique(wanted[np.isfinite(wanted)])
    if ((wanted % 1 == 0) | np.isin(wanted, given)).all():
        computed = [numbers for numbers in computed if np.isin(numbers, wanted).all()]
    numbers = np.unique(np.concatenate([np.zeros(1), *computed]))
    room = 1e-5 * np.abs(wanted) + 1e-7
    below, above = np.searchsorted(numbers, wanted - room), np.searchsorted(numbers, wanted + room)
    return bool((above > below).all())
