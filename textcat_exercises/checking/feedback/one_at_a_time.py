"""What the answer does with one row or one column alone, such as one query or one category."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..code.call_cache import COMPRESSED
from ..code.flow import joined
from ..exercise import Exercise
from ..trials import Trial, ordinary, posed_like, tried
from ..values import dense, flat, is_array
from .diagnosis import Diagnosis, Failure, smallest

FEWEST_INPUTS, MOST_INPUTS = 4, 6
CAN_BE_CUT = (np.ndarray, *COMPRESSED)


class Dimension(NamedTuple):
    """Axes that always have one length, since they run over the same things."""

    of_arguments: dict[int, int]
    """From an argument's place to its axis."""
    of_result: int | None


def one_at_a_time(failure: Failure) -> Diagnosis | None:
    exercise = failure.exercise
    # A special value that spoils the whole result would look the same.
    if all(trial.passed for trial in ordinary(failure.trials)):
        return None
    small = [t for t in failure.failed if t.actual is not None and not t.case.patience]
    largest = sorted(small, key=lambda trial: -trial.size)[:MOST_INPUTS]
    for dimension in _dimensions(failure.trials) if len(largest) >= FEWEST_INPUTS else ():
        alone = _Alone(exercise, failure.program.runnable(), dimension)
        observations: dict[str, Callable[[Trial], str]] = {
            "right for one alone": alone.is_right,
            "depends on the others": alone.differs,
        }
        for name, words_for in observations.items():
            if all(map(words_for, largest)) and alone.is_varied(largest):
                return Diagnosis(name, "", smallest(largest), words_for=words_for)
    return None


def _dimensions(trials: list[Trial]) -> Iterator[Dimension]:
    """Those that the result has too come first."""
    axes = defaultdict(list)
    values = [(*trial.arguments, _last_part(trial.expected)) for trial in trials]
    for place, arrays in enumerate(zip(*values, strict=False)):
        shapes = [a.shape if type(a) in CAN_BE_CUT else () for a in arrays]
        for axis in range(min(2, *map(len, shapes))):
            axes[tuple(shape[axis] for shape in shapes)].append((place, axis))
    groups = [dict(group) for group in axes.values()]
    result = len(trials[0].arguments)
    found = [Dimension(group, group.pop(result, None)) for group in groups]
    # Nearly any answer is right for a single document, which says nothing of how it pools them.
    telling = (d for d in found if d.of_result is not None or set(d.of_arguments.values()) == {1})
    yield from sorted((d for d in telling if d.of_arguments), key=lambda d: d.of_result is None)


def _last_part(result: Any) -> Any:
    return result[-1] if isinstance(result, tuple) and result else result


class _Alone:
    def __init__(self, exercise: Exercise, answer: Any, dimension: Dimension) -> None:
        self.exercise, self.answer, self.dimension = exercise, answer, dimension

    def is_right(self, trial: Trial) -> str:
        done = self._tried(trial)
        if not done or not all(one.passed for one in done):
            return ""
        return f"It is right for each {self._noun(trial)} alone, but not for several together."

    def differs(self, trial: Trial) -> str:
        """Whether a piece of the result changes when it is computed alone, as it should not."""
        axis, done = self.dimension.of_result, self._tried(trial)
        if axis is None or not done or not is_array(whole := _last_part(trial.actual)):
            return ""
        wanted = _last_part(trial.expected)
        if np.shape(whole) != np.shape(wanted) or any(one.actual is None for one in done):
            return ""

        def is_unmoved(array: Any, alone: list[Any]) -> bool:
            pieces = (np.take(dense(array), [place], axis) for place in range(len(alone)))
            alike = self.exercise.resembles if not isinstance(trial.expected, tuple) else None
            return all(map(alike or self.exercise.close, map(_last_part, alone), pieces))

        should_stay = is_unmoved(wanted, [one.expected for one in done])
        if not should_stay or is_unmoved(whole, [one.actual for one in done]):
            return ""
        return (
            f"What you return for one {self._noun(trial)} depends on the others: it changes when "
            "they are left out of the input. The expected result does not."
        )

    def is_varied(self, trials: list[Trial]) -> bool:
        """One document alone may always give 0, which says nothing."""
        results = (flat(one.expected) for trial in trials for one in self._tried(trial))
        return len({result.round(9).tobytes() for result in results}) > 3

    def _tried(self, trial: Trial) -> list[Trial]:
        """With each row or column in turn; empty if there is only one, or that is no fair input."""
        axes = self.dimension.of_arguments
        length, *others = {trial.arguments[place].shape[axis] for place, axis in axes.items()}
        cut_down = [
            posed_like(self.exercise, trial, tuple(self._only(trial, index)))
            for index in range(length if length > 1 and not others else 0)
        ]
        fair = [one for one in cut_down if one]
        return [tried(self.exercise, self.answer, one) for one in fair if len(fair) == length]

    def _only(self, trial: Trial, index: int) -> Iterator[Any]:
        for place, argument in enumerate(trial.arguments):
            axis = self.dimension.of_arguments.get(place)
            yield argument if axis is None else argument[:, [index]] if axis else argument[[index]]

    def _noun(self, trial: Trial) -> str:
        axis, names = self.dimension.of_result, self.exercise.nouns.axes
        if axis is not None and axis < len(names) and isinstance(name := names[axis], str):
            return name
        arguments = self.dimension.of_arguments
        place, axis = max(arguments.items(), key=lambda pair: trial.arguments[pair[0]].ndim)
        line = ("row", "column")[axis] if trial.arguments[place].ndim > 1 else "entry"
        alike = [p for p in arguments if arguments[p] == axis]
        return f"{line} of {joined([f'`{self.exercise.parameters[p]}`' for p in alike])}"
