"""The result of a check: points for nbgrader, feedback for people, and data for reports."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from ..display.panels import RIGHT, UNTRIED, WRONG, bold, panel, paragraph, prose
from .code.program import Place
from .layout import Section, laid_out

MIME_TYPE = "application/vnd.textcat.result+json"
LOOKS = {
    "right": RIGHT,
    "not attempted": UNTRIED,
    "wrong": WRONG,
    "crashed": WRONG,
    "stopped": WRONG,
    "not allowed": WRONG,
}


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    status: str
    points: float
    max_points: float
    advice: str = ""
    mistake: str = ""
    """The short name of what was diagnosed, if anything was."""
    kinds: dict[str, bool] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    expected: str = ""
    actual: str = ""
    crash: str = ""
    printed: str = ""
    line: int | None = None
    """The student's line at fault, counted from 1 in `source`, as a traceback would."""
    source: str = ""
    """The cell or file in which `line` counts."""
    cause: str = ""
    """The earlier exercise through which this one fails, if it does."""
    personal_id: str = ""
    """The id from which a personal task was derived."""
    steps: dict[str, str] = field(default_factory=dict)
    """The way from `inputs` to `expected`: each intermediate value, by its name."""
    obstacle: str = ""
    """What the answer met at grading that it would not meet at home, and that may cost points."""
    other_lines: list[str] = field(default_factory=list)
    """Each further line that the advice names, after its number."""
    convention: str = ""
    """The convention by which `expected` was computed, where several are accepted."""

    @property
    def headline(self) -> str:
        status = "partly right" if self.status == "wrong" and self.points else self.status
        if not self.max_points:
            return f"{self.name}: {status} (not graded)"
        return f"{self.name}: {status}, {self.points:g} of {self.max_points:g} points"

    @property
    def message(self) -> str:
        prose = self._prose(self.headline)
        return "\n".join([*prose, *laid_out(prose, self._sections()).text()])

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        # nbgrader reads this as the credit, and gives full marks for whatever doesn't parse.
        return repr(float(min(max(self.points, 0), self.max_points)))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_(), MIME_TYPE: asdict(self)}

    def _repr_html_(self) -> str:
        return self.html(self.headline)

    def html(self, headline: str) -> str:
        symbol, color = LOOKS[self.status]
        texts = self._prose(headline)
        # A mark stays on the line of its label.
        kept_together = (re.sub("([✓✗]) ", "\\1\N{NO-BREAK SPACE}", text) for text in texts[1:])
        paragraphs = "".join(paragraph(prose(text)) for text in kept_together)
        sections = laid_out(texts, self._sections()).html()
        return panel(color, bold(f"{symbol} {headline}") + paragraphs + sections)

    def _prose(self, headline: str) -> list[str]:
        tally = " · ".join(f"{'✓' if ok else '✗'} {kind}" for kind, ok in self.kinds.items())
        return [text for text in (headline, self.advice, tally) if text]

    def _quoted_lines(self) -> str:
        """Without the first, where the crash shows that already."""
        is_new = self.line and f", line {self.line}:" not in self.crash
        first = Place(self.line or 0, self.source).quoted() if is_new else ""
        return "\n".join(filter(None, [first, *self.other_lines]))

    def _sections(self) -> list[Section]:
        expected = f"Expected ({self.convention})" if self.convention else "Expected"
        return [
            Section("", [("In your code", self._quoted_lines())], 0),
            Section("", [("Where it stopped", self.crash)], 1),
            Section("An input that shows it", list(self.inputs.items()), 2),
            Section("Worked out", list(self.steps.items()), 4),
            Section("", [(expected, self.expected), ("Yours", self.actual)], 3),
            Section("", [("Printed", self.printed)], 5),
        ]
