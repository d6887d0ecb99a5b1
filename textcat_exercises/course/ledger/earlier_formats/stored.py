"""What both earlier formats had: marks in nbgrader's tables, and notebooks as files."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode, from_dict

from ...notebook.reading import text_of
from ..folder import GradingFolder
from ..ledger import Ledger
from ..work import Answer, Work

IN_NBGRADER = """
SELECT notebook.name, handed_in.student_id, cell.name, {columns} FROM {table} AS hand
JOIN base_cell AS cell ON cell.id = hand.cell_id
JOIN notebook ON notebook.id = cell.notebook_id
JOIN submitted_notebook AS own ON own.id = hand.notebook_id
JOIN submitted_assignment AS handed_in ON handed_in.id = own.assignment_id
"""


class HandWork(NamedTuple):
    score: float | None = None
    extra: float | None = None
    comment: str | None = None


class Given(NamedTuple):
    cell: str
    answer: Answer
    text: str
    hand: HandWork


@dataclass
class StoredWork:
    work: Work
    graded: NotebookNode | None
    submitted: bytes | None
    given: list[Given] = field(default_factory=list)
    """Also to earlier answers. Where two are for one answer, the later counts."""
    reported: dict[str, Any] | None = None
    entered: list[Any] = field(default_factory=list)
    """The grade as it was last written for the LMS, and the total that it stood for."""

    def add_present(self, hand_work: dict[str, HandWork]) -> None:
        for cell, hand in hand_work.items():
            answer = self.work.answers.get(cell, Answer("", 0))
            self.given.append(Given(cell, answer, self.work.texts.get(cell, ""), hand))


def hand_work_in(ledger: Ledger) -> dict[tuple[str, str], dict[str, HandWork]]:
    """By lesson and key, and then by grade id. Every graded notebook is there, marked or not."""
    found: dict[tuple[str, str], dict[str, HandWork]] = {}
    scores = IN_NBGRADER.format(table="grade", columns="manual_score, extra_credit")
    for lesson, key, cell, score, extra in ledger.sql(scores):
        found.setdefault((lesson, key), {})[cell] = HandWork(score, extra)
    comments = IN_NBGRADER.format(table="comment", columns="manual_comment")
    for lesson, key, cell, comment in ledger.sql(comments):
        own = found.setdefault((lesson, key), {})
        own[cell] = own.get(cell, HandWork())._replace(comment=comment)
    return found


def graded_notebook(folder: GradingFolder, lesson: str, key: str) -> NotebookNode | None:
    notebook = read_json(folder.root / "autograded" / key / lesson / f"{lesson}.ipynb")
    if not notebook:
        return None
    # Format 2 put in cells for the formgrader, and JupyterLab saves a source as a list of lines.
    own = (cell for cell in notebook["cells"] if not cell.get("id", "").startswith("set-aside-"))
    return from_dict(notebook | {"cells": [c | {"source": text_of(c["source"])} for c in own]})


def read_json(path: Path) -> Any:
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
