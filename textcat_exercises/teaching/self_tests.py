"""Self-tests: a question whose choices each unfold into a verdict and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from ..display.panels import BLUE, GREEN, ORANGE, folded, panel, prose


class Choice(NamedTuple):
    text: str
    reason: str
    is_right: bool


def right(text: str, reason: str) -> Choice:
    return Choice(text, reason, is_right=True)


def wrong(text: str, reason: str) -> Choice:
    """The reason should mend the thought that leads here, without naming the right choice."""
    return Choice(text, reason, is_right=False)


@dataclass(frozen=True, repr=False)
class SelfTest:
    name: str
    text: str
    choices: Sequence[Choice]

    def __post_init__(self) -> None:
        if not any(choice.is_right for choice in self.choices):
            raise ValueError(f"The self-test {self.name} needs a choice that is right.")

    def __repr__(self) -> str:
        lines = (f"  ({letter}) {choice.text}" for letter, choice in self._lettered())
        return "\n".join([f"Test yourself. {self.text}", *lines])

    def _repr_html_(self) -> str:
        heading = f"<b>Test yourself.</b> {prose(self.text)} <i>Click your answer.</i>"
        choices = (
            folded(f"({letter}) {prose(choice.text)}", _verdict(choice))
            for letter, choice in self._lettered()
        )
        return panel(BLUE, heading + "".join(choices))

    def _lettered(self) -> list[tuple[str, Choice]]:
        return list(zip(ascii_lowercase, self.choices, strict=False))


def _verdict(choice: Choice) -> str:
    color, word = (GREEN, "✓ Yes.") if choice.is_right else (ORANGE, "✗ No.")
    return panel(color, f"<b>{word}</b> {prose(choice.reason)}")
