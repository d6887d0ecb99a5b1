"""One student's feedback page."""

import contextlib
import json
import textwrap
from dataclasses import replace
from typing import NamedTuple

from ...checking import Result
from ...display.markdown import markdown_html
from ...display.pages import render
from ..ledger.folder import GradingFolder
from ..ledger.work import Mark, Work
from ..notebook.lessons import exercise_of, grade_id, role
from ..notebook.questions import WrittenQuestion, questions_of


class Card(NamedTuple):
    result: Result
    """With the points that count, if the instructor has changed them."""
    comment: str
    code: list[str]
    """The student's code, where the answer is not right. `result.line` counts in it."""


def cards_of(work: Work) -> list[Card]:
    """One for each test cell, in their order."""
    cards, above = [], ""
    for cell in work.lesson.template.cells if work.is_graded else []:
        above = grade_id(cell) if role(cell) == "answer" else above
        if role(cell) != "test":
            continue
        result, mark = work.results[grade_id(cell)], work.marks.get(grade_id(cell), Mark())
        # The formgrader keeps a comment with the answer's cell. Plain assertions don't name theirs.
        answer = (
            exercise_of(cell) if exercise_of(cell) in work.texts.keys() - work.results else above
        )
        is_plain = result.status in ("right", "not attempted")
        code = "" if is_plain else result.source if result.line else work.texts.get(answer, "")
        shown = (
            _overridden(result, mark.score) if mark.by_hand and mark.score is not None else result
        )
        cards.append(Card(shown, work.marks.get(answer, Mark()).comment, code.splitlines()))
    return cards


def _overridden(result: Result, points: float) -> Result:
    found = f" The automatic check said: {result.advice}" if result.advice else ""
    status = "right" if points >= result.max_points else "wrong"
    return replace(
        result, status=status, points=points, advice=f"Your instructor set these points.{found}"
    )


def feedback_page(folder: GradingFolder, work: Work) -> str:
    entered, total = work.entered or ("", None)
    return render(
        "feedback.html",
        work=work,
        cards=cards_of(work),
        questions=_questions(folder, work) if work.is_graded else [],
        in_lms=entered if total == work.total and not work.held else "",
    )


def _questions(folder: GradingFolder, work: Work) -> list[tuple[WrittenQuestion, str, Mark, str]]:
    cells = {}
    with contextlib.suppress(OSError, ValueError):
        cells = {c["id"]: c for c in json.loads(folder.graded_notebook(work).read_bytes())["cells"]}
    questions: list[tuple[WrittenQuestion, str, Mark, str]] = []
    for question, mark in zip(questions_of(work.lesson), work.marks_of("written"), strict=True):
        cell = cells.get(question.id, {"source": work.texts.get(question.id, "")})
        is_code = cell.get("cell_type") == "code"
        text = textwrap.indent(cell["source"], "    ") if is_code else cell["source"]
        answer = "" if question.id in work.blank else markdown_html(text, cell.get("attachments"))
        questions.append((question, answer, mark, mark.comment and markdown_html(mark.comment)))
    return questions
