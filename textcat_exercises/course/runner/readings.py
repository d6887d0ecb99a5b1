"""The readings of a notebook: which of its cells run, and in which order."""

import re
from typing import Literal, NamedTuple

from nbformat import NotebookNode

from ..notebook.lessons import CHECK_CALL, OUTPUT_NUMBERS, Lesson, exercise_of, grade_id, role
from .worker import Order


class NotebookReading(NamedTuple):
    name: Literal["answers", "definitions", "whole"]
    orders: list[Order]

    def only(self, tests: set[str]) -> list[Order]:
        """The orders up to the last of these tests, without the other exercises' checks."""
        orders = [s for s in self.orders if s.test in tests or not (s.test and s.exercise)]
        last = max(place for place, order in enumerate(orders) if order.test in tests)
        return orders[: last + 1]


def readings(lesson: Lesson, notebook: NotebookNode) -> list[NotebookReading]:
    """From the cheapest to the whole notebook, which alone is needed for a grade to be right.

    The others forgive scratch code that would spoil a run from top to bottom.
    """
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    tests = [_order(cell) for cell in code if role(cell) == "test"]
    # What failed gets a second try before the last tests: its helper may stand further down.
    ending = [Order("retry"), *tests]
    graded = [cell for cell in code if role(cell) not in ("", "test")]
    own = [cell for cell in code if not role(cell) and not lesson.supplies(cell.source)]
    selected = [cell for cell in code if cell in graded or cell in own]
    definitions = [
        Order("answer" if role(cell) else "definitions", cell.source) for cell in selected
    ]
    in_place = [_order(cell)._replace(searches=True) for cell in code]
    return [
        NotebookReading("answers", [*(Order("answer", cell.source) for cell in graded), *ending]),
        *[NotebookReading("definitions", [*definitions, *ending])] * bool(own),
        NotebookReading("whole", [*in_place, *ending]),
    ]


def is_untouched(lesson: Lesson, notebook: NotebookNode, test: NotebookNode) -> bool:
    """Whether nothing that the student typed names the exercise, so that no reading can help."""
    typed = (cell.source for cell in notebook.cells if not lesson.supplies(cell.source))
    exercise = _order(test).exercise
    return bool(exercise) and not any(re.search(rf"\b{exercise}\b", source) for source in typed)


def _order(cell: NotebookNode) -> Order:
    if role(cell) != "test":
        return Order("cell", cell.source, output_numbers=cell.metadata.get(OUTPUT_NUMBERS, ()))
    exercise = exercise_of(cell) if CHECK_CALL.search(cell.source) else ""
    return Order("test", cell.source, grade_id(cell), exercise)
