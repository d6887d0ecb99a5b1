"""check, hint and use."""

import os
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from .. import catalogue
from ..display.panels import Markdown
from .corpus_probe import objection
from .exercise import Exercise
from .first_look import first_look
from .for_experiments import fit_for_use
from .guards import quiet
from .judging import judge, status, unattempted
from .result import Result
from .trials import HOME_SEED, draw, other_readings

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
            for trials in filter(None, (draw(built_in[name], one) for one in (seed, HOME_SEED))):
                # A lesson may remember what its other conventions give.
                list(other_readings(built_in[name], trials))


def check(name: str, answer: Any = MISSING, *, points: float | None = None) -> Result:
    """Compare an answer with the reference. Without `answer`, look `name` up in the notebook.

    `points` replaces the exercise's usual maximum.
    """
    exercise = _find(name) if points is None else replace(_find(name), points=points)
    if answer is exercise.reference:
        exercise = replace(exercise, banned=())
    answer = _look_up(name) if answer is MISSING else answer
    if answer is MISSING:
        advice = (
            f"`{name}` is not defined. Run the cell with your answer, then this one. After a "
            "restart, every cell above must be run again."
        )
        return replace(unattempted(exercise), advice=advice)
    with first_look() as at_once:
        shows_at_once = at_once if _seed() == HOME_SEED else None
        result = _while_checking(
            judge, exercise, answer, _seed(), state.before_search, shows_at_once
        )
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
    if answer is MISSING:
        reason = "is not defined: its cell has not been run"
    elif (verdict := _while_checking(status, exercise, answer, _seed())) == "right":
        reason = _objection(exercise, answer) if state.grading_seed is None else ""
    else:
        reason = (
            "is not written yet" if verdict == "not attempted" else "does not pass its check yet"
        )
    if reason:
        print(f"Using the reference {name}, since yours {reason}.")
        return exercise.reference
    return _while_checking(fit_for_use, exercise, answer, state.grading_seed or HOME_SEED)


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
    except KeyboardInterrupt as interrupt:
        # Without the pages of our own frames.
        raise interrupt.with_traceback(None) from None
    finally:
        state.is_checking = was_checking
