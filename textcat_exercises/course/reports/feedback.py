"""One student's feedback page."""

from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup
from nbformat import NotebookNode

from ...checking import Result
from ...display.markdown import markdown_html
from ...display.pages import render
from ..ledger.ledger import Ledger
from ..ledger.marks import Item, Mark
from ..ledger.work import Work
from ..notebook.lessons import Lesson, exercise_of, grade_id, role
from ..notebook.questions import WrittenQuestion, questions_of
from .cells import cell_html


class Card(NamedTuple):
    result: Result
    """With the points that count, if the instructor has changed them."""
    comment: str
    code: list[str]
    """The student's code, where the answer is not right. `result.line` counts in it."""


def cards_of(work: Work, is_automatic: bool = False) -> list[Card]:
    """One for each test cell, in their order. With `is_automatic`, as the checks left them."""
    cards, above = [], ""
    for cell in work.lesson.template.cells if work.is_graded else []:
        above = grade_id(cell) if role(cell) == "answer" else above
        if role(cell) != "test":
            continue
        result, mark = work.results[grade_id(cell)], work.mark(grade_id(cell))
        # Plain assertions don't name their answer's cell.
        answer = (
            exercise_of(cell) if exercise_of(cell) in work.texts.keys() - work.results else above
        )
        is_plain = result.status in ("right", "not attempted")
        code = "" if is_plain else result.source if result.line else work.texts.get(answer, "")
        shown = result if is_automatic else _with_hand_work(result, mark)
        cards.append(Card(shown, mark.comment, code.splitlines()))
    return cards


def _with_hand_work(result: Result, mark: Mark) -> Result:
    if not mark.by_hand or mark.score is None:
        return result
    words = ["Your instructor set these points."] if mark.given is not None else []
    words += [f"They include {mark.extra:g} of extra credit."] if mark.extra else []
    words += [f"The automatic check said: {result.advice}"] if result.advice else []
    status = "right" if mark.score >= result.max_points else "wrong"
    return replace(result, status=status, points=mark.score, advice=" ".join(words))


class MarkedAnswer(NamedTuple):
    question: WrittenQuestion
    asked: Markup
    answer: Markup
    mark: Mark
    missed: list[Item]


class FeedbackPages:
    """Of one lesson."""

    def __init__(self, ledger: Ledger, lesson: Lesson) -> None:
        self._ledger, self._entered = ledger, ledger.note(lesson.name, "entered")
        self._questions = [
            (one, markdown_html(one.text), ledger.log.items_of(lesson.name, one.id, one.points))
            for one in questions_of(lesson)
        ]

    def page(self, work: Work) -> str:
        latest = self._entered.get(work.owner.id, [])[-1:]
        in_lms = (f"{lms:g} of {most:g}" for lms, most, grade in latest if grade == work.grade)
        return render(
            "feedback.html",
            work=work,
            cards=cards_of(work),
            answers=self._answers(work) if work.is_graded else [],
            in_lms=next(in_lms, ""),
        )

    def _answers(self, work: Work) -> list[MarkedAnswer]:
        cells = {cell.id: cell for cell in self._ledger.cells(work.ruling.author or work)}
        answers = []
        for question, asked, items in self._questions:
            mark, answer = work.mark(question.id), markdown_html(work.texts.get(question.id, ""))
            if question.id in work.blank:
                answer = _elsewhere(work, cells) if question.id in work.unsure else Markup()
            elif question.id in cells:
                answer = cell_html(cells[question.id])
            # Handing in nothing must not be a way to get the rubric.
            is_short = mark.given is not None and mark.given < question.points
            missed = (
                _missed(items, mark)
                if is_short and (question.id not in work.blank or mark.given)
                else []
            )
            answers.append(MarkedAnswer(question, asked, answer, mark, missed))
        return answers


def _elsewhere(work: Work, cells: dict[str, NotebookNode]) -> Markup:
    """What the marker is shown in place of a blank answer."""
    files = (Markup("<p>Handed in too: {}</p>").format(name) for name in work.documents.values())
    return Markup().join([*(cell_html(cells[id]) for id in work.loose if id in cells), *files])


def _missed(items: list[Item], mark: Mark) -> list[Item]:
    earned = [text for text, points in mark.items if points > 0]
    on_offer = (item for item in items if (item.points or 0) > 0 and not item.is_removed)
    return [item for item in on_offer if item.text not in earned]
