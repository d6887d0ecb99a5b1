"""Naming the known mistake behind failed trials."""

from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

import numpy as np

from ..exercise import Exercise, Function, Mistake
from ..running import Attempt, fresh
from ..trials import Trial, fresh_trials, is_right, ran_out, run, tried, unstructured, was_stopped
from ..values import conform, flat
from .diagnosis import Diagnosis, Failure, smallest

# Where results have few possible values, a wrong answer agrees with an example by chance on one
# input in two or three. On this many, and on no fewer than all that fail, it doesn't.
FEWEST_AGREEMENTS = 4
# Computed real numbers don't agree by chance.
FEWEST_EXACT_AGREEMENTS = 3
# Some tiny inputs are outside what the exercise promises, and an answer may fail on those too.
UNSTRUCTURED_FAILURES, MOST_MISSES = 9, 1 / 3

Evidence = dict[Mistake, list[Trial]]


def known_mistake(failure: Failure) -> Diagnosis | None:
    """The declared mistake that explains most failures, if it explains too many for chance."""
    exercise, answer = failure.exercise, failure.program.runnable()
    # A large case that took too long says nothing about the mistake.
    trials = [trial for trial in failure.trials if not ran_out(trial)]
    failed = [trial for trial in trials if not trial.passed]
    suspects = [
        m
        for m in exercise.mistakes
        if _by_example(exercise, m, trials, 1) or _by_symptom(m, answer, failed)
    ]
    if not suspects:
        return None
    more = [*trials, *run(exercise, answer, fresh_trials(exercise))]
    shown = {m: _by_example(exercise, m, more, FEWEST_AGREEMENTS) for m in suspects}
    shown = _likeliest(exercise, answer, {m: same for m, same in shown.items() if same})
    if not shown:
        # A symptom has more causes than a result has, so it is only the second choice.
        failed = [trial for trial in more if not trial.passed]
        shown = {m: failed for m in suspects if _by_symptom(m, answer, failed)}
    if not shown:
        return None
    best = max(shown, key=lambda mistake: len(shown[mistake]))
    visible = [trial for trial in shown[best] if any(trial is other for other in trials)]
    return Diagnosis(best.name, best.message, smallest(visible or shown[best]), mistake=best)


def shows(exercise: Exercise, mistake: Mistake, answer: Function, trial: Trial) -> bool:
    """Whether this one failure looks like the mistake."""
    return _has_symptom(mistake, answer, trial) or any(
        _agrees(exercise, _result(exercise, example, trial), trial) for example in mistake.examples
    )


def _by_example(
    exercise: Exercise, mistake: Mistake, trials: list[Trial], fewest: int
) -> list[Trial]:
    """The failures that show the mistake; none, if they are too few or others speak against it."""
    explained = (_explained(exercise, example, trials, fewest) for example in mistake.examples)
    return max(explained, key=len, default=[])


def _likeliest(exercise: Exercise, answer: Function, shown: Evidence) -> Evidence:
    """A case's inputs share a structure, on which two methods can always pick the same result.

    The inputs for working by hand have none, so there the two come apart.
    """
    exact = {m: same for m, same in shown.items() if _are_exact(same)}
    if exact or not shown:
        return exact
    like = next(iter(shown.values()))[0]
    others = (tried(exercise, answer, t) for t in unstructured(exercise, like))
    finished = takewhile(lambda trial: not was_stopped(trial), others)
    wrong = (trial for trial in finished if not trial.passed and trial.actual is not None)
    failed = list(islice(wrong, UNSTRUCTURED_FAILURES))
    misses = {m: sum(not shows(exercise, m, answer, trial) for trial in failed) for m in shown}
    fewest = min(misses.values())
    is_too_many = fewest > max(1, len(failed) * MOST_MISSES)
    return {} if is_too_many else {m: same for m, same in shown.items() if misses[m] == fewest}


def _are_exact(same: list[Trial]) -> bool:
    return sum(map(_is_computed, same)) >= FEWEST_EXACT_AGREEMENTS


def _by_symptom(mistake: Mistake, answer: Function, failed: list[Trial]) -> bool:
    return all(_has_symptom(mistake, answer, trial) for trial in failed)


def _has_symptom(mistake: Mistake, answer: Function, trial: Trial) -> bool:
    try:
        return bool(mistake.symptom and mistake.symptom(answer, trial))
    except (TypeError, ValueError, LookupError, AttributeError):
        # It was written with results of the right form in mind.
        return False


def _explained(
    exercise: Exercise, example: Function, trials: list[Trial], fewest: int
) -> list[Trial]:
    failed = [trial for trial in trials if not trial.passed]
    same, misses = [], 0
    for trial in failed:
        value = _result(exercise, example, trial)
        if _agrees(exercise, value, trial):
            same.append(trial)
        elif value is not None or not trial.seen.error:
            misses += 1
        if 2 * misses > len(failed) or (misses > 1 and not same):
            return []
    # With a second bug, the answer parts from the example on some special cases.
    is_only_large = all(trial.case.patience for trial in failed)
    if not _are_exact(same) and (misses or (len(same) < fewest and not is_only_large)):
        return []
    # Where the answer is right, an example of its mistake must not go wrong either.
    for trial in (trial for trial in trials if trial.passed and trial.actual is not None):
        value = _result(exercise, example, trial)
        is_alike = _agrees(exercise, value, trial)
        if not is_alike and not is_right(exercise, replace(trial, seen=Attempt(value))):
            return []
    return same


def _agrees(exercise: Exercise, value: Any, trial: Trial) -> bool:
    try:
        return (
            value is not None
            and trial.actual is not None
            and (exercise.resembles or exercise.close)(value, trial.actual)
        )
    except (TypeError, ValueError):
        return False


def _is_computed(trial: Trial) -> bool:
    """Whether the result holds a number that is neither whole nor picked from the input."""
    numbers = flat(trial.actual)
    numbers = numbers[np.isfinite(numbers) & (numbers % 1 != 0)]
    return not np.isin(numbers, flat(trial.arguments)).all()


def _result(exercise: Exercise, example: Function, trial: Trial) -> Any:
    try:
        return conform(exercise.drive(example, *fresh(trial.arguments)), trial.expected)
    except Exception:
        return None
