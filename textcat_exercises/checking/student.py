"""check, hint and use."""

import copy
import functools
import os
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .. import catalogue
from ..display.panels import Markdown
from .corpus_probe import objection
from .exercise import Exercise
from .guards import quiet
from .judging import judge, status, unattempted
from .result import Result
from .trials import HOME_SEED, draw
from .values import conform

MISSING: Any = object()
_UNSEEN_SEED = secrets.randbits(64)


@dataclass
class State:
    grading_seed: int | None = None
    """Set by the grader, in the kernel that it starts."""
    before_search: Callable[[Result], bool] | None = None
    """Given the provisional result before any search for an edit; False makes that result final."""
    is_checking: bool = False


state = State()
_hints_given: Counter[str] = Counter()


def prepare_for_grading(names: Iterable[str], seed: int) -> None:
    """Set the seed and draw these exercises' cases, once for all processes forked from this one."""
    state.grading_seed = seed
    with quiet():
        built_in = catalogue.built_in().exercises
        for name in built_in.keys() & set(names):
            draw(built_in[name], seed)
            draw(built_in[name], HOME_SEED)


def check(name: str, answer: Any = MISSING, *, points: float | None = None) -> Result:
    """Compare an answer with the reference. Without `answer`, look `name` up in the notebook.

    `points` replaces the exercise's usual maximum.
    """
    exercise = _find(name) if points is None else replace(_find(name), points=points)
    if answer is exercise.reference:
        exercise = replace(exercise, banned=())
    answer = _look_up(name) if answer is MISSING else answer
    if answer is MISSING:
        return unattempted(exercise)
    result = _while_checking(judge, exercise, answer, _seed(), state.before_search)
    if result.status == "right" and not result.cause and state.grading_seed is None:
        reason = _objection(exercise, answer)
        if reason:
            note = f"It {reason}, so the experiments will use the reference. That costs no points."
            return replace(result, advice=f"{result.advice} {note}".strip())
    return result


def use(name: str) -> Callable[..., Any]:
    """The notebook's answer, if it is right and fit for a real corpus; else the reference."""
    exercise, answer = _find(name), _look_up(name)
    # An answer that calls `use` would otherwise start a check on each of its calls.
    caller = sys._getframe(1).f_code.co_qualname.partition(".")[0]
    if state.is_checking or caller in catalogue.in_folder().exercises:
        return exercise.reference
    verdict = (
        "not attempted" if answer is MISSING else _while_checking(status, exercise, answer, _seed())
    )
    if verdict == "right":
        reason = _objection(exercise, answer) if state.grading_seed is None else ""
    else:
        reason = (
            "is not written yet" if verdict == "not attempted" else "does not pass its check yet"
        )
    if reason:
        print(f"Using the reference {name}, since yours {reason}.")
        return exercise.reference
    return _with_standard_result(exercise, answer)


class Hint(Markdown):
    def _repr_markdown_(self) -> str:
        return f"> {self}"


def hint(name: str) -> Hint:
    """The next hint, from a nudge to a plan. After the last, they start again."""
    hints = _find(name).hints
    if not hints:
        return Hint(f"There are no hints for {name}.")
    place = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    more = " Run this again for the next one." if place + 1 < len(hints) else ""
    return Hint(f"Hint {place + 1} of {len(hints)}: {hints[place]}{more}")


def _find(name: str) -> Exercise:
    return catalogue.in_folder().find("EXERCISES", name)


def _look_up(name: str) -> Any:
    caller = sys._getframe(2)
    return caller.f_locals.get(name, caller.f_globals.get(name, MISSING))


def _seed() -> int:
    if state.grading_seed is not None:
        return state.grading_seed
    # Even under an nbgrader that lacks our configuration, grading must use unseen inputs.
    return _UNSEEN_SEED if os.environ.get("NBGRADER_EXECUTION") == "autograde" else HOME_SEED


def _objection(exercise: Exercise, answer: Any) -> str:
    return _while_checking(objection, exercise, answer)


def _while_checking(function: Callable[..., Any], *arguments: Any) -> Any:
    was_checking, state.is_checking = state.is_checking, True
    try:
        return function(*arguments)
    finally:
        state.is_checking = was_checking


def _with_standard_result(exercise: Exercise, answer: Any) -> Callable[..., Any]:
    """The answer itself or, if it returns a list or an np.matrix, a wrapper that returns arrays."""
    if isinstance(answer, type) or exercise.judge:
        return answer
    trial = draw(exercise, state.grading_seed or HOME_SEED)[0]
    with quiet():
        if _is_standard(_while_checking(answer, *copy.deepcopy(trial.arguments)), trial.expected):
            return answer

    @functools.wraps(answer)
    def standardized(*arguments: Any, **named: Any) -> Any:
        return conform(answer(*arguments, **named), trial.expected)

    return standardized


def _is_standard(value: Any, template: Any) -> bool:
    if isinstance(template, tuple):
        return isinstance(value, tuple) and all(map(_is_standard, value, template))
    if isinstance(template, dict):
        return isinstance(value, dict) and all(map(np.isscalar, value.values()))
    if isinstance(template, np.ndarray):
        return type(value) is np.ndarray and value.dtype.kind == template.dtype.kind
    return type(value) is type(template) if sparse.issparse(template) else np.isscalar(value)
