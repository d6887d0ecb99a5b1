"""Naming the known mistake behind failed trials."""

from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

import numpy as np

from ..exercise import Exercise, Function, Mistake
from ..points import Nearness
from ..running import Attempt
from ..trials import Trial, is_right, ran_out, result_of, tried, unstructured, was_stopped
from ..values import flat, is_computed
from .diagnosis import Diagnosis, Failure, smallest
from .relations import related_result

# Where results have few possible values, a wrong answer agrees with an example by chance on one
# input in two or three. On this many, and on no fewer than all that fail, it doesn't.
FEWEST_AGREEMENTS = 4
# Computed real numbers don't agree by chance.
FEWEST_EXACT_AGREEMENTS = 3
# Some tiny inputs are outside what the exercise promises, and an answer may fail on those too.
UNSTRUCTURED_FAILURES, MOST_MISSES = 9, 1 / 3

Evidence = dict[Mistake, list[Trial]]


def known_by_its_results(failure: Failure) -> Diagnosis | None:
    """The declared mistake that explains most failures, if it explains too many for chance."""
    exercise, trials = failure.exercise, _telling(failure.trials)
    suspects = [m for m in exercise.mistakes if _by_example(exercise, m, trials, 1)]
    if not suspects:
        return None
    more = [*trials, *failure.on_fresh_inputs]
    shown = {m: _by_example(exercise, m, more, FEWEST_AGREEMENTS) for m in suspects}
    answer = failure.program.runnable()
    shown = _likeliest(exercise, answer, {m: same for m, same in shown.items() if same})
    if not shown:
        return None
    best = max(shown, key=lambda mistake: len(shown[mistake]))
    visible = [trial for trial in shown[best] if any(trial is other for other in trials)]
    trial = smallest(visible or shown[best])
    return Diagnosis(best.name, best.message, trial, mistake=best, nearness=Nearness.KNOWN_WAY)


def known_by_a_symptom(failure: Failure) -> Diagnosis | None:
    answer = failure.program.runnable()
    failed = [trial for trial in _telling(failure.trials) if not trial.passed]
    for mistake in failure.exercise.mistakes if failed else ():
        if _by_symptom(mistake, answer, failed) and _by_symptom(
            mistake, answer, [trial for trial in failure.on_fresh_inputs if not trial.passed]
        ):
            # Values in the wrong places look like many a grave mistake, a leak among them.
            related = related_result(failure) if mistake.central else None
            if related and related.nearness is Nearness.KNOWN_WAY:
                return related
            computed = (t.actual for t in failed if is_computed(t.actual, t.arguments))
            is_work = len({flat(result).tobytes() for result in computed}) > 1
            nearness = Nearness.KNOWN_SYMPTOM if is_work else Nearness.UNKNOWN
            trial = smallest(failed)
            return Diagnosis(
                mistake.name, mistake.message, trial, mistake=mistake, nearness=nearness
            )
    return None


def _telling(trials: list[Trial]) -> list[Trial]:
    """A large case that took too long says nothing about the mistake."""
    return [trial for trial in trials if not ran_out(trial)]


def shows(exercise: Exercise, mistake: Mistake, answer: Function, trial: Trial) -> bool:
    """Whether this one failure looks like the mistake."""
    return _has_symptom(mistake, answer, trial) or any(
        exercise.are_alike(result_of(exercise, example, trial), trial.actual)
        for example in mistake.examples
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
    return (
        sum(is_computed(trial.actual, trial.arguments) for trial in same) >= FEWEST_EXACT_AGREEMENTS
    )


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
        value = result_of(exercise, example, trial)
        if exercise.are_alike(value, trial.actual):
            same.append(trial)
        elif not _is_undefined(value) or not (trial.seen.error or _are_exact(same)):
            misses += 1
        if 2 * misses > len(failed) or (misses > 1 and not same):
            return []
    # With a second bug, the answer parts from the example on some special cases.
    is_only_large = all(trial.case.patience for trial in failed)
    if not _are_exact(same) and (misses or (len(same) < fewest and not is_only_large)):
        return []
    # Where the answer is right, an example of its mistake must not go wrong either.
    for trial in (trial for trial in trials if trial.passed and trial.actual is not None):
        value = result_of(exercise, example, trial)
        is_alike = exercise.are_alike(value, trial.actual) or (
            _is_undefined(value) and _are_exact(same)
        )
        if not is_alike and not is_right(exercise, replace(trial, seen=Attempt(value))):
            return []
    return same


def _is_undefined(value: Any) -> bool:
    """An example may lack the guard that the student has for a special case."""
    return value is None or not np.isfinite(flat(value)).all()
