"""The items of a result that is a tuple, each of which can be right by itself."""

from dataclasses import replace
from typing import Any

from .exercise import Exercise
from .running import Attempt
from .trials import Trial, is_right, ran_out

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def right_parts(exercise: Exercise, trials: list[Trial]) -> list[int]:
    """The places in a tuple that are right on all these inputs, though they are not constant."""
    trials = [trial for trial in trials if not ran_out(trial)]
    if not (count := number_of_parts(trials)):
        return []
    first = trials[0].expected
    return [
        part
        for part in range(count)
        if all(is_part_right(exercise, trial, part) for trial in trials)
        and not all(exercise.close(trial.expected[part], first[part]) for trial in trials)
    ]


def is_part_right(exercise: Exercise, trial: Trial, part: int) -> bool:
    if trial.passed or not isinstance(trial.actual, tuple):
        return trial.passed
    is_whole = len(trial.actual) == len(trial.expected)
    return is_whole and passes_with(exercise, trial, part, trial.actual[part])


def part_name(exercise: Exercise, part: int) -> str:
    names = exercise.parts or exercise.nouns.parts
    return names[part] if part < len(names) else f"{ORDINALS[part]} item"


def number_of_parts(trials: list[Trial]) -> int:
    counts = {len(t.expected) if isinstance(t.expected, tuple) else 0 for t in trials}
    return counts.pop() if len(counts) == 1 and 1 < max(counts) <= len(ORDINALS) else 0


def passes_with(exercise: Exercise, trial: Trial, part: int | None, value: Any) -> bool:
    """Whether the result is right with this value, and with any other parts as expected."""
    if part is not None:
        value = (*trial.expected[:part], value, *trial.expected[part + 1 :])
    return is_right(exercise, replace(trial, seen=Attempt(value)))
