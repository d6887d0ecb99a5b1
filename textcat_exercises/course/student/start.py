"""Giving a student the notebooks, and their newer versions."""

import itertools
import os
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat

from ...files import write_atomically
from ..notebook.lessons import Course, Lesson, files_in, read_course_notebook
from ..notebook.reading import Unreadable, cells_of, parse, refuse_if_large
from ..notebook.stamp import Stamp
from .update import is_outdated, update

BACKUPS = "backups"
# nbgrader's Validate button gives "partial credit" for an untouched exercise, so these remove it.
JUPYTER_SETTINGS = Path(__file__).with_name("jupyter")


def copy_notebooks(course: Course, folder: Path) -> tuple[list[Path], list[Path]]:
    """(the files copied, those kept because they differ). No existing file is touched."""
    copied, kept = [], []
    for name in files_in(course.released):
        content, target = (course.released / name).read_bytes(), folder / name
        if not target.exists():
            write_atomically(target, content)
            copied.append(name)
        elif target.read_bytes().splitlines() != content.splitlines():
            kept.append(name)
    return copied, kept


def review(course: Course, folder: Path, kept: list[Path], may_update: bool) -> Iterator[str]:
    """Say how each kept file differs from the course's, and update it if that is wanted."""
    backups = _new_backup_folder(folder)
    for name in kept:
        try:
            content, notes = _newer_version(course.released / name, folder / name)
        except Unreadable as problem:
            yield f"Kept your {name}, which {problem}."
            continue
        if content is None:
            yield f"Kept your {name}, which is up to date."
        elif may_update:
            write_atomically(backups / name, (folder / name).read_bytes())
            write_atomically(folder / name, content)
            yield f"Updated {name}. Your earlier file is in {backups}."
            yield from (f"  {note}" for note in notes)
        elif name.suffix == ".ipynb":
            yield f"Kept your {name}. It has a NEWER VERSION: --update carries your work into it."
        else:
            yield f"Kept your {name}. It differs from the course's file: --update replaces it."


def jupyter_environment(course: Path | None) -> dict[str, str]:
    """The variables for one run of JupyterLab. The user's own settings stay as they are."""
    paths = os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_SETTINGS)
    variables = {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, paths))}
    return variables | ({"TEXTCAT_COURSE": str(course.resolve())} if course else {})


def _newer_version(released: Path, own: Path) -> tuple[bytes | None, list[str]]:
    if released.suffix != ".ipynb":
        return released.read_bytes(), []
    refuse_if_large(own.stat().st_size)
    notebook = parse(own.read_bytes())
    cells, stamp = cells_of(notebook), Stamp.found_in(notebook)
    # Not `Course.read_lesson`, which would add the master's hidden tests.
    lesson = Lesson(released.stem, released.parent, read_course_notebook(released))
    if not is_outdated(lesson, cells, stamp):
        return None, []
    updated = update(lesson, cells, stamp)
    return (nbformat.writes(updated.notebook) + "\n").encode(), updated.notes


def _new_backup_folder(folder: Path) -> Path:
    paths = (folder / BACKUPS / f"{time.strftime('%Y-%m-%d')}-{n}" for n in itertools.count(1))
    return next(path for path in paths if not path.exists())
