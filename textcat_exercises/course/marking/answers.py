"""A student's answer and their outputs, from the sanitized notebook, as HTML."""

import json
import re
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode, from_dict

from ...display.markdown import markdown_html, picture_html
from ..ledger.answers import digest_of
from ..ledger.ledger import SET_ASIDE_ID, Ledger
from ..ledger.work import Work
from ..notebook import sanitize
from ..notebook.lessons import grade_id, role
from ..notebook.reading import text_of
from .marks import Entry, Marks

SECTION = re.compile(r"(?m)^##? ")
UNAVAILABLE = (
    "This notebook is being graded again, or its graded copy was changed or lost. If it does not "
    "come back, run textcat grade."
)


def answer_view(marks: Marks, entry: Entry) -> dict[str, Any]:
    """`outputs` are of the question's own section, and `earlier` of the rest; the nearest first."""
    cells = _cells(marks.ledger, entry.work)
    place = next((n for n, cell in enumerate(cells) if grade_id(cell) == marks.question.id), None)
    if place is None or digest_of(cells[place].source.strip(), cells[place]) != entry.answer.digest:
        return {"html": "", "outputs": [], "earlier": [], "problem": UNAVAILABLE}
    answer, is_task = cells[place], cells[place].metadata.nbgrader.get("task")
    # What the student added below belongs to the answer, and is all that a task has.
    own = [] if is_task else [answer]
    for cell in cells[place + 1 :]:
        if role(cell) or marks.lesson.supplies(cell.source):
            break
        if is_task or cell.get("outputs"):
            own.append(cell)
    outputs: list[Markup] = []
    earlier: list[Markup] = []
    shown = outputs
    for cell in reversed(cells[:place]):
        if cell.cell_type == "code" and role(cell) != "test" and (made := _outputs(cell)):
            code = Markup("<details><summary>Code</summary><pre>{}</pre></details>")
            shown.append(made + code.format(cell.source))
        elif outputs and cell.cell_type == "markdown" and SECTION.search(cell.source):
            shown = earlier
    html = Markup().join(map(_whole, own))
    return {"html": html, "outputs": outputs, "earlier": earlier, "problem": ""}


def loose_prose(ledger: Ledger, work: Work) -> list[Markup]:
    """The cells with text that belongs to no question."""
    return [_whole(cell) for cell in _cells(ledger, work) if cell.get("id") in work.loose]


def own_cells(ledger: Ledger, work: Work) -> list[Markup]:
    return [_whole(c) for c in _cells(ledger, work) if not work.lesson.supplies(c.source)]


def _cells(ledger: Ledger, work: Work) -> list[NotebookNode]:
    try:
        notebook = json.loads(ledger.folder.graded_notebook(work).read_bytes())
    except (OSError, ValueError):
        return []
    # JupyterLab saves a source as a list of lines.
    cells = (from_dict(cell | {"source": text_of(cell["source"])}) for cell in notebook["cells"])
    return [cell for cell in cells if not cell.get("id", "").startswith(SET_ASIDE_ID)]


def _whole(cell: NotebookNode) -> Markup:
    if cell.cell_type == "code":
        return Markup("<pre>{}</pre>").format(cell.source) + _outputs(cell)
    return markdown_html(cell.source, cell.get("attachments"))


def _outputs(cell: NotebookNode) -> Markup:
    parts = []
    for output, text in zip(cell.outputs, sanitize.texts(cell.outputs), strict=True):
        if picture := picture_html(output.get("data", {}), "A picture among the outputs"):
            parts.append(picture)
        elif text.strip() and text != sanitize.LABEL:
            parts.append(Markup("<pre>{}</pre>").format(text.rstrip()))
    return Markup().join(parts)
