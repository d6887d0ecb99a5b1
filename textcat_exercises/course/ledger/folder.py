"""The grading folder: its format, its paths, and what it remembers of the command's options."""

import contextlib
import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ...errors import TextcatError
from ...files import write_atomically
from ..notebook.lessons import RELEASED, Course, Lesson, read_course_notebook
from .work import Work

FORMAT = 3
OWNER_ONLY = 0o700
PATIENCE_SECONDS = 10
SAFE_KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,60}")
RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.")


def key_for(student: str, taken: Collection[str] = ()) -> str:
    """A name that is safe in paths and addresses, and unlike the `taken` in any case."""
    is_safe = SAFE_KEY.fullmatch(student)
    is_free = student.casefold() not in map(str.casefold, taken)
    if is_safe and is_free and not RESERVED_ON_WINDOWS.fullmatch(student):
        return student
    plain = re.sub(r"[^A-Za-z0-9]+", "_", student).strip("_")[:40] or "student"
    return f"{plain}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"


class GradingFolder:
    def __init__(self, root: Path) -> None:
        """Nothing is written before `create`."""
        self.root, self.records, self.database = root, root / "records", root / "gradebook.db"
        self.settings = self._settings()
        marker = self.records / "format"
        noted = marker.read_bytes().strip() if marker.is_file() else b""
        if max(int(noted) if noted.isdigit() else 0, self.settings.get("format", 0)) > FORMAT:
            raise TextcatError(f"{root} was written by a newer textcat. Upgrade the package.")
        names = "gradebook.db", "nbgrader_config.py", "grades.csv"
        theirs = [name for name in names if (root / name).exists()]
        if theirs and not (marker.exists() or self.settings or self.has_earlier_config):
            raise TextcatError(f"{root} has a {theirs[0]} of its own. Choose another --out folder.")

    @property
    def has_earlier_config(self) -> bool:
        """Formats 1 and 2 were nbgrader course folders too."""
        config = self.root / "nbgrader_config.py"
        return config.exists() and b'"""To mark written' in config.read_bytes()

    def _settings(self) -> dict[str, Any]:
        if not self.database.exists():
            return {}
        with (
            self.naming_database_errors(),
            contextlib.closing(sqlite3.connect(self.database)) as database,
        ):
            # Another program's lock must show now, and not after an hour of grading.
            database.execute("BEGIN IMMEDIATE")
            return self.settings_in(database)

    @staticmethod
    def settings_in(database: sqlite3.Connection) -> dict[str, Any]:
        if not database.execute("PRAGMA table_info(textcat_setting)").fetchall():
            return {}
        rows = database.execute("SELECT * FROM textcat_setting")
        return {name: json.loads(value) for name, value in rows}

    @contextlib.contextmanager
    def naming_database_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            is_locked = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            advice = "Close the program that holds it" if is_locked else "Mend or restore it"
            raise TextcatError(
                f"{self.database} cannot be used: {error}. {advice}, and run this again. No mark "
                "was touched."
            ) from error

    def course(self, named: Path | None) -> Course:
        """The course that is named, or else the one that this folder was graded by."""
        if named:
            return Course(named)
        if places := self.settings.get("course"):
            if found := [
                path for place in places if (path := self.root / place / RELEASED).is_dir()
            ]:
                return Course(found[0].parent.resolve())
            raise TextcatError(
                f"{self.root} was graded by the course in {places[0]}, which is gone. Say where it "
                "is now with --course."
            )
        course = Course()
        # Format 1 did not note its course, but its lessons show whether it was the installed one.
        for path in [] if "course" in self.settings else self.root.glob("source/*/*.ipynb"):
            own, earlier = course.lessons.get(path.stem), self.earlier_lesson(path.stem)
            if earlier and (own is None or own.outline != earlier.outline):
                raise TextcatError(
                    f"{self.root} was graded by a course with its own {path.stem}. Name that "
                    "course with --course once; the folder then remembers it."
                )
        return course

    def whereabouts(self, course: Path | None) -> list[str]:
        """The course's path, and its path from here in case both are moved together."""
        places = [str(course.resolve())] if course else []
        with contextlib.suppress(ValueError):
            places += [os.path.relpath(place, self.root.resolve()) for place in places]
        return places

    def create(self) -> None:
        if not self.root.exists() or not any(self.root.iterdir()):
            # It holds grades and the seed. On Windows, only `mkdir` can restrict a folder.
            self.root.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            with contextlib.suppress(OSError):
                self.root.chmod(OWNER_ONLY)
        self.records.mkdir(exist_ok=True)
        if not self.database.exists():
            self.note_format()

    def note_format(self) -> None:
        """Earlier releases read this file, and then leave the folder alone."""
        write_atomically(self.records / "format", f"{FORMAT}\n")

    def earlier_lesson(self, name: str) -> Lesson | None:
        """The lesson as format 1 or 2 last graded it."""
        path = self.root / "source" / name / f"{name}.ipynb"
        return Lesson(name, path.parent, read_course_notebook(path)) if path.exists() else None

    def feedback_page(self, work: Work) -> Path:
        return self.root / "feedback" / work.key / work.lesson.name / f"{work.lesson.name}.html"
