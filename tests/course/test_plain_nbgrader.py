import os
import shutil
import subprocess
import sys

import pytest

from tests.support.notebooks import (
    FIRST,
    KL_WITH_NAN,
    LESSONS,
    Notebook,
    copy_course,
    read_csv,
    textcat,
)
from textcat_exercises.course.notebook.lessons import Course

pytestmark = pytest.mark.slow


def test_the_whole_cycle(tmp_path):
    course, home, exchange = (
        copy_course(tmp_path / "course"),
        tmp_path / "student",
        tmp_path / "exchange",
    )
    for folder in (home, exchange):
        folder.mkdir()

    def nbgrader(*arguments, cwd=course):
        options = [f"--Exchange.root={exchange}", "--CourseDirectory.course_id=textcat"]
        env = os.environ | {
            "TEXTCAT_DATA": str(tmp_path / "no data"),
            "JUPYTER_DATA_DIR": str(home),
        }
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments, *options],
            cwd=cwd,
            env=env,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr

    shutil.rmtree(course / "notebooks")
    nbgrader("generate_assignment", "*")
    textcat("release", "--check", "--course", course)
    nbgrader("release_assignment", FIRST)
    nbgrader("fetch_assignment", FIRST, cwd=home)
    assert b"YOUR CODE HERE" in (home / FIRST / f"{FIRST}.ipynb").read_bytes()
    Notebook().answer("kl_divergence", KL_WITH_NAN).save(home / FIRST / f"{FIRST}.ipynb")
    nbgrader("submit", FIRST, cwd=home)
    nbgrader("collect", FIRST)
    (partly,) = (path.name for path in (course / "submitted").iterdir())

    submitted = course / "submitted"
    for lesson in LESSONS:
        Notebook(lesson).submit(submitted, "solved")
    Notebook(solved=False).submit(submitted, "untouched")
    Notebook().duplicate("kl_divergence").delete("setup", "select_features-check").submit(
        submitted, "damaged"
    )
    Notebook().stripped().submit(submitted, "stripped")
    Notebook().answer("kl_divergence", "import os; os._exit(1)").submit(submitted, "killer")
    nbgrader("autograde", "*")
    nbgrader("generate_feedback", FIRST)
    nbgrader("export")

    rows = read_csv(course / "grades.csv")
    first = {row["student_id"]: float(row["score"]) for row in rows if row["assignment"] == FIRST}
    assert first == {
        "solved": 10,
        "untouched": 0,
        partly: 9.33,
        "damaged": 10,
        "stripped": 10,
        "killer": 8,
    }
    solved = {
        row["assignment"]: float(row["score"]) for row in rows if row["student_id"] == "solved"
    }
    assert [solved[lesson] for lesson in LESSONS[:5]] == [10, 10, 10, 11, 8]
    assert all(solved[name] == one.maximum("test") for name, one in Course(course).lessons.items())
    page = (course / "feedback" / partly / FIRST / f"{FIRST}.html").read_text(encoding="utf-8")
    assert "0 × log 0 is NaN" in page and (course / ".grading-seed").read_text().strip() not in page
