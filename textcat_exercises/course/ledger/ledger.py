"""All that is known of a class, in `gradebook.db`, where one transaction changes one student.

A mark by hand stands in nbgrader's tables while its answer is the present one. Otherwise it waits
in a table of ours. Nothing else ever happens to it.
"""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader import api

from ...files import write_atomically
from ..lms.owner import Owner
from ..notebook import sanitize
from ..notebook.lessons import Lesson, grade_id, role
from .answers import answers_of
from .folder import GradingFolder, key_for
from .gradebook import Gradebook
from .work import Answer, SetAside, Work

TABLES = (
    "textcat_setting (name TEXT PRIMARY KEY, value TEXT)",
    "textcat_work (lesson TEXT, student TEXT, key TEXT, json TEXT, PRIMARY KEY (lesson, student))",
    "textcat_set_aside (number INTEGER PRIMARY KEY AUTOINCREMENT, lesson TEXT, student TEXT, "
    "cell TEXT, digest TEXT, points REAL, score REAL, extra_credit REAL, comment TEXT, text TEXT)",
    "textcat_item (number INTEGER PRIMARY KEY AUTOINCREMENT, lesson TEXT, cell TEXT, "
    "maximum REAL, text TEXT, points REAL, is_from_master INTEGER, is_removed INTEGER DEFAULT 0)",
    # Filed under the answer, so that the items leave and return with it. They count only while
    # `score` is still the mark, which the formgrader may have changed.
    "textcat_applied (lesson TEXT, cell TEXT, student TEXT, digest TEXT, maximum REAL, "
    "items TEXT, score REAL, PRIMARY KEY (lesson, cell, student, digest, maximum))",
    "textcat_confirmed (lesson TEXT, student TEXT, cell TEXT, evidence TEXT, "
    "PRIMARY KEY (lesson, student, cell, evidence))",
)
UNKNOWN = Answer("", 0)
SET_ASIDE_ID = "set-aside-"
ADJUSTED = "adjusted by the marker"


class Ledger:
    def __init__(self, folder: GradingFolder, gradebook: Gradebook) -> None:
        self.folder, self.gradebook = folder, gradebook
        for table in TABLES:
            self.sql(f"CREATE TABLE IF NOT EXISTS {table}")
        self.commit()
        self._keys = dict(self.sql("SELECT student, key FROM textcat_work").all())

    def sql(self, statement: str, *values: Any) -> Any:
        return self.gradebook.db.connection().exec_driver_sql(statement, values)

    def commit(self) -> None:
        self.gradebook.db.commit()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and no other program writes between our reading and our writing."""
        try:
            self.sql("BEGIN IMMEDIATE")
            yield
            self.commit()
        finally:
            self.gradebook.db.rollback()

    def remember(self, **settings: Any) -> None:
        for name, value in settings.items():
            self.sql("REPLACE INTO textcat_setting VALUES (?, ?)", name, json.dumps(value))
        self.commit()
        self.folder.settings |= settings

    def lessons(self) -> list[str]:
        return self.sql("SELECT DISTINCT lesson FROM textcat_work ORDER BY 1").scalars().all()

    def works(self, lesson: Lesson) -> dict[str, Work]:
        """By student, with their marks."""
        stored = self.sql("SELECT json FROM textcat_work WHERE lesson = ?", lesson.name).scalars()
        works = sorted((Work.loads(lesson, text) for text in stored), key=lambda w: w.owner.id)
        marks = self.gradebook.marks(lesson.name) if works else {}
        for work in works:
            work.marks, work.set_aside = marks.get(work.key, {}), self.set_aside(work)
        by_student = {work.owner.id: work for work in works}
        self._add_items(lesson, by_student)
        for student, confirmed in self.confirmed(lesson).items():
            if student in by_student:
                by_student[student].confirmed = confirmed
        return by_student

    def confirmed(self, lesson: Lesson) -> dict[str, dict[str, set[str]]]:
        """By student: `Work.confirmed`."""
        found: dict[str, dict[str, set[str]]] = {}
        query = "SELECT student, cell, evidence FROM textcat_confirmed WHERE lesson = ?"
        for student, cell, evidence in self.sql(query, lesson.name):
            found.setdefault(student, {}).setdefault(cell, set()).add(evidence)
        return found

    def confirm(self, work: Work, cell: str, is_confirmed: bool = True) -> None:
        """Settle a doubt as it stands now, or take that back. Not committed."""
        statement = "REPLACE INTO textcat_confirmed VALUES (?, ?, ?, ?)"
        if not is_confirmed:
            row = "(lesson, student, cell, evidence) = (?, ?, ?, ?)"
            statement = f"DELETE FROM textcat_confirmed WHERE {row}"
        self.sql(statement, work.lesson.name, work.owner.id, cell, work.evidence(cell))

    def _add_items(self, lesson: Lesson, works: dict[str, Work]) -> None:
        query = "SELECT number, text, points FROM textcat_item WHERE lesson = ?"
        rubric = {number: (text, points) for number, text, points in self.sql(query, lesson.name)}
        by_hand = self.gradebook.hand_work(lesson.name) if rubric else {}
        applied = self.sql("SELECT * FROM textcat_applied WHERE lesson = ?", lesson.name).all()
        for _, cell, student, digest, maximum, numbers, score in applied:
            work = works.get(student)
            if not work or work.answers.get(cell) != (digest, maximum):
                continue
            hand = by_hand.get((work.key, cell))
            if hand and hand.score == score and cell in work.marks:
                items = [rubric[number] for number in json.loads(numbers)]
                rest = round(score + (hand.extra_credit or 0) - sum(p for _, p in items), 4)
                items += [(ADJUSTED, rest)] * bool(rest)
                work.marks[cell] = work.marks[cell]._replace(items=tuple(items))

    def new_work(self, lesson: Lesson, owner: Owner) -> Work:
        if owner.id not in self._keys:
            self._keys[owner.id] = key_for(owner.id, self._keys.values())
        return Work(lesson, owner, self._keys[owner.id])

    def register(self, lesson: Lesson) -> None:
        """Bring the lesson's cells up to date. The marks of a dropped cell are set aside."""
        kept = {grade_id(cell) for cell in lesson.template.cells if role(cell)}
        if dropped := [c for c in self.gradebook.cells_of(lesson.name) if c.name not in kept]:
            for work in self.works(lesson).values():
                self.move_marks(work, {n: a for n, a in work.answers.items() if n in kept})
            for cell in dropped:
                for row in [*cell.grades, *cell.comments, cell]:
                    self.gradebook.db.delete(row)
            self.commit()
        self.gradebook.register(lesson)
        self.folder.save_lesson(lesson)

    def save(self, works: Iterable[Work]) -> None:
        """Store what does not concern the marks."""
        for work in works:
            self.write(work)
            self.gradebook.name_student(work)
        self.commit()

    def forget(self, work: Work) -> None:
        """Drop a student who never had a notebook graded."""
        if not work.answers and not work.set_aside:
            where = "WHERE lesson = ? AND student = ?"
            self.sql(f"DELETE FROM textcat_work {where}", work.lesson.name, work.owner.id)
            self.commit()
            self.folder.feedback_page(work).unlink(missing_ok=True)

    def enter(self, work: Work, notebook: NotebookNode | None) -> None:
        """Store the work's results with their notebook, or, without one, withdraw them."""
        path = self.folder.graded_notebook(work)
        # A marker must never see one answer beside the fields of another, even after a kill.
        path.unlink(missing_ok=True)
        self.move_marks(work, *(answers_of(work.lesson, notebook) if notebook else [work.answers]))
        self.commit()
        if notebook:
            write_atomically(path, json.dumps(_with_set_aside(notebook, self.set_aside(work))))

    def move_marks(
        self, work: Work, answers: dict[str, Answer], texts: dict[str, str] | None = None
    ) -> None:
        """Make these the work's answers, and bring its scores up to date. Not committed."""
        before, texts_before = work.answers, work.texts
        work.answers, work.texts = answers, texts or work.texts
        # Writing first takes the lock, so no marker can come between our reading and writing.
        self.write(work)
        if not before and not answers:
            return
        self.gradebook.db.expire_all()
        grades, comments = self.gradebook.rows(work)
        waiting = {(earlier.cell, earlier.answer): earlier for earlier in self.set_aside(work)}
        for cell in grades | comments:
            # A cell may lack a grade or a comment. A throw-away row then stands in for it.
            grade, comment = grades.get(cell, api.Grade()), comments.get(cell, api.Comment())
            if before.get(cell) != answers.get(cell):
                hand_work = grade.manual_score, grade.extra_credit, comment.manual_comment
                if hand_work[0] is not None or any(hand_work):
                    where = work.lesson.name, work.owner.id, cell, *before.get(cell, UNKNOWN)
                    values = *where, *hand_work, texts_before.get(cell, "")
                    self.sql(f"INSERT INTO textcat_set_aside VALUES (NULL{', ?' * 9})", *values)
                grade.manual_score = grade.extra_credit = comment.manual_comment = None
                if (
                    back := waiting.get((cell, answers.get(cell, UNKNOWN)))
                    if cell in answers
                    else None
                ):
                    grade.manual_score, grade.extra_credit = back.score, back.extra_credit
                    comment.manual_comment = back.comment
                    self.sql("DELETE FROM textcat_set_aside WHERE number = ?", back.number)
            automatic = work.results[cell].points if cell in work.results else None
            grade.auto_score = (0 if cell in work.blank else automatic) if work.is_graded else None
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        self.gradebook.db.flush()

    def write(self, work: Work) -> None:
        values = work.lesson.name, work.owner.id, work.key, work.dumps()
        self.sql("REPLACE INTO textcat_work VALUES (?, ?, ?, ?)", *values)

    def set_aside(self, work: Work) -> list[SetAside]:
        query = "SELECT * FROM textcat_set_aside WHERE lesson = ? AND student = ? ORDER BY number"
        return [
            SetAside(number, cell, Answer(digest, points), *rest)
            for number, _, _, cell, digest, points, *rest in self.sql(
                query, work.lesson.name, work.owner.id
            )
        ]


def _with_set_aside(notebook: NotebookNode, set_aside: list[SetAside]) -> dict[str, Any]:
    """For the formgrader: below each cell, the hand work that was given to its earlier answers."""
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        for earlier in (one for one in set_aside if one.cell == grade_id(cell)):
            text = "\n\n".join(
                filter(None, [earlier.comment, f"The answer was:\n\n{earlier.text}"])
            )
            text = f"**Set aside, since the answer or its points changed.** {earlier}\n\n{text}"
            quoted = sanitize.markdown("> " + text.replace("\n", "\n> "), {})["source"]
            cells.append(v4.new_markdown_cell(quoted, id=f"{SET_ASIDE_ID}{earlier.number}"))
    return {**notebook, "cells": cells}
