"""Telling from its cells which lesson a notebook is."""

from typing import NamedTuple

from nbformat import NotebookNode

from .cell_code import defined_names
from .lessons import Course, Lesson, grade_id, role
from .reading import Cell

GRADED = "answer", "test", "written"
# A lesson that is nearly as much there as the likeliest one may be the one that is meant. So may
# one with all its graded cells.
NEARLY = 0.8


class Recognised(NamedTuple):
    lesson: Lesson
    doubt: str = ""


def recognise(course: Course, cells: list[Cell], *hints: str) -> Recognised | None:
    """The lesson of which the largest share is there. Cells pasted from another don't change that.

    `hints`, such as the file's name, decide only between lessons that are about equally there.
    """
    present = {lesson: _shares_present(lesson, cells) for lesson in course.lessons.values()}
    # The graded cells count for half, and all the others for half. It takes a graded one.
    shares = {one: (graded + others) / 2 for one, (graded, others) in present.items() if graded}
    least = NEARLY * max(shares.values(), default=0)
    likely = [one for one, share in shares.items() if share > least or present[one][0] == 1]
    for hint in hints:
        if len(named := [lesson for lesson in likely if lesson.name in hint]) == 1:
            return Recognised(named[0])
    if not likely:
        return None
    best, *rivals = sorted(likely, key=lambda lesson: -shares[lesson])
    return Recognised(best, f"the notebook may be meant as {rivals[0].name}" if rivals else "")


def _shares_present(lesson: Lesson, cells: list[Cell]) -> tuple[float, float]:
    """Of its graded cells, and of the others."""
    ids = {name for cell in cells for name in (cell.grade_id, cell.id)}
    sources = {cell.source.strip() for cell in cells}
    names = {name for cell in cells for name in defined_names(cell.source)}

    def is_there(own: NotebookNode) -> bool:
        is_same = role(own) != "written" and own.source.strip() in sources
        if role(own) not in GRADED:
            return is_same
        return is_same or grade_id(own) in ids or bool(defined_names(own.source) & names)

    graded = [is_there(own) for own in lesson.template.cells if role(own) in GRADED]
    others = [is_there(own) for own in lesson.template.cells if role(own) not in GRADED]
    return sum(graded) / len(graded), sum(others) / (len(others) or 1)
