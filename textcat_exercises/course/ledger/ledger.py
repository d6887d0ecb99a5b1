"""All that is known of a class. It is in `gradebook.db` alone, so that one file is a backup."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import nbformat
from nbformat import NotebookNode

from ..lms.owner import Owner
from ..notebook.lessons import Lesson
from . import log
from .answers import answers_of
from .folder import GradingFolder, key_for
from .marks import mark_of
from .work import SetAside, Work

TABLES = (
    "textcat_setting (name TEXT PRIMARY KEY, value TEXT)",
    "lesson (name TEXT PRIMARY KEY, template TEXT)",
    "work (lesson TEXT, student TEXT, key TEXT, json TEXT, PRIMARY KEY (lesson, student))",
    "note (lesson TEXT, name TEXT, json TEXT, PRIMARY KEY (lesson, name))",
    "file (name TEXT PRIMARY KEY, content BLOB)",
    *log.TABLES,
)
EVERY_LESSON = ""


class Ledger:
    def __init__(self, folder: GradingFolder, database: sqlite3.Connection) -> None:
        self.folder, self.database, self.log = folder, database, log.MarkLog(database)
        self._lessons: dict[str, Lesson] = {}
        self._keys: dict[str, str] = {}

    def sql(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self.database.execute(statement, values)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and no other program writes between our reading and our writing."""
        if self.database.in_transaction:
            yield
            return
        self.sql("BEGIN IMMEDIATE")
        with self.database:
            yield

    @property
    def version(self) -> int:
        """It changes whenever another program has written."""
        return self.sql("PRAGMA data_version").fetchone()[0]

    def remember(self, **settings: Any) -> None:
        with self.transaction():
            for name, value in settings.items():
                self.sql("REPLACE INTO textcat_setting VALUES (?, ?)", name, json.dumps(value))
        self.folder.settings |= settings

    def note(self, lesson: str, name: str) -> dict[str, Any]:
        query = "SELECT json FROM note WHERE lesson = ? AND name = ?"
        row = self.sql(query, lesson, name).fetchone()
        return json.loads(row[0]) if row else {}

    def write_note(self, lesson: str, name: str, note: dict[str, Any]) -> None:
        self.sql("REPLACE INTO note VALUES (?, ?, ?)", lesson, name, json.dumps(note))

    def register(self, lesson: Lesson) -> None:
        self.sql("REPLACE INTO lesson VALUES (?, ?)", lesson.name, json.dumps(lesson.template))

    def lessons(self) -> list[Lesson]:
        """As they were when they were last graded here, without the files that go with them."""
        query = "SELECT * FROM lesson WHERE name IN (SELECT lesson FROM work) ORDER BY name"
        stored = self.sql(query).fetchall()
        for name, text in (row for row in stored if row[1] not in self._lessons):
            template = nbformat.from_dict(json.loads(text))
            self._lessons[text] = Lesson(name, self.folder.records / name, template)
        return [self._lessons[text] for _, text in stored]

    def works(self, lesson: Lesson) -> dict[str, Work]:
        """By student, with their marks."""
        query = "SELECT student, json FROM work WHERE lesson = ? ORDER BY student"
        works = {s: Work.loads(lesson, text) for s, text in self.sql(query, lesson.name).fetchall()}
        for student, (name, logins) in self.note(EVERY_LESSON, "roster").items():
            if student in works:
                works[student].listed_as, works[student].logins = name, logins
        by_answer, rubric = self.log.by_answer(lesson.name), self.log.rubric()
        for answer, entries in by_answer.items():
            if work := works.get(answer.student):
                mark = mark_of(entries, rubric, answer.points)
                if work.logged(answer.cell).id == answer.id:
                    work.hand_work[answer.cell] = mark
                elif mark.summary(answer.points):
                    work.set_aside.append(SetAside(answer, mark))
        return works

    def new_work(self, lesson: Lesson, owner: Owner) -> Work:
        self._keys = self._keys or dict(self.sql("SELECT student, key FROM work"))
        if owner.id not in self._keys:
            self._keys[owner.id] = key_for(owner.id, self._keys.values())
        return Work(lesson, owner, self._keys[owner.id])

    def save(self, works: Iterable[Work]) -> None:
        with self.transaction():
            for work in works:
                values = work.lesson.name, work.owner.id, work.key, work.dumps()
                self.sql("REPLACE INTO work VALUES (?, ?, ?, ?)", *values)

    def forget(self, work: Work) -> None:
        """Drop a student who never had a notebook graded."""
        if not work.answers:
            where = "WHERE lesson = ? AND student = ?"
            self.sql(f"DELETE FROM work {where}", work.lesson.name, work.owner.id)
            self.folder.feedback_page(work).unlink(missing_ok=True)

    def enter(self, work: Work, submitted: bytes, graded: NotebookNode) -> None:
        work.answers, work.texts = answers_of(work.lesson, graded)
        self.store(work, submitted, graded)

    def store(self, work: Work, submitted: bytes, graded: NotebookNode) -> None:
        """The work's results, with the file as it came and as it was repaired."""
        with self.transaction():
            self.save([work])
            self.log.add_answers(work.logged_answers)
            self._write_file(_name("submitted", work), submitted)
            self._write_file(_name("graded", work), json.dumps(graded).encode())

    def withdraw(self, work: Work) -> None:
        with self.transaction():
            self.save([work])
            names = _name("submitted", work), _name("graded", work)
            self.sql("DELETE FROM file WHERE name IN (?, ?)", *names)

    def has_notebook(self, work: Work) -> bool:
        return self._has_file(_name("graded", work))

    def submitted(self, work: Work) -> bytes | None:
        return self._file(_name("submitted", work))

    def cells(self, work: Work) -> list[NotebookNode]:
        """Of the repaired notebook. A backup from an earlier format has none."""
        content = self._file(_name("graded", work))
        return nbformat.from_dict(json.loads(content)["cells"]) if content else []

    def document(self, name: str) -> bytes | None:
        return self._file(f"document/{name}")

    def keep_document(self, name: str, content: bytes) -> None:
        """A file that came with a notebook. It is named after its content."""
        if not self._has_file(f"document/{name}"):
            self._write_file(f"document/{name}", content)

    def _has_file(self, name: str) -> bool:
        return bool(self.sql("SELECT 1 FROM file WHERE name = ?", name).fetchone())

    def _file(self, name: str) -> bytes | None:
        row = self.sql("SELECT content FROM file WHERE name = ?", name).fetchone()
        return zlib.decompress(row[0]) if row else None

    def _write_file(self, name: str, content: bytes) -> None:
        self.sql("REPLACE INTO file VALUES (?, ?)", name, zlib.compress(content, 1))


def _name(kind: str, work: Work) -> str:
    return f"{kind}/{work.lesson.name}/{work.owner.id}"
