"""A master in solutions/, and the files that it becomes in notebooks/."""

import hashlib
import re
from functools import cached_property
from pathlib import Path

import nbformat

from ... import catalogue
from ...errors import TextcatError
from ...files import files_in, write_atomically
from ..notebook.cell_code import as_python, bound_names
from ..notebook.companions import handed_out, has_content, hidden_files, maybe_hidden
from ..notebook.lessons import (
    MASTERS,
    RELEASED,
    grade_id,
    points_of,
    read_course_notebook,
    role,
)
from .student_copy import student_copy

# Beside a student copy: the digest of the master that last ran and earned full points.
TRIED = ".master-tried"


class Master:
    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
        self.path, self.target = root / MASTERS / name / f"{name}.ipynb", root / RELEASED / name
        self.notebook = read_course_notebook(self.path)
        self.student_copy = student_copy(self.notebook, self.path)

    @cached_property
    def companions(self) -> dict[Path, bytes]:
        for name in maybe_hidden(self.path.parent, self.notebook, self.student_copy):
            raise TextcatError(
                f"{self.path} cannot be released: a hidden test reads {name}, and the lesson names "
                "its folder, so students would get it. Move it out of that folder. If they are "
                f"meant to have it, put the comment `# {name.name}` into a setup cell."
            )
        names = handed_out(self.path.parent, self.notebook, self.student_copy, self.target)
        return {name: (self.path.parent / name).read_bytes() for name in names}

    @cached_property
    def hidden_files(self) -> dict[Path, bytes]:
        return hidden_files(self.path.parent, self.notebook, self.student_copy)

    @cached_property
    def files(self) -> dict[Path, bytes]:
        """What students get, relative to `target`."""
        text = nbformat.writes(self.student_copy) + "\n"
        return {Path(self.path.name): text.encode(), **self.companions}

    @cached_property
    def dropped_exercises(self) -> list[str]:
        """The built-in exercises that a solution calls, and that no cell defines any more."""
        code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        defined = {
            name for c in code for node in as_python(c.source)[1] for name in bound_names(node)
        }
        answers = "\n".join(cell.source for cell in code if role(cell) == "answer")
        called = set(re.findall(r"(?<![\w.])(\w+)\(", answers))
        return sorted(called & catalogue.built_in().exercises.keys() - defined)

    @property
    def was_tried(self) -> bool:
        """Whether it has passed as it is now. Its prose may have changed since."""
        return has_content(self.target / TRIED, self._digest)

    def note_as_tried(self) -> None:
        write_atomically(self.target / TRIED, self._digest + b"\n")

    @cached_property
    def _digest(self) -> bytes:
        code = [
            (cell.source, role(cell), grade_id(cell), cell.metadata.get("tags", []))
            for cell in self.notebook.cells
            if cell.cell_type == "code"
        ]
        points = [points_of(cell) for cell in self.notebook.cells if role(cell) == "test"]
        files = [
            (name.as_posix() + suffix, data.splitlines())
            for suffix, some in (("", self.companions), (" (hidden)", self.hidden_files))
            for name, data in some.items()
        ]
        files.sort()
        return hashlib.sha256(ascii((code, points, files)).encode()).hexdigest()[:16].encode()


def masters_in(root: Path) -> list[Master]:
    paths = [p for p in files_in(root / MASTERS) if len(p.parts) > 1 and p.suffix == ".ipynb"]
    if not paths:
        raise TextcatError(f"{root / MASTERS} has no masters. Name a course folder with --course.")
    for path in (path for path in paths if path.parent != Path(path.stem)):
        raise TextcatError(
            f"{root / MASTERS / path} must be named after its folder, which holds one notebook."
        )
    return [Master(root, path.stem) for path in paths]
