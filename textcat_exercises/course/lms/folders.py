"""No LMS: one folder a student."""

import contextlib
from datetime import datetime

from ...errors import TextcatError
from ..notebook.reading import Unreadable
from .download import File
from .owner import Owner, Owners

TIMESTAMP = "timestamp.txt"


def owners(files: list[File], lessons: list[str], is_zip: bool) -> Owners:
    paths = [file.path for file in files]
    nested = [path.parts for path in paths if len(path.parts) > 1]
    is_one_folder = len({parts[0] for parts in nested}) == 1
    below = {parts[1] for parts in nested if len(parts) > 2 and not parts[1].startswith(".")}
    # Zipping a folder puts the students one level down.
    depth = int(is_zip and is_one_folder and bool(below) and below.isdisjoint(lessons))
    names = {path: path.parts[depth] for path in paths if len(path.parts) > depth + 1}
    if any("\ufffd" in name for name in names.values()):
        raise TextcatError(
            "The zip's folder names are not in UTF-8, so the students' names cannot be read. "
            "Unpack it, and grade the folder."
        )
    times = {file.path.parent: _time_in(file) for file in files if file.path.name == TIMESTAMP}
    students = {
        path: Owner(name, time=times.get(path.parent, ""))
        for path, name in names.items()
        if not name.startswith(".")
    }
    return dict.fromkeys(paths) | students


def _time_in(file: File) -> str:
    """nbgrader's exchange writes it like 2027-01-15 22:59:00.123456 UTC."""
    with contextlib.suppress(Unreadable, ValueError):
        time = datetime.fromisoformat(file.read(first=100).decode().strip().replace(" UTC", "Z"))
        return time.astimezone().replace(tzinfo=None).isoformat()
    return ""
