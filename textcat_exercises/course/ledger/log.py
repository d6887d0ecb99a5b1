"""The log of hand work. Rows are only ever added, and one that is there already is passed over."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from .marks import Entry, Item, short_digest

TABLES = (
    "answer (id TEXT PRIMARY KEY, lesson TEXT, student TEXT, cell TEXT, digest TEXT, points REAL, "
    "text TEXT)",
    "entry (number INTEGER PRIMARY KEY, id TEXT UNIQUE, answer TEXT, json TEXT)",
    "item (number INTEGER PRIMARY KEY, json TEXT UNIQUE)",
)


class LoggedAnswer(NamedTuple):
    """Every answer that was ever graded is one, so that a mark can reach it at any later time."""

    lesson: str
    student: str
    cell: str
    digest: str
    points: float
    text: str = ""
    """The start of it."""

    @property
    def id(self) -> str:
        return short_digest(self.lesson, self.student, self.cell, self.digest, float(self.points))


class MarkLog:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add_answers(self, answers: Iterable[LoggedAnswer]) -> None:
        insert = "INSERT OR IGNORE INTO answer VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._database.executemany(insert, ((answer.id, *answer) for answer in answers))

    def add_entries(self, entries: Iterable[Entry]) -> int:
        """Returns how many were new."""
        rows = ((entry.id, entry.answer, json.dumps(entry._asdict())) for entry in entries)
        insert = "INSERT OR IGNORE INTO entry VALUES (NULL, ?, ?, ?)"
        return self._database.executemany(insert, rows).rowcount

    def add_items(self, items: Iterable[Item]) -> None:
        rows = ([json.dumps(item._asdict())] for item in items)
        self._database.executemany("INSERT OR IGNORE INTO item VALUES (NULL, ?)", rows)

    def answer(self, id: str) -> LoggedAnswer | None:
        row = self._database.execute("SELECT * FROM answer WHERE id = ?", [id]).fetchone()
        return LoggedAnswer(*row[1:]) if row else None

    def answers(self, lesson: str) -> list[LoggedAnswer]:
        rows = self._database.execute("SELECT * FROM answer WHERE lesson = ?", [lesson])
        return [LoggedAnswer(*row[1:]) for row in rows]

    def entries(self, after: int = 0) -> tuple[list[Entry], int]:
        """(those that were added after this number, the number of the last)."""
        query = "SELECT number, json FROM entry WHERE number > ? ORDER BY number"
        rows = self._database.execute(query, [after]).fetchall()
        return [_entry(text) for _, text in rows], rows[-1][0] if rows else after

    def by_answer(self, lesson: str) -> dict[LoggedAnswer, list[Entry]]:
        query = (
            "SELECT answer.*, json FROM entry JOIN answer ON answer.id = entry.answer "
            "WHERE lesson = ? ORDER BY number"
        )
        found: dict[LoggedAnswer, list[Entry]] = {}
        for _, *answer, text in self._database.execute(query, [lesson]):
            found.setdefault(LoggedAnswer(*answer), []).append(_entry(text))
        return found

    def rubric(self) -> dict[str, Item]:
        """Of all questions, and with the items that were removed, since old entries have them."""
        rows = self._database.execute("SELECT json FROM item ORDER BY json")
        versions = sorted((Item(**json.loads(text)) for (text,) in rows), key=lambda i: i.time)
        latest = {item.id: item for item in versions}
        return dict(sorted(latest.items(), key=lambda pair: pair[1].place))

    def items_of(self, lesson: str, cell: str, maximum: float) -> list[Item]:
        """A question's items belong to its points, as its marks do. Its comments do not."""
        return [
            item
            for item in self.rubric().values()
            if (item.lesson, item.cell) == (lesson, cell)
            and (item.maximum == maximum or item.points is None)
        ]


def _entry(text: str) -> Entry:
    entry = Entry(**json.loads(text))
    return entry._replace(replaces=tuple(entry.replaces), items=tuple(entry.items))
