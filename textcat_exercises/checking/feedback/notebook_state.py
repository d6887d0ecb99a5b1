"""Failures that come from the state of the notebook, or from unfinished code."""

import ast
import builtins
from typing import Any

import numpy as np
from scipy import sparse

from ..code.copying import is_students_function
from ..code.program import Place, Program, Unit, descend, parsed
from ..exercise import Exercise
from ..guards import TooSlow
from ..trials import Trial, was_stopped
from ..values import cut
from .diagnosis import Diagnosis, Failure

# What the first cell of a lesson imports.
SET_UP = ("np", "sparse", "reference", "use", "plt")
WORK = (ast.Call, ast.BinOp, ast.Subscript, ast.For, ast.While, ast.Compare)
# For a fault that lies outside the answer's code, and has nothing to do with the input.
OUTSIDE: dict[str, Any] = {"is_final": True, "blames_the_input": False}


def is_stub(exercise: Exercise, program: Program, trials: list[Trial]) -> bool:
    if not all(trial.seen.error is NotImplementedError for trial in trials):
        return False
    return not _unwritten_helper(exercise, trials[0]) and not any(map(_has_work, program.units))


def _has_work(unit: Unit) -> bool:
    if unit.function.__name__ == "__init__":
        return False
    raising = (node for node in unit.nodes if isinstance(node, ast.Raise))
    excluded = {part for node in raising for part in descend(node)}
    return any(isinstance(node, WORK) and node not in excluded for node in unit.nodes)


def _unwritten_helper(exercise: Exercise, trial: Trial) -> str:
    """The function that raised NotImplementedError, where the answer only called it."""
    seen = trial.seen
    is_deeper = seen.crash.count("\nin ") > 0 and seen.raised_in != exercise.name
    return seen.raised_in if seen.error is NotImplementedError and is_deeper else ""


def endless_loop(failure: Failure) -> Diagnosis | None:
    stopped = next(filter(was_stopped, failure.failed), None)
    if not stopped:
        return None
    advice = "It was stopped, since it went on and on with a tiny input. Does a loop never end?"
    return Diagnosis("endless loop", advice, stopped, _loop_around(failure.program, stopped))


def _loop_around(program: Program, trial: Trial) -> Place | None:
    """The clock stops an answer on any line of its loop."""
    if (place := trial.seen.place) is None:
        return None
    loops = [
        (isinstance(node, ast.While), -node.lineno, unit.place(node))
        for unit, node in program.nodes(ast.While, ast.For)
        if unit.source == place.source and node.lineno <= place.line <= node.end_lineno
    ]
    return max(loops)[2] if loops else place


def unfinished(failure: Failure) -> Diagnosis | None:
    exercise, program, trial = failure.exercise, failure.program, failure.trial
    if trial.seen.error is not NotImplementedError:
        return None
    place = trial.seen.place
    raisers = [
        unit
        for unit, node in program.nodes(ast.Raise)
        if place and unit.source == place.source and node.lineno == place.line
    ]
    if raisers and _has_work(raisers[0]):
        advice = (
            "The stub's `raise NotImplementedError()` is still there, and stops your code before "
            "it can return. Delete that line."
        )
        return Diagnosis("stub's raise left in", advice, trial, is_seen_at_place=True)
    if helper := _unwritten_helper(exercise, trial):
        advice = f"It calls `{helper}`, which is not written yet. Write that first."
        return Diagnosis("unwritten helper", advice, trial, **OUTSIDE)
    name = raisers[0].function.__name__ if raisers else exercise.name
    advice = f"`{name}` is not written yet: it still raises NotImplementedError."
    return Diagnosis("unfinished", advice, trial, **OUTSIDE)


def exit_called(failure: Failure) -> Diagnosis | None:
    if failure.trial.seen.error is not SystemExit:
        return None
    advice = "It calls `exit()`, which would end the whole notebook. To leave a function, `return`."
    return Diagnosis("exit called", advice, failure.trial, is_seen_at_place=True)


def cells_above_not_run(failure: Failure) -> Diagnosis | None:
    name = failure.trial.seen.undefined
    if name not in (*SET_UP, *failure.exercise.earlier):
        return None
    advice = (
        f"`{name}` is not defined. A restarted kernel has forgotten everything: run the cells "
        "above, then this one."
    )
    return Diagnosis("cells above not run", advice, failure.trial, **OUTSIDE)


def helper_overwritten(failure: Failure) -> Diagnosis | None:
    """A helper or a constant whose name another cell has since taken."""
    program, trial = failure.program, failure.trial
    if trial.seen.error is TooSlow:
        return None
    for unit, node in program.nodes(ast.Name):
        name = node.id
        if name not in program.globals or name in unit.function.__code__.co_varnames:
            continue
        value, own = program.globals[name], _definition(name, unit.source)
        is_called = getattr(unit.parents[node], "func", None) is node
        if is_called and not callable(value):
            now = f"a `{cut(type(value).__name__, 60)}`, which cannot be called"
        elif isinstance(own, ast.FunctionDef) and _is_from_elsewhere(value, unit, own):
            now = "another cell's function"
        elif isinstance(own, ast.Constant) and not _is_equal(value, own.value):
            now = f"not the {cut(repr(own.value), 60)} that your cell sets"
        else:
            continue
        remedy = (
            f"Rename that variable, and run `del {name}`."
            if name in vars(builtins) and own is None
            else "Give yours a name of its own, and run your cell again."
        )
        advice = (
            f"Your code uses `{name}`, but a cell that ran later has overwritten that name. It is "
            f"now {now}. {remedy}"
        )
        return Diagnosis("helper overwritten", advice, trial, unit.place(node), **OUTSIDE)
    return None


def _definition(name: str, source: str) -> Any:
    """The function or the value that this cell gives the name, if it sets it just once."""
    tree = parsed(source)
    stores = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    found = [
        node if isinstance(node, ast.FunctionDef) else node.value
        for node in tree.body
        if (isinstance(node, ast.FunctionDef) and node.name == name and not node.decorator_list)
        or (isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name)
    ]
    is_only = len(found) == 1 and sum(node.id == name for node in stores) <= 1
    return found[0] if is_only else None


def _is_from_elsewhere(value: Any, unit: Unit, own: ast.FunctionDef) -> bool:
    if not is_students_function(value):
        return callable(value) and type(value) is type(_is_equal)
    defined_at = value.__code__.co_filename, value.__code__.co_firstlineno
    return defined_at != (unit.function.__code__.co_filename, own.lineno)


def _is_equal(value: Any, constant: Any) -> bool:
    return type(value) is type(constant) and value == constant


def notebook_variable_used(failure: Failure) -> Diagnosis | None:
    """Data that the code reads from the notebook: an array, or a number in place of a parameter."""
    program = failure.program
    for unit, node in program.nodes(ast.Name):
        code = unit.function.__code__
        if node.id not in program.globals or node.id in (*code.co_varnames, *code.co_cellvars):
            continue
        # A constant that the student set beside the function is no stray data.
        if node.id.isupper() and isinstance(_definition(node.id, unit.source), ast.Constant):
            continue
        kind = type(program.globals[node.id])
        read = {other.id for other in unit.nodes if isinstance(other, ast.Name)}
        ignores_one = not set(code.co_varnames[: code.co_argcount]) <= {*read, "self"}
        is_data = issubclass(kind, np.ndarray | sparse.spmatrix | sparse.sparray)
        if is_data or (ignores_one and issubclass(kind, int | float | list)):
            advice = (
                f"Your function reads the notebook's variable `{cut(node.id, 60)}`. The check "
                "passes in other data, so take everything from the function's parameters."
            )
            return Diagnosis("notebook variable used", advice, failure.trial, unit.place(node))
    return None
