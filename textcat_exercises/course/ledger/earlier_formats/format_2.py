"""Format 2 kept the results in the database, and hand work in three more tables."""

import json
from collections.abc import Iterator

from ...notebook.lessons import Lesson
from ..ledger import Ledger
from ..marks import FROM_MASTER, Item, short_digest
from ..work import Answer, Work
from .stored import Given, HandWork, StoredWork, graded_notebook, hand_work_in

# By lesson, cell, student, digest, maximum and score: the items behind that score.
Applied = dict[tuple[str, str, str, str, float, float | None], list[Item]]


def lesson_names(ledger: Ledger) -> list[str]:
    return [name for (name,) in ledger.sql("SELECT DISTINCT lesson FROM textcat_work")]


def stored_works(ledger: Ledger, lessons: list[Lesson]) -> Iterator[StoredWork]:
    folder, hand_work = ledger.folder, hand_work_in(ledger)
    for lesson in lessons:
        query = "SELECT json FROM textcat_work WHERE lesson = ?"
        for (text,) in ledger.sql(query, lesson.name).fetchall():
            fields = json.loads(text)
            _, entered, reported = (fields.pop(name) for name in ("copies", "entered", "reported"))
            work = Work.loads(lesson, json.dumps(fields))
            path = folder.records / lesson.name / f"{work.key}.ipynb"
            stored = StoredWork(
                work,
                graded_notebook(folder, lesson.name, work.key),
                path.read_bytes() if path.exists() else None,
                list(_set_aside(ledger, work)),
                reported,
                entered,
            )
            stored.add_present(hand_work.get((lesson.name, work.key), {}))
            yield stored


def _set_aside(ledger: Ledger, work: Work) -> Iterator[Given]:
    query = "SELECT * FROM textcat_set_aside WHERE lesson = ? AND student = ? ORDER BY number"
    rows = ledger.sql(query, work.lesson.name, work.owner.id)
    for _, _, _, cell, digest, points, *hand, text in rows:
        yield Given(cell, Answer(digest, points), text, HandWork(*hand))


def rubric(ledger: Ledger, marker: str) -> tuple[list[Item], Applied]:
    items = {}
    for number, *fields, is_from_master, is_removed in ledger.sql("SELECT * FROM textcat_item"):
        id = (FROM_MASTER if is_from_master else "") + short_digest(number, *fields)
        items[number] = Item._make([id, *fields, marker, 0, number, bool(is_removed)])
    applied = {
        (*answer, score): [items[number] for number in json.loads(numbers)]
        for *answer, numbers, score in ledger.sql("SELECT * FROM textcat_applied")
    }
    return list(items.values()), applied
