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

import nbformat

from ...errors import TextcatError
from ...files import write_atomically
from ..notebook.lessons import RELEASED, Course, Lesson, read_course_notebook
from .work import Work

FORMAT = 2
OWNER_ONLY = 0o700
COURSE_ID = "textcat"
NBGRADER_CONFIG = f'''"""To mark written answers: `textcat mark .`, or JupyterLab's formgrader."""

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "{COURSE_ID}"
'''
FORMGRADER_SETTINGS = """
from textcat_exercises.course.ledger.formgrader import configure  # noqa: E402

configure(c)
"""
SAFE_KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,60}")
RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.")


def key_for(student: str, taken: Collection[str] = ()) -> str:
    """A name that is safe in paths and in nbgrader's pages, and unlike the `taken` in any case."""
    is_safe = SAFE_KEY.fullmatch(student)
    is_free = student.casefold() not in map(str.casefold, taken)
    if is_safe and is_free and not RESERVED_ON_WINDOWS.fullmatch(student):
        return student
    plain = re.sub(r"[^A-Za-z0-9]+", "_", student).strip("_")[:40] or "student"
    return f"{plain}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"


class GradingFolder:
    """It is an nbgrader course folder too, so the formgrader runs in it."""

    def __init__(self, root: Path) -> None:
        """Nothing is written before `create`."""
        self.root, self.records, self.database = root, root / "records", root / "gradebook.db"
        marker, config = self.records / "format", root / "nbgrader_config.py"
        version = marker.read_bytes().strip() if marker.is_file() else b""
        if version.isdigit() and int(version) > FORMAT:
            raise TextcatError(f"{root} was written by a newer textcat. Upgrade the package.")
        self.settings = self._settings()
        has_our_config = config.exists() and config.read_bytes().startswith(b'"""To mark written')
        theirs = [path for path in (self.database, config, root / "grades.csv") if path.exists()]
        if theirs and not (marker.exists() or self.settings or has_our_config):
            name = theirs[0].name
            raise TextcatError(f"{root} has a {name} of its own. Choose another --out folder.")

    def _settings(self) -> dict[str, Any]:
        if not self.database.exists():
            return {}
        with (
            self.naming_database_errors(),
            contextlib.closing(sqlite3.connect(self.database)) as db,
        ):
            # Another program's lock must show now, and not after an hour of grading.
            db.execute("BEGIN IMMEDIATE")
            if not db.execute(
                "SELECT 1 FROM sqlite_master WHERE name = 'textcat_setting'"
            ).fetchone():
                return {}
            return {name: json.loads(v) for name, v in db.execute("SELECT * FROM textcat_setting")}

    @contextlib.contextmanager
    def naming_database_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # SQLAlchemy and nbgrader each wrap SQLite's error in their own.
            cause: BaseException | None = error
            while cause and not isinstance(cause, sqlite3.DatabaseError):
                cause = cause.__context__
            if cause is None or isinstance(error, TextcatError):
                raise
            is_locked = "locked" in str(cause)
            advice = "Close the program that holds it" if is_locked else "Mend or restore it"
            raise TextcatError(
                f"{self.database} cannot be used: {cause}. {advice}, and run this again. No mark "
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
            own = course.lessons.get(path.stem)
            if own is None or own.outline != self.lesson(path.stem).outline:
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
        write_atomically(self.records / "format", f"{FORMAT}\n")
        config = self.root / "nbgrader_config.py"
        text = config.read_bytes() if config.exists() else NBGRADER_CONFIG.encode()
        # They are added below, since the instructor may have put in settings of their own.
        if b"ledger.formgrader" not in text:
            write_atomically(config, text + FORMGRADER_SETTINGS.encode())

    def lesson_path(self, name: str) -> Path:
        return self.root / "source" / name / f"{name}.ipynb"

    def save_lesson(self, lesson: Lesson) -> None:
        write_atomically(self.lesson_path(lesson.name), nbformat.writes(lesson.template))

    def lesson(self, name: str) -> Lesson:
        """The lesson as it was when it was last graded here."""
        path = self.lesson_path(name)
        return Lesson(name, path.parent, read_course_notebook(path))

    def submitted_notebook(self, work: Work) -> Path:
        """The file as it came. It is graded again if the lesson changes while it is not at hand."""
        return self.records / work.lesson.name / f"{work.key}.ipynb"

    def document(self, name: str) -> Path:
        """Our copy of a file that came with a notebook. It is named after its content."""
        return self.records / "documents" / name

    def graded_notebook(self, work: Work) -> Path:
        return self.root / "autograded" / work.key / work.lesson.name / f"{work.lesson.name}.ipynb"

    def feedback_page(self, work: Work) -> Path:
        return self.root / "feedback" / work.key / work.lesson.name / f"{work.lesson.name}.html"
