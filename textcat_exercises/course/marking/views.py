"""What the page shows of one answer, as pieces of HTML in which a student's text stays text."""

import functools
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from ... import catalogue
from ...display.markdown import markdown_html
from ...display.pages import render
from ..ledger.answers import whole_answers
from ..ledger.ledger import Ledger
from ..ledger.work import THE_FILE, Work
from ..notebook.lessons import grade_id, role
from ..notebook.questions import questions_of
from ..reports.cells import cell_html, code_html, outputs_html, without_docstrings
from ..reports.feedback import cards_of

SECTION = re.compile(r"(?m)^##? ")
TAG_OR_HOME = re.compile(r"<[^>]*>|(?P<home>(\b[A-Za-z]:)?[/\\]+(Users|home)[/\\]+[^/\\<\n]+)")
ONLY_THE_START = "The notebook is not in this backup, so this is only its start. Grade it again."
ELSEWHERE = "The answer may be in the text or the file below."


class AnswerView:
    def __init__(
        self, ledger: Ledger, work: Work, same_id: list[Work], hides_names: bool = False
    ) -> None:
        """`same_id` are the other students who entered this one's personal id."""
        self.work, self.same_id, self.hides_names = work, same_id, hides_names
        self.cells = ledger.cells(work)

    def of(self, cell: str) -> dict[str, Any]:
        """`outputs` are of the question's own section, and `earlier` of the rest."""
        is_written = cell != THE_FILE and cell not in self.work.results
        parts = self._written(cell) if is_written else self._code(cell)
        if self.hides_names:
            parts = {name: [*map(_without_login, pieces)] for name, pieces in parts.items()}
        if self.hides_names and self.work.personal_id:
            parts |= {
                name: [*map(self._without_id, parts[name])] for name in parts if name != "answer"
            }
        if why := self.work.in_doubt.get(cell):
            why = ELSEWHERE if cell in self.work.blank else f"{why}."
            parts["answer"].insert(
                0, Markup('<p class="remark"><b>In doubt:</b> {}</p>').format(why)
            )
        return parts | {"remarks": list(self._remarks(cell)), "documents": self._documents()}

    def _written(self, question: str) -> dict[str, list[Markup]]:
        cells, lesson = self.cells, self.work.lesson
        place = next((n for n, cell in enumerate(cells) if grade_id(cell) == question), None)
        if place is None:
            return {"answer": [markdown_html(self.work.texts.get(question, ""))]}
        is_task = cells[place].metadata.nbgrader.get("task")
        # What the student added below belongs to the answer, and is all that a task has.
        own = [] if is_task or question in self.work.blank else [cells[place]]
        for cell in cells[place + 1 :]:
            if role(cell) or lesson.supplies(cell.source):
                break
            if is_task or cell.get("outputs"):
                own.append(cell)
        outputs: list[Markup] = []
        earlier: list[Markup] = []
        shown = outputs
        for cell in reversed(cells[:place]):
            if cell.cell_type == "code" and role(cell) != "test" and (made := outputs_html(cell)):
                code = Markup("<details><summary>Code</summary>{}</details>")
                shown.append(made + code.format(code_html(cell.source)))
            elif outputs and cell.cell_type == "markdown" and SECTION.search(cell.source):
                shown = earlier
        return {
            "answer": [*map(cell_html, own)] or [Markup('<p class="quiet">Left blank.</p>')],
            "task": self._personal_task(cells[:place]),
            "outputs": outputs,
            "earlier": earlier,
        }

    def _code(self, test: str) -> dict[str, list[Markup]]:
        work = self.work
        own = [c for c in self.cells if role(c) != "test" and not work.lesson.supplies(c.source)]
        if test == THE_FILE:
            return {"answer": [*map(cell_html, own)]}
        tests = list(map(grade_id, work.lesson.cells("test")))
        card = cards_of(work, is_automatic=True)[tests.index(test)]
        if not card.result.line:
            texts = {grade_id(cell): text for cell, text in whole_answers(work.lesson, self.cells)}
            card = card._replace(code=texts.get(test, work.texts.get(test, "")).splitlines())
        return {
            "answer": [Markup(render("marking_card.html", one=card._replace(comment="")))],
            "task": self._personal_task([]),
            "earlier": [*map(cell_html, own)],
        }

    def _personal_task(self, above: list[NotebookNode]) -> list[Markup]:
        """Where each student has another task: its key, and what they found and wrote before."""
        exercises, parts = catalogue.built_in().exercises, []
        for result in (one for one in self.work.results.values() if one.name in exercises):
            if task := exercises[result.name].personal_task:
                key = _key(task.key, result.personal_id)
                found = [cell for cell in above if grade_id(cell) == result.name]
                parts.append(_titled("The key to their task", code_html(key)))
                parts += [
                    _titled(result.headline, code_html(without_docstrings(c.source))) for c in found
                ]
        titles = {one.id: one.title for one in questions_of(self.work.lesson)} if parts else {}
        answered = titles.keys() - self.work.blank
        written = (cell for cell in reversed(above) if grade_id(cell) in answered)
        return parts + [_titled(titles[grade_id(cell)], cell_html(cell)) for cell in written]

    def _remarks(self, cell: str) -> Iterator[Markup]:
        work, note = self.work, Markup("<b>{}</b> {}")
        if not self.cells:
            yield note.format("Note:", ONLY_THE_START)
        if cell == THE_FILE and not self.hides_names:
            yield note.format("File:", f"{work.file}, {work.time}" if work.time else work.file)
        if self.same_id:
            others = "another student" if self.hides_names else "; ".join(map(str, self.same_id))
            yield note.format("Shared id:", f"{others} entered the same id, and so the same task.")
        for own in self.cells if cell not in work.results else []:
            if own.id in work.loose:
                yield _titled("Elsewhere in the notebook:", cell_html(own))
        for answer, mark in (one for one in work.set_aside if one.answer.cell == cell):
            title = "Set aside, since the answer or its points changed:"
            text = code_html(answer.text) if cell in work.results else markdown_html(answer.text)
            comment = Markup('<p class="typed">{}</p>').format(mark.comment)
            yield _titled(f"{title} {mark.told(answer.points)}.", comment + text)
        repairs = [one.partition(": ")[2] for one in work.repairs if one.startswith(f"{cell}: ")]
        yield from (note.format("Note:", f"{text}.") for text in repairs + work.remarks)

    def _documents(self) -> list[tuple[str, str]]:
        return [
            (stored, f"file{PurePosixPath(name).suffix}" if self.hides_names else name)
            for stored, name in (self.work.documents | self.work.other_files).items()
        ]

    def _without_id(self, html: Markup) -> Markup:
        """Only between tags, where no picture is."""
        id = re.escape(Markup.escape(self.work.personal_id))
        own = re.compile(rf"<[^>]*>|&#?\w+;|(?P<id>(?<!\w)(?<!\d\.){id}(?!\w|\.\d))", re.IGNORECASE)
        return Markup(own.sub(lambda found: "(id)" if found["id"] else found[0], html))


def _without_login(html: Markup) -> Markup:
    """Warnings and tracebacks have the paths of the student's machine."""
    return Markup(TAG_OR_HOME.sub(lambda found: "~" if found["home"] else found[0], html))


@functools.lru_cache(maxsize=1000)
def _key(key_for: Any, personal_id: str) -> str:
    try:
        return key_for(personal_id)
    except ValueError:
        return "They entered no id, and so worked on the practice task."


def _titled(title: str, html: Markup) -> Markup:
    return Markup("<b>{}</b><blockquote>{}</blockquote>").format(title, html)
