"""One question's marks across the class. Scores and comments are in nbgrader's own tables."""

import functools
import hashlib
import json
from typing import NamedTuple

from ...errors import TextcatError
from ..ledger.gradebook import HandWork
from ..ledger.ledger import Ledger
from ..ledger.work import Answer, Work
from ..notebook.lessons import Lesson
from ..notebook.questions import WrittenQuestion

LONGEST_COMMENT = 20_000

# Every key press reads the whole class, and hardly any record has changed since the last one.
_parsed = functools.lru_cache(maxsize=20_000)(Work.loads)


class Outdated(TextcatError):
    """What the marker saw is no longer what is stored."""


class Entry(NamedTuple):
    """A student's present answer, and the hand work on it."""

    work: Work
    answer: Answer
    hand: HandWork
    items: tuple[int, ...]

    @property
    def handle(self) -> str:
        """Stands for the student in the page's address, where names may have to stay hidden."""
        return _digest(self.work.key)

    @property
    def version(self) -> str:
        return f"{_digest(self.answer)}-{_digest((self.hand, self.items))}"


class Applied(NamedTuple):
    """The rubric items that were given to an answer, which need not be the present one."""

    student: str
    answer: Answer
    items: tuple[int, ...]
    score: float


class Marks:
    """Whatever writes belongs in a `ledger.transaction`, with the reading that it rests on."""

    def __init__(self, ledger: Ledger, lesson: Lesson, question: WrittenQuestion) -> None:
        self.ledger, self.lesson, self.question = ledger, lesson, question
        self.where = lesson.name, question.id
        self._confirmed = ledger.confirmed(lesson)

    def entries(self) -> list[Entry]:
        """Also of students whose notebook was withdrawn, since their marks are kept."""
        query = "SELECT json FROM textcat_work WHERE lesson = ? ORDER BY student"
        stored = self.ledger.sql(query, self.lesson.name).scalars().all()
        hand_work = self.ledger.gradebook.hand_work(*self.where)
        applied = {(one.student, one.answer, one.score): one.items for one in self.applied()}
        entries = []
        for work in (_parsed(self.lesson, text) for text in stored):
            answer = work.answers.get(self.question.id)
            hand = hand_work.get((work.key, self.question.id))
            if answer and hand:
                items = applied.get((work.owner.id, answer, hand.score), ())  # type: ignore[arg-type]
                entries.append(Entry(work, answer, hand, items))
        return entries

    def graded(self) -> list[Entry]:
        return [entry for entry in self.entries() if entry.work.is_graded]

    def applied(self) -> list[Applied]:
        query = "SELECT * FROM textcat_applied WHERE lesson = ? AND cell = ?"
        return [
            Applied(student, Answer(digest, maximum), tuple(json.loads(items)), score)
            for _, _, student, digest, maximum, items, score in self.ledger.sql(query, *self.where)
        ]

    def is_blank(self, entry: Entry) -> bool:
        """One that may be answered elsewhere counts as blank only once a person says so."""
        work, cell = entry.work, self.question.id
        if cell not in work.unsure:
            return cell in work.blank
        return work.evidence(cell) in self._confirmed.get(work.owner.id, {}).get(cell, ())

    def is_unmarked(self, entry: Entry) -> bool:
        return entry.hand.score is None and not self.is_blank(entry)

    def as_seen(self, handle: str, version: str) -> Entry:
        """The entry, if it is still as the page shows it."""
        entry = next((entry for entry in self.graded() if entry.handle == handle), None)
        if entry is None:
            raise Outdated("Not saved: this notebook was withdrawn, or is being graded again.")
        if not version.startswith(_digest(entry.answer)):
            raise Outdated("Not saved: this answer or its points have changed. Read it again.")
        if version != entry.version:
            raise Outdated("Not saved: this mark was changed elsewhere. Here it is as it stands.")
        return entry

    def set_score(self, entry: Entry, score: float | None, items: tuple[int, ...] = ()) -> None:
        if score is not None and not 0 <= score <= entry.answer.points:
            raise TextcatError(
                f"Not saved: a mark must be from 0 to {entry.answer.points:g}, not {score:g}."
            )
        self.ledger.sql(
            "UPDATE grade SET manual_score = ?, needs_manual_grade = (? AND auto_score IS NULL) "
            "WHERE id = ?",
            *(score, score is None, entry.hand.grade_row),
        )
        self.file_items(entry.work.owner.id, entry.answer, items, score)

    def file_items(
        self, student: str, answer: Answer, items: tuple[int, ...], score: float | None
    ) -> None:
        key = *self.where, student, *answer
        self.ledger.sql(
            "DELETE FROM textcat_applied "
            "WHERE (lesson, cell, student, digest, maximum) = (?, ?, ?, ?, ?)",
            *key,
        )
        if items and score is not None:
            values = *key, json.dumps(sorted(items)), score
            self.ledger.sql("INSERT INTO textcat_applied VALUES (?, ?, ?, ?, ?, ?, ?)", *values)

    def set_comment(self, entry: Entry, paragraphs: list[str]) -> None:
        comment = "\n\n".join(paragraphs)
        if len(comment) > LONGEST_COMMENT:
            raise TextcatError(f"Not saved: a comment can have {LONGEST_COMMENT:,} characters.")
        update = "UPDATE comment SET manual_comment = ? WHERE id = ?"
        self.ledger.sql(update, comment or None, entry.hand.comment_row)


def paragraphs_of(comment: str | None) -> list[str]:
    """A reusable comment is one paragraph of the comment, so the formgrader can edit it too."""
    return [part.strip("\n") for part in (comment or "").split("\n\n") if part.strip()]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
