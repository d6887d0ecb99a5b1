"""A seeded term of an instructor's steps and slips, against a model of what must hold."""

import contextlib
import csv
import io
import os
import random
from pathlib import Path

import pytest

from tests.support.notebooks import (
    LESSONS,
    Notebook,
    change_points,
    copy_course,
    make_zip,
    mark,
    read_csv,
    textcat,
)
from textcat_exercises.course.ledger.ledger import Ledger

pytestmark = pytest.mark.slow

QUESTIONS = {LESSONS[0]: "leakage", LESSONS[1]: "which-score"}
DROPPED = {LESSONS[0]: ("select_features", 4), LESSONS[1]: ("globalize", 2)}
STUDENTS = "11", "12", "13", "14"
EXPORT = "Student,ID,0 (1),1 (2)\nPoints Possible,,100,100\n" + "".join(
    f"x,{student},,\n" for student in STUDENTS
)


class Killed(BaseException):
    pass


class Term:
    def __init__(self, folder, generator, monkeypatch):
        self.folder, self.out, self.random = folder, folder / "out", generator
        self.course, self.monkeypatch = copy_course(folder / "course"), monkeypatch
        (folder / "export.csv").write_text(EXPORT)
        self.points = dict.fromkeys(QUESTIONS, 2)
        # By lesson and student: (the file's real lesson, its text, whether it is whole).
        self.uploads = {name: dict.fromkeys(STUDENTS, (name, "Text 0", True)) for name in QUESTIONS}
        self.marks = {}
        for lesson in QUESTIONS:
            self.grade(lesson, "--course", self.course)

    def resubmit(self, lesson):
        text, is_whole = f"Text {self.random.randrange(2)}", self.random.random() < 0.6
        self.uploads[lesson][self.random.choice(STUDENTS)] = lesson, text, is_whole

    def upload_the_other_lesson(self, lesson):
        (other,) = set(QUESTIONS) - {lesson}
        self.uploads[lesson][STUDENTS[0]] = other, "Text 1", False

    def change_points(self, lesson):
        self.points[lesson] = 3 - self.points[lesson]
        change_points(self.course, QUESTIONS[lesson], self.points[lesson], lesson)

    def mark(self, lesson):
        self.regrade(lesson)
        for student, (real, text, _) in self.uploads[lesson].items():
            if real == lesson and self.random.random() < 0.7:
                score = self.random.randrange(101) / 100
                mark(self.out, student, QUESTIONS[lesson], score, lesson=lesson)
                self.marks[lesson, student, text, self.points[lesson]] = score

    def kill(self, lesson):
        """Before some write, to a file or to the database."""
        writes = iter(range(self.random.randrange(80)))

        def mortal(write):
            def wrapped(*arguments):
                if next(writes, None) is None:
                    raise Killed
                return write(*arguments)

            return wrapped

        self.resubmit(lesson)
        with self.monkeypatch.context() as patch, contextlib.suppress(Killed):
            patch.setattr(Path, "replace", mortal(Path.replace))
            patch.setattr(Ledger, "sql", mortal(Ledger.sql))
            self.grade(lesson)

    def regrade(self, lesson):
        column = str(LESSONS.index(lesson))
        sheet = [
            "--gradebook",
            self.folder / "export.csv",
            "--column",
            f"{column} ({int(column) + 1})",
        ]
        has_sheet = self.random.random() < 0.7
        course = ["--course", self.course] * (self.random.random() < 0.3)
        before = self.files_of_others(lesson)
        self.grade(lesson, *course, *sheet * has_sheet)
        assert self.files_of_others(lesson) == before
        totals = self.expected_totals(lesson)
        rows = (row for row in read_csv(self.out / "grades.csv") if row["assignment"] == lesson)
        assert {r["student"]: float(r["total"]) for r in rows if r["total"]} == pytest.approx(
            totals
        )
        if has_sheet:
            lines = list(csv.reader(io.StringIO((self.out / "upload.csv").read_text())))[2:]
            scale = 100 / (12 + self.points[lesson])
            scaled = {student: total * scale for student, total in totals.items()}
            assert {line[1]: float(line[-1]) for line in lines} == pytest.approx(scaled, abs=0.006)

    def expected_totals(self, lesson):
        totals = {}
        for student, (real, text, is_whole) in self.uploads[lesson].items():
            score = self.marks.get((lesson, student, text, self.points[lesson]))
            if real == lesson and score is not None:
                totals[student] = score + 10 - DROPPED[lesson][1] * (not is_whole)
        return totals

    def files_of_others(self, lesson):
        (other,) = set(QUESTIONS) - {lesson}
        return {path: path.read_bytes() for path in self.out.glob(f"*/*/{other}/*")}

    def grade(self, lesson, *options):
        files = {}
        for student, (real, text, is_whole) in self.uploads[lesson].items():
            notebook = Notebook(real).without_demonstrations().answer(QUESTIONS[real], text)
            if not is_whole:
                notebook.answer(DROPPED[real][0], "raise NotImplementedError")
            files[f"x_{student}_500_2026_lab.ipynb"] = notebook.bytes()
        textcat("grade", make_zip(self.folder / "a.zip", files), "--out", self.out, *options)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEXTCAT_TEST_TERMS", 3))))
def test_a_term(seed, tmp_path, monkeypatch, quick_runner):
    generator = random.Random(seed)
    term = Term(tmp_path, generator, monkeypatch)
    steps = [term.mark, term.resubmit, term.kill] * 2
    steps += [term.upload_the_other_lesson, term.change_points, term.regrade]
    for step in [term.mark, *generator.sample(steps, len(steps))]:
        lesson = generator.choice([*QUESTIONS])
        step(lesson)
        term.regrade(lesson)
    # Every mark that was ever given comes back with its answer and its points.
    assert term.marks
    for lesson, text, points in sorted({(name, text, n) for name, _, text, n in term.marks}):
        if term.points[lesson] != points:
            term.change_points(lesson)
        term.uploads[lesson] = dict.fromkeys(STUDENTS, (lesson, text, True))
        term.regrade(lesson)
