"""For the class report: notebooks with much in common, and personal ids that were entered twice."""

from typing import Any

from nbformat import NotebookNode

from ..ledger.ledger import Ledger
from ..ledger.marks import short_digest
from ..ledger.work import Work
from ..notebook.lessons import Course, Lesson, grade_id, read_course_notebook, role
from ..notebook.questions import RUBRIC, SOLUTION_MARKER
from .cells import without_docstrings
from .shared_passages import Part, Passage, highlighted, suspect_pairs

MOST_SIDE_BY_SIDE = 50
MASTER = "the master's answers"


def compare_class(ledger: Ledger, course: Course, lesson: Lesson, works: list[Work]) -> int:
    """Note the pairs, if any notebook has changed. Returns how many there are."""
    own = [work for work in works if work.is_own]
    digest = short_digest([(work.owner.id, work.fingerprint, work.ruling.group) for work in own])
    note = ledger.note(lesson.name, "pairs")
    if note.get("digest") != digest:
        note = {"digest": digest, "pairs": _pairs(ledger, course, lesson, own)}
        ledger.write_note(lesson.name, "pairs", note)
    return len(note["pairs"])


def pairs_among(ledger: Ledger, works: list[Work]) -> list[dict[str, Any]]:
    names = {None: MASTER} | {work.owner.id: str(work) for work in works}
    pairs = ledger.note(works[0].lesson.name, "pairs").get("pairs", [])
    return [pair | {"names": [names.get(id, id) for id in pair["students"]]} for pair in pairs]


def _pairs(ledger: Ledger, course: Course, lesson: Lesson, works: list[Work]) -> list[Any]:
    # In a personal task, a student's own cells are mostly the code that the task gave them.
    parts = [_parts(lesson, ledger.cells(work), not work.personal_id) for work in works]
    if (master := course.master(lesson.name)).exists():
        parts.append(_parts(lesson, read_course_notebook(master).cells, False))
    handed_out = [Part("", cell.source, cell.cell_type == "code") for cell in lesson.template.cells]
    students = [*(work.owner.id for work in works), None]
    pairs = suspect_pairs(parts, handed_out, len(parts) - len(works))
    strangers = (one for one in pairs if students[one.second] not in works[one.first].ruling.group)
    return [
        {
            "students": [students[first], students[second]],
            "code": code,
            "prose": prose,
            "parts": _side_by_side(parts[first], parts[second], shared)
            if place < MOST_SIDE_BY_SIDE
            else [],
        }
        for place, (first, second, code, prose, shared) in enumerate(strangers)
    ]


def _parts(lesson: Lesson, cells: list[NotebookNode], with_own_cells: bool) -> list[Part]:
    parts, own = [], []
    for cell in (cell for cell in cells if not lesson.supplies(cell.source)):
        if role(cell) in ("answer", "written"):
            text = SOLUTION_MARKER.sub("", cell.source).partition(RUBRIC)[0].strip()
            is_code = cell.cell_type == "code"
            parts.append(
                Part(grade_id(cell), without_docstrings(text) if is_code else text, is_code)
            )
        elif with_own_cells and not role(cell) and cell.cell_type == "code":
            own.append(cell.source)
    return [*parts, Part("Other cells", "\n\n".join(own), True)]


def _side_by_side(first: list[Part], second: list[Part], shared: set[Passage]) -> list[Any]:
    sides = [{part.title: highlighted(part, shared) for part in own} for own in (first, second)]
    rows = [(title, [side.get(title, []) for side in sides]) for title in sides[0] | sides[1]]
    return [row for row in rows if any(is_shared for side in row[1] for _, is_shared in side)]


def sharing_an_id(works: list[Work]) -> dict[Work, list[Work]]:
    """For each work with a personal task, those outside its group that have the same one."""
    by_id: dict[tuple[str, str], list[Work]] = {}
    for work in (work for work in works if work.personal_id):
        by_id.setdefault((work.lesson.name, work.personal_id), []).append(work)
    return {
        work: [one for one in same if one is not work and one.owner.id not in work.ruling.group]
        for same in by_id.values()
        for work in same
    }
