"""Refusing a lesson whose grades would not be the ones that its author means."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from ... import catalogue
from ...errors import TextcatError
from .cell_code import as_python
from .companions import handed_out, has_content
from .lessons import (
    CHECK_CALL,
    HIDDEN_TESTS,
    Course,
    Lesson,
    grade_id,
    points_of,
    read_course_notebook,
    role,
)

STATED_POINTS = re.compile(r", points=[\d.]+")


def require_fit_to_grade(course: Course, lesson: Lesson) -> None:
    if changed := next(_unreleased(course.master(lesson.name), lesson), None):
        raise TextcatError(f"{changed} has changed since it was released. Run `textcat release`.")
    catalogue.in_folder(lesson.folder)
    require_one_check_a_cell(lesson.template, lesson.name)


def require_one_check_a_cell(notebook: NotebookNode, name: str | Path) -> None:
    """A test cell earns what one `check` gives. Another one's result would be lost."""
    for cell in (cell for cell in notebook.cells if role(cell) == "test"):
        # Plain assertions may have a helper of their own that is called `check`.
        if not CHECK_CALL.search(cell.source) and "textcat_exercises" not in cell.source:
            continue
        statements = as_python(cell.source)[1]
        calls = [call for statement in statements for call in _checks_in(statement)]
        alone = [getattr(statement, "value", None) for statement in statements]
        if len(calls) > 1 or any(call not in alone for call in calls):
            raise TextcatError(
                f"{name}: the test cell {grade_id(cell)} may call `check` only once, on a line of "
                "its own. Give each check a test cell of its own."
            )


def _checks_in(node: ast.AST) -> Iterator[ast.Call]:
    """But for those in an `assert`, which count by raising."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "check":
        yield node
    for part in () if isinstance(node, ast.Assert) else ast.iter_child_nodes(node):
        yield from _checks_in(part)


def _unreleased(path: Path, lesson: Lesson) -> Iterator[Path]:
    """The files under solutions/ whose changes would bear on a grade, were they released."""
    if not path.exists():
        return
    master = read_course_notebook(path)
    if _graded_parts(master) != _graded_parts(lesson.template):
        yield path
    for name in handed_out(path.parent, master, lesson.template, lesson.folder):
        if not has_content(lesson.folder / name, (path.parent / name).read_bytes()):
            yield path.parent / name


def _graded_parts(notebook: NotebookNode) -> list[tuple[str, float, list[str]]]:
    """The points, and the code that the grader takes from the lesson and not from the student."""
    parts = []
    for cell in notebook.cells:
        points = points_of(cell) if role(cell) in ("test", "written") else 0
        if role(cell) in ("test", "locked") and cell.cell_type == "code":
            code = STATED_POINTS.sub("", HIDDEN_TESTS.sub("", cell.source))
            parts.append((grade_id(cell), points, list(filter(str.strip, code.splitlines()))))
        elif role(cell) == "written":
            parts.append((grade_id(cell), points, []))
    return parts
