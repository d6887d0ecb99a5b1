"""Doubt is never a quiet 0, and a run touches only what it is about."""

import contextlib
import io
import os
import sqlite3
from pathlib import Path

import pytest

from tests.course.lms.test_lms import NATS, SOLVED, grade
from tests.support.notebooks import (
    FIRST,
    LESSONS,
    Notebook,
    change_points,
    copy_course,
    grades,
    make_zip,
    read_csv,
    textcat,
)
from textcat_exercises.course.lms import download

pytestmark = pytest.mark.usefixtures("quick_runner")
UNTOUCHED, SECOND = Notebook(solved=False).bytes(), Notebook(LESSONS[1]).bytes()
CONFLICT = b"<<<<<<< HEAD\n" + SOLVED + b"\n=======\n" + NATS + b"\n>>>>>>> main\n"
EXPORT = 'Student,ID,Lab 1 (7),Lab 2 (8)\nPoints Possible,,14,14\n"A",11,,\n"B",12,,\n"C",13,,\n'


def zipped(**files):
    return make_zip(io.BytesIO(), {f"{n}.ipynb": data for n, data in files.items()}).getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("earlier", "name", "later", "expected"),
    [
        (UNTOUCHED, "work.zip", zipped(lab=NATS), "8"),
        (UNTOUCHED, "work.zip", zipped(lab=NATS)[:-40], "not a complete zip"),
        (UNTOUCHED, "work.zip", zipped(), "is not a notebook"),
        (UNTOUCHED, "work.zip", zipped(**{"../lab": NATS}), "leaves its folder"),
        (UNTOUCHED, "work.py", b"def kl_divergence(p, q): ...", "lab.ipynb is untouched"),
        (UNTOUCHED, "other.ipynb", SECOND, "is 02_simplified_chi_square, not"),
        (SOLVED, "lab-1.ipynb", CONFLICT, "git conflict markers"),
        (SOLVED, "lab-1.ipynb", NATS[:9000], "cut short"),
        (SOLVED, "lab-1.ipynb", b"", "is empty"),
        (NATS[:9000], "lab-1.ipynb", NATS, "8"),
        (NATS, "report.pdf", b"%PDF", "8"),
    ],
    ids=range(11),
)
def test_two_uploads(earlier, name, later, expected, tmp_path):
    files = {"a_11_500_lab.ipynb": earlier, f"a_11_600_{name}": later, "b_12_5_lab.ipynb": SOLVED}
    _, filled = grade(tmp_path, make_zip(tmp_path / "a.zip", files), EXPORT, "--column", "7")
    row = grades(tmp_path / "out")["11"]
    if expected.isdigit():
        assert (row["status"], row["score"]) == ("ok", expected)
        # The written answers are blank, so they may be in the PDF.
        assert ("A,11,,8.00" in filled) == (name != "report.pdf")
    else:
        assert (row["status"], row["score"]) == ("failed", "") and expected in row["notes"]
        assert ",11," not in filled


def test_a_zip_in_the_download_has_the_same_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MOST_ENTRIES", 2)
    files = {"a_11_5_work.zip": zipped(a=NATS, b=NATS, c=NATS), "b_12_6_lab.ipynb": SOLVED}
    textcat("grade", make_zip(tmp_path / "a.zip", files), "--out", tmp_path / "out")
    assert "over the limit" in grades(tmp_path / "out")["11"]["notes"]


@pytest.mark.parametrize(("age", "score"), [(86_400, "10"), (5, "8"), (-86_400, "8")])
def test_a_copy_beside_the_original(age, score, tmp_path):
    original = Notebook().submit(tmp_path / "class", "a")
    copy = original.with_stem(f"{FIRST}-Copy1")
    copy.write_bytes(NATS)
    os.utime(copy, (0, original.stat().st_mtime - age))
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert grades(tmp_path / "out")["a"]["score"] == score


@pytest.mark.slow
@pytest.mark.parametrize("is_stripped", [False, True])
def test_points_changed_after_the_hand_in_blame_nobody(is_stripped, tmp_path):
    course = copy_course(tmp_path / "course")
    (Notebook().stripped() if is_stripped else Notebook()).submit(tmp_path / "class", "a")
    change_points(course, "kl_divergence-check", 5)
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out", "--course", course)
    row = grades(tmp_path / "out")["a"]
    assert (row["status"], row["score"]) == ("repaired" if is_stripped else "ok", "13")
    assert "changed" not in row["notes"] and "missing" not in row["notes"]


def first_lesson(out):
    pages = {path: path.read_bytes() for path in out.glob(f"*/*/{FIRST}/*")}
    rows = (row for row in read_csv(out / "grades.csv") if row["assignment"] == FIRST)
    return pages, [{column: text for column, text in row.items() if text} for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    "layout",
    ["x_{student}_5_lab.ipynb", "{student}/{lesson}/lab.ipynb"],
    ids=["Canvas", "folders"],
)
def test_a_stray_leaves_its_lesson_alone(layout, tmp_path):
    def run(lesson, *contents):
        names = (layout.format(student=student, lesson=lesson) for student in (11, 12, 13))
        archive = make_zip(tmp_path / "a.zip", dict(zip(names, contents, strict=True)))
        return textcat("grade", archive, "--out", tmp_path / "out")

    run(FIRST, SOLVED, SOLVED, NATS)
    before = first_lesson(tmp_path / "out")
    output = run(LESSONS[1], UNTOUCHED, SECOND, SECOND)
    assert f"lab.ipynb is {FIRST}, not {LESSONS[1]}" in output.partition("Failed:")[2]
    assert first_lesson(tmp_path / "out") == before and len(before[1]) == 3


def test_a_late_download_keeps_the_others_and_a_wrong_column_is_refused(tmp_path):
    both = make_zip(tmp_path / "a.zip", {"a_11_5_a.ipynb": SOLVED, "b_12_6_b.ipynb": SOLVED})
    grade(tmp_path, both, EXPORT, "--column", "7")
    late = make_zip(tmp_path / "b.zip", {"c_LATE_13_7_c.ipynb": NATS})
    output, filled = grade(tmp_path, late, EXPORT, "--column", "7")
    assert "kept from an earlier one: 2" in output and filled.splitlines()[2:] == ["C,13,,8.00"]
    assert [row["score"] for row in grades(tmp_path / "out").values()] == ["10", "10", "8"]
    second = make_zip(tmp_path / "c.zip", {"a_11_8_a.ipynb": SECOND})
    refusal, _ = grade(tmp_path, second, EXPORT, "--column", "7", exit_code=1)
    assert f"was filled from {FIRST}" in refusal


def test_the_upload_is_never_dropped_or_outdated_unannounced(tmp_path):
    archive, out = make_zip(tmp_path / "a.zip", {"a_11_5_a.ipynb": SOLVED}), tmp_path / "out"
    _, filled = grade(tmp_path, archive, EXPORT, "--column", "7")
    assert "upload.csv is as an earlier run" in textcat("grade", archive, "--out", out)
    assert (out / "upload.csv").read_text() == filled
    output = textcat("grade", make_zip(archive, {"a_11_6_a.ipynb": NATS}), "--out", out)
    assert f"A (11), {FIRST}: automatic points 10 -> 8; total 10 -> 8" in output
    assert "is upload-outdated.csv now" in output and not (out / "upload.csv").exists()


@pytest.mark.slow
def test_a_file_that_another_program_holds(tmp_path, monkeypatch):
    archive, out = make_zip(tmp_path / "a.zip", {"a_11_5_a.ipynb": SOLVED}), tmp_path / "out"
    textcat("grade", archive, "--out", out)
    make_zip(archive, {"a_11_6_a.ipynb": NATS})
    with contextlib.closing(sqlite3.connect(out / "gradebook.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        last = textcat("grade", archive, "--out", out, exit_code=1).splitlines()[-1]
    assert "gradebook.db cannot be used: database is locked" in last

    def as_on_windows(draft, target, replace=Path.replace):
        if target.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        last = textcat("grade", archive, "--out", out, exit_code=1).splitlines()[-1]
    assert "grades.csv cannot be written" in last and "Excel" in last
    output = textcat("grade", archive, "--out", out)
    assert "run this time: 0" in output and "10 -> 8" in output
