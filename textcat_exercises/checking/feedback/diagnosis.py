"""What an explanation is given, and what it gives back."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from ..code.program import Place, Program
from ..exercise import Exercise, Mistake
from ..trials import Trial


@dataclass
class Failure:
    """An answer that is not faultless on some of its trials."""

    exercise: Exercise
    program: Program
    trials: list[Trial]
    is_fitted: bool = False
    """Whether it passes on the notebook's inputs what it fails on new ones."""

    @functools.cached_property
    def failed(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.passed]

    @functools.cached_property
    def trial(self) -> Trial:
        """The failed trial with the smallest input."""
        return smallest(self.failed)


class Diagnosis(NamedTuple):
    name: str
    message: str
    trial: Trial
    """The smallest trial that shows it."""
    place: Place | None = None
    mistake: Mistake | None = None
    is_final: bool = False
    """Whether the fault lies outside the code, so that there is no edit to look for."""
    on_dense: list[Trial] | None = None
    """The trials with dense arrays, if the answer works only on those."""


def smallest(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: (trial.is_skipped, trial.size))
