"""Known mistakes as landmarks: an edit that leads to one may have mended the other of two bugs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..exercise import Exercise, Function, Mistake
from ..trials import Trial, result_of
from ..values import flat


class Landmarks:
    """What the known mistakes give on one input that the answer fails."""

    def __init__(self, exercise: Exercise, trial: Trial) -> None:
        self.exercise = exercise
        self._results = [
            (mistake, example, value)
            for mistake in exercise.mistakes
            for example in mistake.examples
            if (value := result_of(exercise, example, trial)) is not None
            and not any(
                exercise.are_alike(value, known) for known in (trial.expected, trial.actual)
            )
        ]
        self._numbers = [flat(value) for *_, value in self._results]
        self._met: dict[bytes, list[tuple[Mistake, Function]]] = {}

    def at(self, value: Any) -> list[tuple[Mistake, Function]]:
        """The mistakes that give this result, each with the example that does."""
        numbers = flat(value)
        # Thousands of edits give only some hundreds of results.
        key = numbers.round(7).tobytes() if numbers.size else repr(value).encode()
        if key not in self._met:
            self._met[key] = list(self._matching(value, numbers))
        return self._met[key]

    def _matching(self, value: Any, numbers: Any) -> Iterator[tuple[Mistake, Function]]:
        for (mistake, example, result), known in zip(self._results, self._numbers, strict=True):
            if len(known) != len(numbers):
                continue
            # The full comparison is slow, and is needed first only where results may be reordered.
            is_far = not self.exercise.accepts and np.any(
                np.abs(known - numbers) > 1e-3 * np.abs(known) + 1e-5
            )
            if not is_far and self.exercise.are_alike(result, value):
                yield mistake, example
