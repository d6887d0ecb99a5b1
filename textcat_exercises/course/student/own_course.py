"""The course that a student's folder was started from."""

import os
from pathlib import Path

from ...errors import TextcatError
from ...files import write_atomically
from ..notebook.lessons import RELEASED, Course

NOTE = ".textcat-course"


class CourseIsGone(TextcatError):
    pass


def remember(folder: Path, course: Course | None) -> None:
    """With None, the folder follows the installed course."""
    if course:
        write_atomically(folder / NOTE, os.fsencode(course.root.resolve()))
    else:
        (folder / NOTE).unlink(missing_ok=True)


def remembered(*folders: Path) -> Path | None:
    """The course of the first of these that has one."""
    if not (note := next((one / NOTE for one in folders if (one / NOTE).is_file()), None)):
        return None
    root = Path(os.fsdecode(note.read_bytes().strip()))
    # A course's code is trusted, so a folder that was handed in must not name a part of itself.
    if not root.is_absolute() or not (root / RELEASED).is_dir() or root != root.resolve():
        raise CourseIsGone(
            f"{note.parent} follows the course in {root}, which is gone. Say where it is now with "
            "--course, or follow the installed course with `textcat start --forget-course`."
        )
    return root


def course_of(notebook: Path) -> Path | None:
    """For a notebook that lies elsewhere, such as a download, the current folder's counts."""
    return remembered(*notebook.resolve().parents, Path.cwd(), *Path.cwd().parents)
