"""Every rule for an answer's points. `points` applies them in order."""

import contextlib
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from .edits.search import Fix
from .exercise import Exercise, Mistake
from .parts import right_parts
from .trials import Trial

HALF, THIRD = 1 / 2, 1 / 3


class Nearness(Enum):
    """How near to right an answer is known to be, without the search for an edit."""

    UNKNOWN = auto()
    KNOWN_SYMPTOM = auto()
    """It computes results, which show the symptom of a known mistake."""
    KNOWN_WAY = auto()
    """Its results are a known mistake's, or the right ones changed in one known way."""
    ONE_CHANGE = auto()
    """It passes with one change that the check made, such as dense input for sparse."""


class Findings(NamedTuple):
    """All that the points of a faulty answer depend on."""

    trials: list[Trial]
    nearness: Nearness = Nearness.UNKNOWN
    mistake: Mistake | None = None
    steps_share: float = 0.0
    """The share of the values on the way to the result that the code computes."""
    fix: Fix | None = None
    """What the search for an edit found."""
    cause: str = ""
    """The earlier exercise whose bug is this answer's only fault."""

    @property
    def banned_call(self) -> str:
        return next((trial.seen.banned for trial in self.trials if trial.seen.banned), "")

    @property
    def makes_central_mistake(self) -> bool:
        """Code that only loses a result on the way has the idea, however its result looks."""
        is_central = bool(self.mistake and self.mistake.central)
        return is_central and not (self.fix and self.fix.recovers_a_result)


def points(exercise: Exercise, findings: Findings) -> float:
    # A call that does the exercise for the student earns nothing.
    if findings.banned_call:
        return 0.0
    # One bug costs once, in the earlier exercise.
    if findings.cause:
        return exercise.points
    # Each kind of input carries an equal share.
    by_kind = shares_by_kind(exercise, findings.trials)
    share = max([sum(by_kind.values()) / len(by_kind), *_floors(exercise, findings)])
    # The values on the way add their share of half, up to half in all.
    share = max(share, min(HALF, share + HALF * findings.steps_share))
    # The mistake that the lesson is about earns at most half.
    if findings.makes_central_mistake:
        share = min(share, HALF)
    # Rounding must not take half the points below half.
    rounded = rounded_down(exercise.points * share)
    return max(rounded, exercise.points * HALF) if share >= HALF else rounded


def _floors(exercise: Exercise, findings: Findings) -> Iterator[float]:
    """The fewer faults are left, the higher the floor, so that mending one costs nothing."""
    fix, trials = findings.fix, findings.trials
    # Each small change that is needed costs a third.
    is_one_edit = bool(fix and fix.is_complete and len(fix.edits) == 1)
    if is_one_edit or findings.nearness is Nearness.ONE_CHANGE:
        yield 2 * THIRD
    # A result that is wrong in a known way counts as two.
    if fix or findings.nearness in (Nearness.KNOWN_WAY, Nearness.KNOWN_SYMPTOM):
        yield THIRD
    # A part of a tuple earns its share.
    if 0 < len(parts := right_parts(exercise, trials)) < len(trials[0].expected):
        yield len(parts) / len(trials[0].expected)


def shares_by_kind(exercise: Exercise, trials: list[Trial]) -> dict[str, float]:
    """A kind earns the share of the result's parts that is right on all its inputs.

    Changing an argument costs one more share.
    """
    by_kind: dict[str, list[Trial]] = {}
    for trial in trials:
        by_kind.setdefault(trial.case.kind, []).append(trial)
    parts = range(len(exercise.parts) or 1)
    found = {
        kind: sum(all(_has_part(exercise, t, part) for t in group) for part in parts) / len(parts)
        for kind, group in by_kind.items()
    }
    if any(trial.seen.changed for trial in trials):
        found["arguments left alone"] = 0.0
    return found


def _has_part(exercise: Exercise, trial: Trial, part: int) -> bool:
    if trial.passed or not exercise.parts or not isinstance(trial.actual, tuple):
        return trial.passed
    is_only_partly_right = not exercise.close(trial.actual, trial.expected)
    return is_only_partly_right and exercise.close(trial.actual[part], trial.expected[part])


def trials_that_count(at_home: list[Trial], unseen: list[Trial]) -> list[Trial]:
    """At grading, a wrong answer is judged on the notebook's inputs, so that luck plays no part.

    Not so if it passes all of those, or is fitted to them.
    """
    passes_at_home = all(trial.is_faultless for trial in at_home)
    return unseen if passes_at_home or is_fitted(at_home, unseen) else at_home


def is_fitted(at_home: list[Trial], unseen: list[Trial]) -> bool:
    """Whether the kinds that pass on the notebook's inputs mostly fail on new ones."""
    failing = {trial.case.kind for trial in at_home if not trial.is_faultless}
    others = [trial.is_faultless for trial in unseen if trial.case.kind not in failing]
    return len(others) > 2 and 2 * sum(others) < len(others)


def for_confirmed(maximum: float, confirmed: int, wanted: int) -> float:
    """For an exercise with a judge of its own: an equal share for each finding that holds."""
    return maximum if confirmed == wanted else rounded_down(maximum * confirmed / wanted)


def for_plain_test(maximum: float, last_value: Any) -> float | None:
    """nbgrader's rule, for a test cell that calls no `check` and raises nothing.

    A last value from 0 to the maximum is the credit, and a larger one makes the test void. Anything
    else means all the points.
    """
    with contextlib.suppress(TypeError, ValueError):
        if (credit := float(last_value)) >= 0:
            return credit if credit <= maximum else None
    return maximum


def rounded_down(exact: float) -> float:
    """To hundredths. Rounding down keeps a wrong answer below full points."""
    return int(100 * exact + 1e-9) / 100
