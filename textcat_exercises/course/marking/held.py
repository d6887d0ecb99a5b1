"""The page of held grades: what is in doubt, and a person's word on it."""

from typing import Any, NamedTuple

from markupsafe import Markup

from ...display.markdown import markdown_html
from ...display.pages import render
from ...errors import TextcatError
from ..ledger.ledger import Ledger
from ..ledger.work import THE_FILE, Mark, Work
from ..notebook.lessons import grade_id
from ..notebook.questions import questions_of
from ..reports.feedback import Card, cards_of
from .answers import loose_prose, own_cells
from .marks import Outdated
from .points import read_points


class Doubt(NamedTuple):
    cell: str
    reason: str
    mark: Mark
    card: Card | None
    """For an exercise."""
    question: Markup
    """For a written answer."""


def works_in_doubt(ledger: Ledger) -> list[Work]:
    """Also those that are settled, so that a word can be taken back."""
    lessons = map(ledger.folder.lesson, ledger.lessons())
    return [work for one in lessons for work in ledger.works(one).values() if work.in_doubt]


def count(ledger: Ledger) -> int:
    return sum(bool(work.held) for work in works_in_doubt(ledger))


def held_page(ledger: Ledger, **values: Any) -> str:
    sections = [(work, _doubts(work), loose_prose(ledger, work)) for work in works_in_doubt(ledger)]
    return render("held.html", sections=sections, version=version, **values)


def notebook_page(ledger: Ledger, lesson: str, key: str) -> str:
    for work in works_in_doubt(ledger):
        if (work.lesson.name, work.key) == (lesson, key):
            return render("submitted_cells.html", work=work, cells=own_cells(ledger, work))
    raise Outdated("This notebook is no longer in doubt.")


def _doubts(work: Work) -> list[Doubt]:
    cards = dict(zip(map(grade_id, work.lesson.cells("test")), cards_of(work), strict=True))
    questions = {one.id: markdown_html(one.text) for one in questions_of(work.lesson)}
    return [
        Doubt(
            cell, why, work.marks.get(cell, Mark()), cards.get(cell), questions.get(cell, Markup())
        )
        for cell, why in work.in_doubt.items()
    ]


def settle(ledger: Ledger, form: dict[str, str]) -> None:
    """Confirm the points in the form, or take those back and hold the grade again."""
    cell, is_confirmed = form["cell"], form["action"] == "confirm"
    with ledger.transaction():
        work = _as_seen(ledger, form)
        if is_confirmed and cell != THE_FILE:
            score = read_points(form["points"])
            # Points that are only confirmed stay automatic, and so follow a better regrade.
            if score != work.marks[cell].score:
                _override(ledger, work, cell, score)
        elif cell != THE_FILE:
            _override(ledger, work, cell, None)
        ledger.confirm(work, cell, is_confirmed)


def _as_seen(ledger: Ledger, form: dict[str, str]) -> Work:
    for work in works_in_doubt(ledger):
        is_meant = (work.lesson.name, work.key) == (form["lesson"], form["student"])
        if (
            is_meant
            and form["cell"] in work.in_doubt
            and version(work, form["cell"]) == form["version"]
        ):
            return work
    raise Outdated("Not saved: this was graded again or marked elsewhere. Here it is as it stands.")


def version(work: Work, cell: str) -> str:
    return f"{work.evidence(cell)}-{work.marks.get(cell, Mark()).score}"


def _override(ledger: Ledger, work: Work, cell: str, score: float | None) -> None:
    maximum = work.answers[cell].points
    if score is not None and not 0 <= score <= maximum:
        raise TextcatError(f"Not saved: the points must be from 0 to {maximum:g}, not {score:g}.")
    ledger.gradebook.db.expire_all()
    ledger.gradebook.rows(work)[0][cell].manual_score = score
