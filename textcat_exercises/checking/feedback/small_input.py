"""Finding a failing input that a person can work by hand."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..exercise import Arguments, Exercise
from ..guards import TooSlow
from ..trials import HOME_SEED, Trial, draw, meets_an_alternative, posed_like, tried
from ..values import flat, size
from .diagnosis import Diagnosis, Failure
from .known_mistakes import shows

DRAWS_A_SIZE, SIZES = 16, 3
MOST_TRIES = 150

Test = Callable[[Trial], Trial | None]
"""Tries the answer on a trial, and returns it if it fails in the way that is to be shown."""


def small_failure(
    failure: Failure, found: Diagnosis, is_mended: Callable[[Trial], bool] = lambda _: True
) -> Trial:
    """The simplest input on which the answer fails as diagnosed, and which the fix mends."""
    if found.trial.seen.error is TooSlow:
        return found.trial
    exercise, answer, original = failure.exercise, failure.program.runnable(), found.trial
    has_hung = False

    def same_failure(candidate: Trial) -> Trial | None:
        nonlocal has_hung
        if has_hung:
            return None
        trial = tried(exercise, answer, candidate)
        has_hung = trial.seen.error is TooSlow
        if trial.is_faultless or _manner(trial) != _manner(original):
            return None
        if found.mistake and not shows(exercise, found.mistake, answer, trial):
            return None
        if not trial.passed and meets_an_alternative(exercise, trial):
            return None
        if found.words_for and not found.words_for(trial):
            return None
        return trial if is_mended(candidate) else None

    return _simplest(exercise, original, same_failure)


def _manner(trial: Trial) -> tuple[object, ...]:
    return trial.passed, trial.seen.error, trial.seen.place, trial.actual is None


def _simplest(exercise: Exercise, trial: Trial, test: Test) -> Trial:
    """A worked example, else the smallest input of round numbers, else `trial` cut down."""

    def failure(arguments: Arguments) -> Trial | None:
        candidate = posed_like(exercise, trial, arguments)
        return test(candidate) if candidate else None

    found = next(filter(None, map(failure, _by_hand(exercise, trial))), None)
    if found or exercise.by_hand or trial.case.patience:
        return found or trial
    habits = _habits(exercise)
    tries = iter(range(MOST_TRIES))
    while True:
        fair = (a for a in _simpler(trial.arguments) if habits <= _traits(a))
        found = next(filter(None, (failure(a) for a, _ in zip(fair, tries, strict=False))), None)
        if found is None:
            return trial
        trial = found


def _by_hand(exercise: Exercise, trial: Trial) -> Iterator[Arguments]:
    yield from exercise.examples
    if exercise.by_hand:
        generator = np.random.default_rng(HOME_SEED)
        for step in range(SIZES):
            drawn = [tuple(exercise.by_hand(generator, step)) for _ in range(DRAWS_A_SIZE)]
            yield from (a for a in sorted(drawn, key=size) if size(a) <= trial.size)


def _habits(exercise: Exercise) -> set[tuple[Any, ...]]:
    """What holds of all the exercise's inputs is taken to be promised to the student."""
    return set.intersection(*(_traits(trial.arguments) for trial in draw(exercise, HOME_SEED)))


def _traits(arguments: Arguments) -> set[tuple[Any, ...]]:
    traits: set[tuple[Any, ...]] = set()
    lengths = {place: len(a) for place, a in enumerate(arguments) if _is_sequence(a)}
    for place, argument in enumerate(arguments):
        numbers = flat(argument)
        facts = {
            "filled": lengths.get(place, 1) > 0,
            "several": lengths.get(place, 2) > 1,
            "positive": (numbers > 0).all(),
            "not negative": (numbers >= 0).all(),
            "below 1": (numbers < 1).all(),
            "ascending": (np.diff(numbers) >= 0).all(),
            "descending": (np.diff(numbers) <= 0).all(),
            "distinct": len(set(numbers)) == len(numbers),
            "sums to 1": np.isclose(numbers.sum(), 1),
        }
        if isinstance(argument, np.ndarray) and argument.ndim == 2 and argument.dtype.kind == "f":
            facts["rows sum to 1"] = np.allclose(argument.sum(axis=1), 1)
            facts["rows of length 1"] = np.allclose((argument**2).sum(axis=1), 1)
        traits |= {(place, fact) for fact, holds in facts.items() if holds}
        for other, length in lengths.items():
            if lengths.get(place) == length:
                traits.add((place, "as long as", other))
            if (numbers <= length).all():
                traits.add((place, "within", other))
    return traits


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | str) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )


def _simpler(arguments: Arguments) -> Iterator[Arguments]:
    """Arguments with less in them, and then with rounder numbers."""
    lengths = [len(a) if _is_sequence(a) and not isinstance(a, str) else 0 for a in arguments]
    for length in dict.fromkeys(n for n in lengths if n and lengths.count(n) > 1):
        for place in range(length):
            pairs = zip(arguments, lengths, strict=True)
            yield tuple(_without(a, place, place + 1) if n == length else a for a, n in pairs)
    for simplify in (_shorter, _rounder):
        for place, argument in enumerate(arguments):
            for simple in simplify(argument):
                yield (*arguments[:place], simple, *arguments[place + 1 :])


def _shorter(value: Any) -> Iterator[Any]:
    if isinstance(value, str):
        yield from map(" ".join, _shorter(value.split(" ")) if " " in value else ())
    elif isinstance(value, dict):
        yield from map(dict, _shorter(list(value.items())))
    elif _is_sequence(value):
        for width in dict.fromkeys((max(len(value) // 2, 1), 1)):
            for start in range(0, len(value), width):
                yield _without(value, start, start + width)
        for place, text in enumerate(value if isinstance(value, list) else ()):
            for shorter in _shorter(text) if isinstance(text, str) else ():
                yield [*value[:place], shorter, *value[place + 1 :]]


def _without(value: Any, start: int, stop: int) -> Any:
    if not isinstance(value, np.ndarray):
        return value[:start] + value[stop:]
    rest = np.delete(value, slice(start, stop), axis=0)
    return rest / rest.sum() if _is_distribution(value) and rest.sum() > 0 else rest


def _rounder(value: Any) -> Iterator[Any]:
    items = (
        value.flat
        if isinstance(value, np.ndarray)
        else value
        if isinstance(value, list)
        else [value]
    )
    if not all(isinstance(item, float) for item in items):
        return
    for digits in itertools.takewhile(lambda n: np.any(np.round(value, n) != value), range(3)):
        rounded = np.round(value, digits)
        if _is_distribution(value):
            largest = rounded.argmax()
            rounded[largest] = round(rounded[largest] + 1 - rounded.sum(), digits)
        yield rounded if isinstance(value, np.ndarray) else rounded.tolist()


def _is_distribution(value: Any) -> bool:
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "f"
    return is_vector and bool(np.isclose(value.sum(), 1))
