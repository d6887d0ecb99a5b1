"""`marks.csv`, in which written answers can be marked in a spreadsheet."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...files import write_atomically
from ...spreadsheets import csv_text
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.marks import Entry, short_digest
from ..ledger.work import Work
from ..notebook.lessons import grade_id
from .tables import short

MARKS = "marks.csv"
COLUMNS = (
    *("student", "assignment", "question", "points", "comment", "marker"),
    *("max_points", "name", "answer", "note", "version"),
)


class RowVersion(NamedTuple):
    """What a row stood for when it was written."""

    answer: str
    last_entry: str
    content: str
    evidence: str

    def __str__(self) -> str:
        # The letter keeps a spreadsheet from reading a number or a date.
        return ".".join(["v", *self])


def content_digest(points: float | None, comment: str) -> str:
    """Spreadsheets differ in how they save spaces and line ends."""
    return short_digest(None if points is None else f"{points:g}", comment.split())[:8]


def write_marks_table(ledger: Ledger, works: list[Work]) -> list[str]:
    """A file that somebody has edited stays until it is imported. Returns that notice."""
    path, known = ledger.folder.root / MARKS, ledger.note(EVERY_LESSON, MARKS)
    if path.exists() and _digest(path.read_bytes()) not in known:
        return [
            f"{path} was edited, and so is not written anew. Take its marks in with "
            f"`textcat mark --import`, or delete it."
        ]
    text = csv_text([COLUMNS, *_rows(ledger, works)]).encode(errors="replace")
    # A kill between the two steps must not make our own file look edited.
    ledger.write_note(EVERY_LESSON, MARKS, dict.fromkeys([*[*known][-9:], _digest(text)]))
    write_atomically(path, text)
    return []


def note_as_imported(ledger: Ledger, content: bytes) -> None:
    known = ledger.note(EVERY_LESSON, MARKS)
    ledger.write_note(EVERY_LESSON, MARKS, known | {_digest(content): None})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _rows(ledger: Ledger, works: list[Work]) -> Iterator[list[Any]]:
    for lesson in dict.fromkeys(work.lesson for work in works):
        own = [work for work in works if work.lesson is lesson and work.is_own]
        entries = {answer.id: some for answer, some in ledger.log.by_answer(lesson.name).items()}
        for cell in map(grade_id, lesson.cells("written")):
            for work in own:
                yield _row(work, cell, entries.get(work.logged(cell).id, []))


def _row(work: Work, cell: str, entries: list[Entry]) -> list[Any]:
    answer, mark, held = work.logged(cell), work.mark(cell), work.held.get(cell, "")
    points = None if held else mark.automatic if mark.given is None else mark.given
    last_entry = entries[-1].id if entries else ""
    content = content_digest(points, mark.comment)
    notes = held, f"{mark.extra:g} extra credit comes on top" if mark.extra else ""
    return [
        *(work.owner.id, work.lesson.name, cell, short(points), mark.comment),
        *("; ".join(mark.markers), short(float(answer.points)), work.name),
        "" if cell in work.blank else answer.text,
        "; ".join(filter(None, notes)),
        str(RowVersion(answer.id, last_entry, content, work.evidence(cell))),
    ]
