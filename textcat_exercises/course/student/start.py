"""Giving a student the notebooks, and their newer versions."""

import itertools
import os
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat

from ...files import files_in, write_atomically
from ..notebook.lessons import Course, Lesson, read_course_notebook
from ..notebook.reading import Unreadable, cells_of, parse, read_cells, refuse_if_large
from ..notebook.repair import repair
from ..notebook.stamp import Stamp
from .check import results_of
from .update import is_outdated, update

BACKUPS = "backups"
NAMES_MAY_CLASH = (
    "You can hand it in as it is. To update it, put all that these answers need into their own "
    "cells, under names of your own."
)
# They show line numbers, which feedback names. And they remove nbgrader's Validate button, which
# gives "partial credit" for an untouched exercise.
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
            losses = _losses(course, folder / name, content) if content and may_update else []
        except Unreadable as problem:
            yield f"Kept your {name}, which {problem}."
            continue
        if content is None:
            yield f"Kept your {name}, which is up to date."
        elif losses:
            yield f"Kept your {name}, since its newer version would LOWER YOUR POINTS:"
            yield from (textwrap.indent(loss, "  ") for loss in losses)
            yield f"  {NAMES_MAY_CLASH}"
        elif may_update:
            write_atomically(backups / name, (folder / name).read_bytes())
            write_atomically(folder / name, content)
            yield f"Updated {name}. Your earlier file is in {backups}."
            yield from (f"  {note}" for note in notes)
        elif name.suffix == ".ipynb":
            yield f"Kept your {name}. It has a NEWER VERSION: --update carries your work into it."
        else:
            yield f"Kept your {name}. It differs from the course's file: --update replaces it."


def jupyter_environment() -> dict[str, str]:
    """The variables for one run of JupyterLab. The user's own settings stay as they are."""
    paths = os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_SETTINGS)
    return {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, paths))}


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


def _losses(course: Course, own: Path, updated: bytes) -> list[str]:
    """The exercises that would earn less than if the notebook were handed in as it is."""
    if own.suffix != ".ipynb" or not (lesson := course.lessons.get(own.stem)):
        return []
    versions = [repair(lesson, read_cells(content)) for content in (own.read_bytes(), updated)]
    before, after = results_of(course, lesson, versions)
    return [
        f"{now.name}: {now.points:g} points in place of {before[test].points:g}. "
        + (now.crash.splitlines() or [now.advice])[-1]
        for test, now in after.items()
        if now.points < before[test].points
    ]


def _new_backup_folder(folder: Path) -> Path:
    paths = (folder / BACKUPS / f"{time.strftime('%Y-%m-%d')}-{n}" for n in itertools.count(1))
    return next(path for path in paths if not path.exists())
