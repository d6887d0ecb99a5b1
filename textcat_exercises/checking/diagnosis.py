"""Naming the mistake behind failed trials."""

import copy
from dataclasses import replace
from typing import Any, NamedTuple

from .exercise import Exercise, Function, Mistake
from .running import Attempt
from .trials import Trial, draw, is_right, run
from .values import conform

TIE_BREAKS = 3


class Diagnosis(NamedTuple):
    name: str
    message: str
    trial: Trial
    """The smallest trial that shows it."""


def known_mistake(
    exercise: Exercise, answer: Function, trials: list[Trial], seed: int
) -> Diagnosis | None:
    """The declared mistake that explains the most failures, if it explains half of them."""
    suspects = _suspects(exercise, answer, trials)
    # Where results have few possible values, two mistakes can agree by chance on all these inputs.
    for other_seed in range(seed + 1, seed + 1 + TIE_BREAKS):
        if len(suspects) < 2:
            break
        narrowed = replace(exercise, mistakes=[m for m in exercise.mistakes if m.name in suspects])
        left = _suspects(narrowed, answer, run(exercise, answer, draw(exercise, other_seed)))
        suspects = {name: suspects[name] for name in left} or suspects
    return next(iter(suspects.values()), None)


def _suspects(exercise: Exercise, answer: Function, trials: list[Trial]) -> dict[str, Diagnosis]:
    """The mistakes that share first place, by name."""
    failed = [trial for trial in trials if not trial.passed]
    best: dict[str, Diagnosis] = {}
    most = (len(failed) + 1) // 2
    for mistake in exercise.mistakes:
        explanations = [_explained(exercise, example, trials) for example in mistake.examples]
        shown = _showing(mistake, answer, failed)
        for showing, count in [*explanations, (shown, len(shown))]:
            if showing and count >= most:
                best, most = best if count == most else {}, count
                found = Diagnosis(mistake.name, mistake.message, smallest(showing))
                best.setdefault(mistake.name, found)
    return best


def smallest(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.size)


def _showing(mistake: Mistake, answer: Function, failed: list[Trial]) -> list[Trial]:
    return [trial for trial in failed if mistake.symptom and mistake.symptom(answer, trial)]


def _explained(
    exercise: Exercise, example: Function, trials: list[Trial]
) -> tuple[list[Trial], int]:
    """The failures in which the example gives the same result, and those plus shared crashes."""
    failed = [trial for trial in trials if not trial.passed]
    same, misses = [], 0
    for trial in failed:
        value = _result(exercise, example, trial)
        if value is None or trial.actual is None:
            misses += not (value is None and trial.seen.error)
        elif exercise.resembles(value, trial.actual):
            same.append(trial)
        else:
            misses += 1
        if 2 * misses > len(failed):
            return [], 0
    # Where the answer is right, an example of its mistake must not go wrong either.
    for trial in (trial for trial in trials if trial.passed and trial.actual is not None):
        value = _result(exercise, example, trial)
        is_alike = value is not None and exercise.resembles(value, trial.actual)
        if not is_alike and not is_right(exercise, replace(trial, seen=Attempt(value))):
            return [], 0
    return same, len(failed) - misses


def _result(exercise: Exercise, example: Function, trial: Trial) -> Any:
    try:
        return conform(exercise.drive(example, *copy.deepcopy(trial.arguments)), trial.expected)
    except Exception:
        return None
