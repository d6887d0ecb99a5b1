"""`grades.csv`, for the instructor's spreadsheet."""

from decimal import Decimal
from typing import Any

from ...spreadsheets import csv_text
from ..ledger.work import Work
from ..notebook.lessons import exercise_of

COLUMNS = (
    *("student", "assignment", "status", "score", "max_score"),
    *("written_score", "written_max", "written_unmarked", "total", "name", "late", "file", "notes"),
    *("doubt", "grade"),
)


def grades_table(works: list[Work]) -> str:
    lessons = dict.fromkeys(work.lesson for work in works)
    exercises = [*dict.fromkeys(exercise_of(c) for one in lessons for c in one.cells("test"))]
    ordered = sorted(works, key=lambda work: work.owner.id)
    return csv_text([(*COLUMNS, *exercises), *(_row(work, exercises) for work in ordered)])


def _row(work: Work, exercises: list[str]) -> list[Any]:
    lesson = work.lesson
    tests = zip(lesson.cells("test"), work.marks_of("test"), strict=True)
    points = {exercise_of(cell): mark.score for cell, mark in tests if work.is_graded}
    row = [
        *(work.owner.id, lesson.name, work.status, work.score, lesson.maximum("test")),
        *(work.written, lesson.maximum("written"), work.unmarked),
        None if work.held else work.total,
        *(
            work.name,
            work.lateness,
            work.file,
            "; ".join(work.notes + work.markers_notes),
        ),
        "; ".join(work.held.values()),
        work.grade,
        *map(points.get, exercises),
    ]
    return list(map(short, row))


def short(value: Any) -> Any:
    """Points stay a number, since a negative one as text would be taken for a formula."""
    return Decimal(f"{value:g}") if isinstance(value, float) else value
