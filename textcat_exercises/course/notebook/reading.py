"""Reading a submitted notebook, of which nothing can be assumed."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from ...checking.result import MIME_TYPE
from ...errors import TextcatError
from .stamp import Stamp, source_digest

MOST_BYTES = 100_000_000
MOST_CELLS = 2_000
MOST_SOURCE = 2_000_000


class Unreadable(TextcatError):
    """The message says why, without naming the file."""


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)
    is_stamped: bool = False
    """Whether its notebook's own stamp says that the cell was handed out like this."""
    output_numbers: tuple[int, ...] = ()
    """Each n for which `Out[n]` means this cell: as it was saved, and in a run from the top."""

    @property
    def cell_type(self) -> str:
        return self.kind

    @property
    def saved_share(self) -> float:
        """The share of its points that a test cell's saved output shows."""
        for data in (part_of(output, "data", dict) for output in self.outputs):
            with contextlib.suppress(KeyError, TypeError, ValueError, ArithmeticError):
                maximum = part_of(data, MIME_TYPE, dict).get("max_points")
                points = float(text_of(data["text/plain"]))
                return min(points / (maximum or self.metadata["nbgrader"]["points"]), 1)
        return 0


def refuse_if_large(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable(f"is over the limit of {MOST_BYTES // 10**6} MB")


def read_cells(content: bytes) -> list[Cell]:
    return cells_of(parse(content))


def parse(content: bytes) -> Any:
    if not content.strip():
        raise Unreadable("is empty")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        if has_conflict_markers(content):
            raise Unreadable("has git conflict markers in it") from error
        raise Unreadable(f"is cut short, or is not a notebook ({str(error)[:80]})") from error


def has_conflict_markers(content: bytes) -> bool:
    return bool(re.search(rb"(?m)^(<{7}|>{7}) ", content))


def cells_of(notebook: Any) -> list[Cell]:
    listed = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(listed, list):
        raise Unreadable("is not a notebook in format 4: it has no list of cells")
    if len(listed) > MOST_CELLS:
        raise Unreadable(f"is over the limit of {MOST_CELLS:,} cells")
    cells = [_cell(cell) for cell in listed if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_SOURCE:
        raise Unreadable(f"is over the limit of {MOST_SOURCE:,} characters of code")
    stamped = Stamp.found_in(notebook).cells
    for cell in cells:
        cell.is_stamped = source_digest(cell.source) in stamped
    _number_outputs([cell for cell in cells if cell.kind == "code" and cell.source.strip()])
    return cells


def _number_outputs(code: list[Cell]) -> None:
    saved = {number for cell in code for number in cell.output_numbers}
    for number, cell in enumerate(code, 1):
        if number not in saved:
            cell.output_numbers += (number,)


def text_of(value: Any) -> str:
    """A notebook stores text as one string or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def part_of(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = part_of(cell, "metadata", dict)
    return Cell(
        part_of(cell, "cell_type", str),
        text_of(cell.get("source")),
        # Colab keeps it in the metadata too, and in some of its copies only there.
        part_of(cell, "id", str) or part_of(metadata, "id", str),
        part_of(metadata.get("nbgrader"), "grade_id", str),
        metadata,
        part_of(cell, "outputs", list),
        part_of(cell, "attachments", dict),
        output_numbers=(count,) if (count := part_of(cell, "execution_count", int)) else (),
    )
