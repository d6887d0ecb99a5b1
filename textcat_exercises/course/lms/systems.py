"""Telling which LMS a download or an export comes from."""

import re
from pathlib import Path, PurePosixPath

from ...errors import TextcatError
from . import blackboard, brightspace, canvas, folders, moodle
from .download import File
from .owner import Owner, Owners, UnclearDownload
from .sheet import Sheet
from .table import CsvTable

SYSTEM_FILES = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
NBGRADERS_FILES = folders.TIMESTAMP, "submission_secret.txt"


def owners_of(files: list[File], lessons: list[str], is_zip: bool) -> Owners:
    # Canvas comes last, since its names have the least structure.
    for system in (blackboard, brightspace, moodle, canvas):
        if found := system.owners(files, lessons):
            _refuse_shared_ids(found)
            return found
    return folders.owners(files, lessons, is_zip)


def _refuse_shared_ids(owners: Owners) -> None:
    first: dict[str, tuple[PurePosixPath, Owner]] = {}
    for path, owner in ((path, owner) for path, owner in owners.items() if owner):
        other_path, other = first.setdefault(owner.id, (path, owner))
        if other.name != owner.name:
            raise UnclearDownload(
                f"{other_path} and {path} name different people, but would both be the student "
                f"{owner.id} of {owner.system}."
            )


def is_paperwork(file: File) -> bool:
    """Whether a program added the file to what the student handed in."""
    return file.path.name in NBGRADERS_FILES or blackboard.is_receipt(file)


def read_sheet(path: Path, column: str | None) -> Sheet:
    table = CsvTable(path)
    for export in (
        canvas.CanvasExport,
        brightspace.BrightspaceExport,
        blackboard.BlackboardExport,
        moodle.MoodleExport,
    ):
        if export.fits(table):
            return export(table, column)
    raise TextcatError(
        f"{path} is neither a Canvas gradebook (with the columns Student and ID), a Moodle grading "
        "worksheet (with an Identifier such as 'Participant 12' in each row), a Blackboard export "
        "(with columns that end in |1234) nor a Brightspace one (with an End-of-Line Indicator)."
    )
