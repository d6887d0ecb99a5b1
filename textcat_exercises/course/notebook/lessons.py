"""A course folder and its lessons."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ...errors import TextcatError
from ...files import PACKAGE, files_in
from .cell_code import HIDDEN_TESTS
from .companions import hidden_files
from .reading import has_conflict_markers, part_of
from .stamp import first_release, source_digest

MASTERS, RELEASED = "solutions", "notebooks"
COLAB_CELL = "colab-set-up"
# In a repaired cell's metadata: see `Cell.output_numbers`.
OUTPUT_NUMBERS = "textcat_output_numbers"
CHECK_CALL = re.compile(r"""(?m)^[^#\n]*?\bcheck\(\s*["'](\w+)["']""")


def grade_id(cell: Any) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def role(cell: Any) -> str:
    """ "answer" (code), "test", "written" (marked by hand), "locked", or "" for any other cell."""
    flags = cell.metadata.get("nbgrader", {})
    if flags.get("task") or (flags.get("grade") and flags.get("solution")):
        return "written"
    roles = {"grade": "test", "solution": "answer", "locked": "locked"}
    return next((name for flag, name in roles.items() if flags.get(flag)), "")


def points_of(cell: Any) -> float:
    return float(cell.metadata.nbgrader.points)


def exercise_of(test: Any) -> str:
    """The exercise that a test cell checks; for a cell of plain assertions, the cell's id."""
    call = CHECK_CALL.search(test.source)
    return call[1] if call else grade_id(test)


def is_as_released(cell: Any) -> bool:
    """Whether the cell still has the checksum that nbgrader gave it, in whichever release."""
    flags = part_of(cell.metadata, "nbgrader", dict)
    is_graded, is_solution = bool(flags.get("grade")), bool(flags.get("solution"))
    is_locked = not is_solution and (is_graded or bool(flags.get("locked")))
    parts = [cell.source, cell.cell_type, is_graded, is_solution, is_locked, flags.get("grade_id")]
    points = flags.get("points")
    parts += [float(points)] if is_graded and isinstance(points, int | float) else []
    checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
    return checksum.hexdigest() == flags.get("checksum")


def read_course_notebook(path: Path) -> NotebookNode:
    if has_conflict_markers(path.read_bytes()):
        remedy = "Run `textcat release`" if path.parent.parent.name == RELEASED else "Resolve them"
        raise TextcatError(f"{path} has git conflict markers in it. {remedy}.")
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise TextcatError(f"{path} is not a readable notebook: {str(error)[:200]}") from error


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    folder: Path
    template: NotebookNode
    """The student notebook, with the master's hidden tests if there are any."""
    hidden_files: dict[Path, bytes] = field(default_factory=dict)
    """What only those tests read. It lies beside the master."""

    def cells(self, wanted: str) -> list[NotebookNode]:
        return self._by_role.get(wanted, [])

    @cached_property
    def _by_role(self) -> dict[str, list[NotebookNode]]:
        found: dict[str, list[NotebookNode]] = {}
        for cell in self.template.cells:
            found.setdefault(role(cell), []).append(cell)
        return found

    @cached_property
    def graded(self) -> list[NotebookNode]:
        """The tests, and then the written answers."""
        return self.cells("test") + self.cells("written")

    def maximum(self, wanted: str) -> float:
        return sum(map(points_of, self.cells(wanted)))

    @property
    def points(self) -> float:
        return sum(map(points_of, self.graded))

    @property
    def outline(self) -> list[tuple[str, float, str]]:
        """All that its scores depend on, but for the companions."""
        return [(grade_id(cell), points_of(cell), cell.source) for cell in self.graded]

    def supplies(self, source: str) -> bool:
        """Whether a cell is as the lesson handed it out, in this release or the first."""
        return source_digest(source) in self._supplied

    @cached_property
    def _supplied(self) -> set[str]:
        return {*first_release(), *(source_digest(cell.source) for cell in self.template.cells)}

    @cached_property
    def companions(self) -> dict[Path, bytes]:
        """The files that are beside the notebook when it runs."""
        paths = (path for path in files_in(self.folder) if path.suffix != ".ipynb")
        return {path: (self.folder / path).read_bytes() for path in paths} | self.hidden_files

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr((self.template.cells, self.companions)).encode()).hexdigest()


class Course:
    def __init__(self, root: Path | None = None) -> None:
        """Without a root, the course that was installed with the package."""
        self.root = root or (PACKAGE if (PACKAGE / RELEASED).is_dir() else PACKAGE.parent)
        self.released = self.root / RELEASED
        if not self.released.is_dir():
            raise TextcatError(
                f"{self.root} is not a course: it has no {RELEASED}/ folder. `textcat release` "
                f"makes one from {MASTERS}/."
            )

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        """The notebooks that have graded cells."""
        return {one.name: one for one in map(self.read_lesson, self.names) if one.graded}

    @cached_property
    def names(self) -> list[str]:
        """Of all its notebooks, graded or not."""
        return sorted(p.stem for p in self.released.glob("*/*.ipynb") if p.stem == p.parent.name)

    @cached_property
    def file_names(self) -> tuple[str, ...]:
        """Of all that is handed out."""
        return tuple({path.name for path in files_in(self.released)})

    def lesson(self, name: str) -> Lesson:
        return self.lessons[whole_name(name, self.lessons)]

    def master(self, name: str) -> Path:
        """A course that was handed out has no such file."""
        return self.root / MASTERS / name / f"{name}.ipynb"

    def as_handed_out(self, name: str) -> Lesson:
        folder = self.released / name
        return Lesson(name, folder, read_course_notebook(folder / f"{name}.ipynb"))

    def read_lesson(self, name: str) -> Lesson:
        lesson, path = self.as_handed_out(name), self.master(name)
        if not path.exists():
            return lesson
        master = read_course_notebook(path)
        hidden = hidden_files(path.parent, master, lesson.template)
        add_hidden_tests(lesson.template, master)
        return Lesson(name, lesson.folder, lesson.template, hidden)


def whole_name(start: str, names: Collection[str]) -> str:
    """The lesson of this name, or else the only one that starts so."""
    found = [start] if start in names else [name for name in names if name.startswith(start)]
    if len(found) != 1:
        raise TextcatError(f"Choose a lesson from {', '.join(names)}; not {start!r}.")
    return found[0]


def add_hidden_tests(template: NotebookNode, master: NotebookNode) -> None:
    sources = {grade_id(cell): cell.source for cell in master.cells}
    for cell in (cell for cell in template.cells if role(cell) in ("test", "written")):
        cell.source = "\n".join(
            [cell.source, *HIDDEN_TESTS.findall(sources.get(grade_id(cell), ""))]
        )
