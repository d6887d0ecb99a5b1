"""Opening a grading folder for `textcat mark`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ...errors import TextcatError
from ..ledger.folder import GradingFolder
from ..ledger.opening import open_ledger
from ..notebook.lessons import MASTERS, Course
from .held import works_in_doubt
from .page_api import PageApi


@contextlib.contextmanager
def open_page_api(root: Path, course: Path | None = None) -> Iterator[PageApi]:
    """`course` has the masters, where the course that the folder remembers has none."""
    advice = "Name the folder that `textcat grade` was given as --out."
    if not (root / "gradebook.db").exists():
        raise TextcatError(f"{root} is not a grading folder. {advice}")
    if course and not (Course(course).root / MASTERS).is_dir():
        raise TextcatError(f"{course} has no {MASTERS}/ folder, where the rubrics would be.")
    with open_ledger(GradingFolder(root)) as ledger:
        api = PageApi(ledger, course)
        if not api.questions() and not works_in_doubt(ledger):
            raise TextcatError(f"{root} has no written question, and no grade in doubt.")
        yield api
