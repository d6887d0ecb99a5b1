"""The course that a student's folder was started from."""

import os
from pathlib import Path

import platformdirs

from ...errors import TextcatError
from ...files import write_atomically
from ..notebook.lessons import RELEASED, Course

# It holds the course's path, or nothing for the installed course.
NOTE = ".textcat-course"


class CourseIsGone(TextcatError):
    pass


def remember(folder: Path, course: Course | None) -> None:
    root = os.fsencode(course.root.resolve()) if course else b""
    if root and root not in (named := _named_by_this_user()):
        write_atomically(_list_of_courses(), b"\n".join([*named, root]))
    write_atomically(folder / NOTE, root)


def remembered(*folders: Path) -> Path | None:
    """The course of the first of these that has a note."""
    note = next((one / NOTE for one in folders if (one / NOTE).is_file()), None)
    if not note or not (noted := note.read_bytes().strip()):
        return None
    root = Path(os.fsdecode(noted))
    # A course's code runs unconfined, so a folder that was handed in must not choose it.
    if noted not in _named_by_this_user() or not (root / RELEASED).is_dir():
        raise CourseIsGone(
            f"{note.parent} follows the course in {root}, which is gone, or which you have not "
            "used on this machine. Name the course with --course, or follow the installed one "
            "with `textcat start --forget-course`."
        )
    return root


def course_of(notebook: Path) -> Path | None:
    """For a notebook that lies elsewhere, such as a download, the current folder's counts."""
    return remembered(*notebook.resolve().parents, Path.cwd(), *Path.cwd().parents)


def _list_of_courses() -> Path:
    return platformdirs.user_state_path("textcat") / "courses"


def _named_by_this_user() -> list[bytes]:
    return _list_of_courses().read_bytes().splitlines() if _list_of_courses().exists() else []
