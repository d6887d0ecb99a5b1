"""Format 1 kept its results in files under records/. Any of them may be missing."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath

from ....checking import Result
from ...lms import canvas
from ...lms.owner import Owner
from ...notebook.lessons import Lesson, grade_id, is_as_released, points_of, role
from ..answers import answers_of
from ..folder import SAFE_KEY, key_for
from ..ledger import Ledger
from ..work import Answer, Work
from .stored import HandWork, StoredWork, graded_notebook, hand_work_in, read_json

LOST = "its record was lost; grade the submissions again"


def lesson_names(ledger: Ledger) -> list[str]:
    return [name for (name,) in ledger.sql("SELECT DISTINCT name FROM notebook")]


def stored_works(ledger: Ledger, lessons: list[Lesson]) -> Iterator[StoredWork]:
    hand_work, keys = hand_work_in(ledger), dict[str, str]()
    for lesson in lessons:
        marked = {key: cells for (name, key), cells in hand_work.items() if name == lesson.name}
        found: dict[str, StoredWork] = {}
        # Where one student had two ids, the one that was in use wins, with the marks of both.
        for one in sorted(_of(ledger, lesson, marked), key=lambda s: s.work.status != "missing"):
            student = one.work.owner.id
            one.work.key = keys.setdefault(student, key_for(student, keys.values()))
            one.given[:0] = found[student].given if student in found else []
            found[student] = one
        yield from found.values()


def _of(
    ledger: Ledger, lesson: Lesson, marked: dict[str, dict[str, HandWork]]
) -> Iterator[StoredWork]:
    records = ledger.folder.records
    roll = {_key(row[0][0]): row for row in read_json(records / f"{lesson.name}.json") or []}
    roll = {key: [[key], "", False] for key in marked} | roll
    points = {grade_id(c): points_of(c) for c in lesson.graded}
    for key, (owner, file, is_missing) in roll.items():
        work = Work(lesson, _owner(Owner(*owner), file), key, file=file)
        record = read_json(records / lesson.name / f"{key}.json") or {}
        notebook = graded_notebook(ledger.folder, lesson.name, key)
        digests = record.get("answers") or dict.fromkeys(points if key in marked else (), "unknown")
        work.answers = {cell: Answer(text, points.get(cell, 0)) for cell, text in digests.items()}
        if notebook:
            work.answers, work.texts = answers_of(lesson, notebook)
            written = (cell for cell in notebook.cells if role(cell) == "written")
            work.blank = [grade_id(cell) for cell in written if is_as_released(cell)]
        if not is_missing:
            work.fingerprint = record.get("fingerprint", "")
            work.problem = "" if work.fingerprint else record.get("problem") or LOST
            work.results = {cell: Result(**r) for cell, r in record.get("results", {}).items()}
            work.repairs, work.remarks = record.get("repairs", []), record.get("remarks", [])
        stored = StoredWork(work, notebook, json.dumps(notebook).encode() if notebook else None)
        stored.add_present(marked.get(key, {}))
        yield stored


def _owner(stored: Owner, file: str) -> Owner:
    """Format 1 could take a number in a Canvas file's own name for its student."""
    if not stored.return_as or "assignsubmission" in stored.return_as:
        return stored._replace(system="Moodle" if stored.return_as else "folders")
    name = file or stored.return_as
    is_blackboard = "_attempt_" in name
    return (not is_blackboard and canvas.owner_of(PurePosixPath(name))) or stored


def _key(student: str) -> str:
    return student if SAFE_KEY.fullmatch(student) else key_for(student)
