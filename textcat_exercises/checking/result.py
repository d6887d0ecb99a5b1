"""The result of a check: points for nbgrader, feedback for people, and data for reports."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from ..display.panels import RIGHT, UNTRIED, WRONG, bold, panel, paragraph, prose, side_by_side
from .values import cut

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

    @property
    def headline(self) -> str:
        status = "partly right" if self.status == "wrong" and self.points else self.status
        if not self.max_points:
            return f"{self.name}: {status} (not graded)"
        return f"{self.name}: {status}, {self.points:g} of {self.max_points:g} points"

    @property
    def message(self) -> str:
        lines = [self.headline, self.advice, self._tally()]
        for title, blocks in self._sections():
            lines.append(title)
            lines += [f"  {name}:\n" + re.sub("(?m)^", "    ", text) for name, text in blocks]
        return "\n".join(filter(None, lines))

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        # nbgrader reads this as the credit, and gives full marks for whatever doesn't parse.
        return repr(float(min(max(self.points, 0), self.max_points)))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_(), MIME_TYPE: asdict(self)}

    def _repr_html_(self) -> str:
        symbol, color = LOOKS[self.status]
        parts = [bold(f"{symbol} {self.headline}")]
        parts += [paragraph(prose(text)) for text in (self.advice, self._tally()) if text]
        for title, blocks in self._sections():
            if title:
                parts.append(paragraph(bold(title)))
            parts.append(side_by_side(blocks))
        return panel(color, "".join(parts))

    def _tally(self) -> str:
        return " · ".join(f"{'✓' if ok else '✗'} {kind}" for kind, ok in self.kinds.items())

    def _quoted_line(self) -> str:
        """Empty where the crash shows that line already."""
        lines = self.source.split("\n")
        if not self.line or self.line > len(lines) or f", line {self.line}:" in self.crash:
            return ""
        return cut(lines[self.line - 1].strip(), 200)

    def _sections(self) -> list[tuple[str, list[tuple[str, str]]]]:
        results = [("Expected", self.expected), ("Yours", self.actual), ("Printed", self.printed)]
        sections = [
            ("", [(f"Line {self.line}", self._quoted_line())]),
            ("", [("Where it stopped", self.crash)]),
            ("An input that shows it", list(self.inputs.items())),
            ("Worked out", list(self.steps.items())),
            ("", results),
        ]
        filled = [(title, [block for block in blocks if block[1]]) for title, blocks in sections]
        return [(title, blocks) for title, blocks in filled if blocks]
