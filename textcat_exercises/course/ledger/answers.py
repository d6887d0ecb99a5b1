"""What a mark by hand refers to, so that it can be told when that has changed."""

import ast
import hashlib
from collections.abc import Iterator

from nbformat import NotebookNode

from ..notebook.cell_code import as_python, bound_names, defined_names
from ..notebook.lessons import Lesson, exercise_of, grade_id, points_of, role
from .work import Answer

MOST_TEXT = 2_000

Cells = list[NotebookNode]


def answers_of(lesson: Lesson, notebook: NotebookNode) -> tuple[dict[str, Answer], dict[str, str]]:
    """By grade id: each cell's answer, and the start of its text."""
    answers, texts = {}, {}
    for cell, text in whole_answers(lesson, notebook.cells):
        digest = digest_of(text, cell)
        answers[grade_id(cell)] = Answer(digest, 0 if role(cell) == "answer" else points_of(cell))
        texts[grade_id(cell)] = text[:MOST_TEXT]
    return answers, texts


def whole_answers(lesson: Lesson, notebook: Cells) -> Iterator[tuple[NotebookNode, str]]:
    """Each graded cell with its text. For a test, that is the student's code behind it."""
    above = None
    cells = {grade_id(cell): cell for cell in notebook if role(cell) == "answer"}
    for cell in (cell for cell in notebook if role(cell) in ("answer", "test", "written")):
        above, text = cell if role(cell) == "answer" else above, cell.source.strip()
        if role(cell) == "test":
            home = cells.get(exercise_of(cell), above)
            text = "\n".join(_code_behind(home, lesson, notebook)) if home else ""
        yield cell, text


def digest_of(text: str, cell: NotebookNode) -> str:
    return hashlib.sha256(ascii((text, cell.get("attachments"))).encode()).hexdigest()[:16]


def _code_behind(answer: NotebookNode, lesson: Lesson, notebook: Cells) -> list[str]:
    """The answer, and the student's cells that define or touch a helper which it names.

    It errs towards too many, which only asks the marker to look again.
    """
    exercises = {name for cell in lesson.cells("answer") for name in defined_names(cell.source)}
    typed = [
        cell
        for cell in notebook
        if cell.cell_type == "code" and role(cell) != "test" and not lesson.supplies(cell.source)
    ]
    chosen, count = {answer.id: answer}, 0
    while count < (count := len(chosen)):
        statements = [node for cell in chosen.values() for node in as_python(cell.source)[1]]
        own = [node for node in statements if not isinstance(node, ast.Import | ast.ImportFrom)]
        helpers = set().union(*map(bound_names, own))
        needed = helpers.union(*map(_named, statements))
        for cell in typed:
            source, nodes, _ = as_python(cell.source)
            defines = defined_names(source).union(*map(bound_names, nodes)) & needed
            touches = not role(cell) and set().union(*map(_named, nodes)) & (helpers - exercises)
            if defines or touches or "%%writefile" in cell.source:
                chosen[cell.id] = cell
    return [cell.source for cell in notebook if cell.id in chosen]


def _named(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
