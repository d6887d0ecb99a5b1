"""Opening a grading folder of any format."""

import contextlib
import sqlite3
from collections.abc import Iterator

from ..notebook.lessons import Course
from .earlier_formats.migration import migrate, put_away_files
from .folder import FORMAT, PATIENCE_SECONDS, GradingFolder
from .ledger import Ledger


@contextlib.contextmanager
def open_ledger(folder: GradingFolder, course: Course | None = None) -> Iterator[Ledger]:
    """`course` supplies the lessons of a backup from an earlier format, which lacks them."""
    folder.create()
    with folder.naming_database_errors():
        database = sqlite3.connect(folder.database, PATIENCE_SECONDS, isolation_level=None)
        with contextlib.closing(database):
            ledger = Ledger(folder, database)
            if folder.settings.get("format") != FORMAT:
                migrate(ledger, course)
            folder.note_format()
            put_away_files(folder)
            yield ledger
