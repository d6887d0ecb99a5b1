"""What an explanation is given, and what it gives back."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..code.program import Place, Program
from ..exercise import Exercise, Mistake
from ..points import Nearness
from ..trials import Trial, fresh_trials, run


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

    @functools.cached_property
    def on_fresh_inputs(self) -> list[Trial]:
        return run(self.exercise, self.program.runnable(), fresh_trials(self.exercise))


class Diagnosis(NamedTuple):
    name: str
    message: str
    trial: Trial
    """The smallest trial that shows it."""
    place: Place | None = None
    mistake: Mistake | None = None
    is_final: bool = False
    """Whether the fault lies outside the code, so that there is no edit to look for."""
    nearness: Nearness = Nearness.UNKNOWN
    words_for: Callable[[Trial], str] | None = None
    """In place of `message`: the words for one input, or none if they aren't true of it."""
    other_places: tuple[Place, ...] = ()
    """Further lines that the words name."""
    is_seen_at_place: bool = False
    """Whether the fault was seen at `place`, so that an edit elsewhere only makes up for it."""
    blames_the_input: bool = True
    """If not, no input is shown, since the fault would not show on it by hand."""

    @property
    def words(self) -> str:
        return self.words_for(self.trial) if self.words_for else self.message


def smallest(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: (trial.is_skipped, trial.size))
