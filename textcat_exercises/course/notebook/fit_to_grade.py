"""Refusing a lesson whose grades would not be the ones that its author means."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from ... import catalogue
from ...errors import TextcatError
from .cell_code import HIDDEN_TESTS, as_python, defined_names
from .companions import handed_out, has_content
from .lessons import (
    CHECK_CALL,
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
    """A test cell earns what one `check` gives. Any other result would be lost."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    # Plain assertions may have a helper of their own that is called `check`.
    has_helper = any("check" in defined_names(source) for source in code)
    imported = (node for source in code for node in _nodes(source) if isinstance(node, ast.alias))
    names = {"check", *(alias.asname for alias in imported if alias.name == "check")}
    for cell in (cell for cell in notebook.cells if role(cell) == "test"):
        if has_helper and not CHECK_CALL.search(cell.source):
            continue
        calls = [
            node
            for node in _nodes(cell.source)
            if isinstance(node, ast.Call)
            and ast.unparse(node.func).removeprefix("textcat_exercises.") in names
        ]
        if calls and (len(calls) > 1 or calls[0] not in _kept_values(as_python(cell.source)[1])):
            raise TextcatError(
                f"{name}: the test cell {grade_id(cell)} may call `check` only once, on a line of "
                "its own, outside any loop or `assert`. Give each check a test cell of its own."
            )


def _nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in as_python(source)[1] for node in ast.walk(statement))


def _kept_values(statements: list[ast.stmt], is_top: bool = True) -> Iterator[ast.expr]:
    """The values that the grader sees: those of top-level expressions, and of assignments."""
    for statement in statements:
        if isinstance(statement, ast.Assign) or (is_top and isinstance(statement, ast.Expr)):
            yield statement.value
        elif isinstance(statement, ast.With | ast.Try):
            yield from _kept_values(statement.body, is_top=False)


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
