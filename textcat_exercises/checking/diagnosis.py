"""Naming the mistake behind failed trials."""

from dataclasses import replace
from typing import NamedTuple

from .exercise import Exercise, Function, Mistake
from .running import attempt
from .trials import Trial, is_right


class Diagnosis(NamedTuple):
    name: str
    message: str
    trial: Trial
    """The smallest trial that shows it."""


def known_mistake(exercise: Exercise, answer: Function, trials: list[Trial]) -> Diagnosis | None:
    """The declared mistake that explains the most failures, if it explains half of them."""
    failed = [trial for trial in trials if not trial.passed]
    best, most = None, (len(failed) - 1) // 2
    for mistake in exercise.mistakes:
        explanations = [_explained(exercise, example, trials) for example in mistake.examples]
        shown = _showing(mistake, answer, failed)
        for showing, count in [*explanations, (shown, len(shown))]:
            if showing and count > most:
                best, most = Diagnosis(mistake.name, mistake.message, smallest(showing)), count
    return best


def smallest(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.size)


def _showing(mistake: Mistake, answer: Function, failed: list[Trial]) -> list[Trial]:
    return [trial for trial in failed if mistake.symptom and mistake.symptom(answer, trial)]


def _explained(
    exercise: Exercise, example: Function, trials: list[Trial]
) -> tuple[list[Trial], int]:
    """The failures in which the example gives the same result, and those plus shared crashes."""
    same, shared_crashes = [], 0
    failed_first = sorted(trials, key=lambda trial: trial.passed)
    for trial in failed_first:
        if trial.passed and (not same or trial.seen.error):
            continue
        seen = attempt(exercise, example, trial.arguments, trial.expected)
        if trial.passed:
            imitation = replace(trial, seen=seen)
            is_alike = seen.value is not None and exercise.resembles(seen.value, trial.actual)
            if not is_alike and not is_right(exercise, imitation):
                return [], 0
        elif seen.value is None or trial.actual is None:
            shared_crashes += bool(seen.error and trial.seen.error)
        elif exercise.resembles(seen.value, trial.actual):
            same.append(trial)
    return same, len(same) + shared_crashes
