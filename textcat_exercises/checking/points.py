"""Every rule for an answer's points. `points` applies them in order."""

import contextlib
from typing import Any, NamedTuple

from .edits.search import Fix
from .exercise import Exercise, Mistake
from .trials import Trial

HALF = 0.5


class Findings(NamedTuple):
    """All that the points of a faulty answer depend on."""

    trials: list[Trial]
    on_dense: list[Trial] | None = None
    """The same trials with dense arrays, for an answer that works only on those."""
    mistake: Mistake | None = None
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
    by_kind = shares(exercise, findings)
    share = sum(by_kind.values()) / len(by_kind)
    # A slip that one small edit mends earns at least half.
    if findings.fix and findings.fix.is_complete and len(findings.fix.edits) == 1:
        share = max(share, HALF)
    # The mistake that the lesson is about earns at most half.
    if findings.makes_central_mistake:
        share = min(share, HALF)
    # Rounding must not take half the points below half.
    rounded = rounded_down(exercise.points * share)
    return max(rounded, exercise.points * HALF) if share >= HALF else rounded


def shares(exercise: Exercise, findings: Findings) -> dict[str, float]:
    """What each kind of input earns, from 0 to 1. Failing on sparse input costs one more share."""
    found = shares_by_kind(exercise, findings.trials)
    if findings.on_dense:
        found |= shares_by_kind(exercise, findings.on_dense) | {"sparse input": 0.0}
    return found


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


def right_parts(exercise: Exercise, trials: list[Trial]) -> list[str]:
    parts = enumerate(exercise.parts)
    return [name for part, name in parts if all(_has_part(exercise, t, part) for t in trials)]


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
