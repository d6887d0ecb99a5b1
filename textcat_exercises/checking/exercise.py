"""How an exercise is declared."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.random import Generator

from .result import Result
from .values import close

Function = Callable[..., Any]
Arguments = tuple[Any, ...]


class Case(NamedTuple):
    """One kind of input. Each kind carries an equal share of the points."""

    kind: str
    make: Callable[[Generator, int], Arguments]
    """Draws the arguments, given a generator and a size: 0 for the smallest, then 1, 2, …"""
    draws: int = 3
    patience: float | None = None
    """For a large input: the seconds after which a slow answer is excused from it."""
    miniature: Callable[[Generator], Arguments] | None = None
    """For 200,000 rows that test for overflow: the same with 200, on which a slow answer is tried
    with narrower integers, instead of being excused."""


class Mistake:
    """A known mistake: its short name, what to tell the student, and answers that make it.

    It is recognised by giving the output of one of the `examples`. Where outputs vary too much
    for that, `symptom(answer, trial)` says whether a failed trial shows it.

    A `central` mistake is one that the lesson exists to cure. It earns at most half the points.
    """

    def __init__(
        self,
        name: str,
        message: str,
        *examples: Function,
        symptom: Function | None = None,
        central: bool = False,
    ) -> None:
        self.name, self.message, self.examples, self.symptom = name, message, examples, symptom
        self.central = central


class Probe(NamedTuple):
    """A middling input, from which to estimate the cost on a real corpus."""

    make: Callable[[Generator], Arguments]
    scale: float
    """How many times larger the real input is."""
    seconds: float
    """How long one call on the real input may take."""


class PersonalTask(NamedTuple):
    """For an exercise whose task is drawn from an id that the student enters."""

    id_in: Callable[[Mapping[str, Any]], str]
    """From the notebook's names to the id. It may raise anything where there is none."""
    key: Callable[[str], str]
    """From the id to what a marker needs to know of its task."""


class Nouns(NamedTuple):
    """What feedback calls the pieces of a result."""

    entries: str = "values"
    axes: Sequence[str | tuple[str, str]] = ()
    """What each axis runs over, such as "category"; for an axis of two, what each end holds."""
    parts: Sequence[str] = ()
    """The items of a tuple, in the singular."""


class ByConvention(dict[str, Any]):
    """The value of a step under each convention. The first is the one that the lesson teaches."""


def _call(answer: Function, *arguments: Any) -> Any:
    return answer(*arguments)


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """An exercise has the name of its `reference`, and its parameters."""

    reference: Function
    points: float
    cases: Sequence[Case] = ()
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    banned: Sequence[str] = ()
    """Dotted names of functions and classes that would do the exercise for the student."""
    properties: Mapping[str, Function] = field(default_factory=dict)
    """What any right result satisfies: a sentence, and a test of (result, *arguments)."""
    probe: Probe | None = None
    accepts: Function | None = None
    """(actual, expected, *arguments) → bool, where more than one result is right."""
    alternatives: Function | None = None
    """(actual, *arguments) on the first case → other references, any one of which may be met.

    After a crash, `actual` is None, which it must be able to take.

    Given as a dict, each key says which convention that reference follows. An answer that meets
    none is then compared with the first, so the dict lists the exercise's own convention too."""
    convention: str = ""
    """The convention of `reference` itself, where there are alternatives."""
    one_scale: bool = False
    """Whether an array's entries are all of one kind, so that rounding follows the largest."""
    arranged: Function | None = None
    """(actual, expected, *arguments) → the right result that is most like `actual`, to be shown."""
    nouns: Nouns = field(default_factory=Nouns)
    resembles: Function | None = None
    """Whether two wrong results come from the same mistake, where they need not be equal."""
    drive: Function = _call
    """(answer, *arguments) → result, for an answer that is not simply called."""
    judge: Callable[["Exercise", Any, int], Result] | None = None
    """(exercise, answer, seed) → Result, in place of cases. The answer need not be callable."""
    personal_task: PersonalTask | None = None
    parts: Sequence[str] = ()
    """The names of the items of a tuple, if each earns its own share of the points."""
    examples: Sequence[Arguments] = ()
    """The lesson's worked examples. Feedback shows one of these, if the answer fails on it."""
    by_hand: Callable[[Generator, int], Arguments] | None = None
    """Draws a tiny input of round numbers for feedback, like a case. It decides no points."""
    steps: Callable[..., Mapping[str, Any]] | None = None
    """(*arguments) → the values on the way to the result, by name and in order."""
    may_change_arguments: bool = False
    is_warm_up: bool = False
    """Whether it stands outside the course's order, so that no other exercise builds on it."""
    earlier: Mapping[str, "Exercise"] = field(default_factory=dict, repr=False, compare=False)
    """The exercises before this one, in order. The catalogue fills this in."""

    def __post_init__(self) -> None:
        for name in ("hints", "banned"):
            # One text would otherwise be read as a list of letters.
            if isinstance(text := getattr(self, name), str):
                object.__setattr__(self, name, [text])
        if not (self.cases or self.judge) or not self.points >= 0:
            raise ValueError(f"The exercise {self.name} needs a case, and points of 0 or more.")

    @property
    def name(self) -> str:
        return self.reference.__name__

    def close(self, actual: Any, expected: Any) -> bool:
        return close(actual, expected, self.one_scale)

    def are_alike(self, one: Any, other: Any) -> bool:
        """Whether two wrong results come from one mistake. None stands for no result."""
        try:
            alike = self.resembles or self.close
            return one is not None and other is not None and bool(alike(one, other))
        except (TypeError, ValueError):
            return False

    @functools.cached_property
    def parameters(self) -> list[str]:
        if self.drive is _call:
            return list(inspect.signature(self.reference).parameters)
        return list(inspect.signature(self.drive).parameters)[1:]
