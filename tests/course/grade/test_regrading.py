import contextlib
import sqlite3
import subprocess
import sys
import time

import pytest

from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    LESSONS,
    Notebook,
    grades,
    mark,
    read_csv,
    stored_cells,
    textcat,
)
from textcat_exercises.course.notebook import sanitize
from textcat_exercises.course.runner import launching

QUESTION = Notebook()["leakage-question"]["source"]
HARD_CODED = """
from textcat_exercises.checking.trials import HOME_SEED, draw
from textcat_exercises.lessons.mutual_information.kl_divergence import EXERCISE
VISIBLE = {str(t.arguments): t.expected for t in draw(EXERCISE, HOME_SEED)}
def kl_divergence(p, q):
    return VISIBLE.get(str((p, q)), -1.0)
"""
PICTURE = "A" * 130_000


@pytest.fixture
def grade(tmp_path):
    def run(*options):
        output = textcat("grade", tmp_path / "class", "--out", tmp_path / "out", *options)
        return int(output.split("Notebooks run this time: ")[1].split(".")[0]), grades(
            tmp_path / "out"
        )

    return run


def answered(text="Because of the leak."):
    return Notebook().answer("leakage", text)


def test_a_failure_hides_nobody_elses_file_of_that_name(tmp_path):
    for student in "ab":
        Notebook().submit(tmp_path / "class", student, "lab.ipynb").write_bytes(b"")
    Notebook().submit(tmp_path / "class", "b")
    output = textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert "a: lab.ipynb is empty" in output and f"a/{FIRST}/lab.ipynb" not in output
    assert f"b/{FIRST}/lab.ipynb is empty" in output
    assert len(read_csv(tmp_path / "out" / "skipped.csv")) == 2


@pytest.mark.slow
def test_only_what_changed_is_graded_and_marks_follow_the_answer(tmp_path, grade):
    def standing():
        count, rows = grade()
        return count, *(rows["a"][column] for column in ("score", "written_score", "total"))

    answered().submit(tmp_path / "class", "a")
    Notebook().submit(tmp_path / "class", "b")
    assert standing() == (2, "10", "", "")
    mark(tmp_path / "out", "a", "leakage", 1.5)
    assert standing() == (0, "10", "1.5", "11.5")
    answered().answer("kl_divergence", KL_IN_NATS).submit(tmp_path / "class", "a")
    assert standing() == (1, "9.33", "1.5", "10.83")
    mark(tmp_path / "out", "a", "kl_divergence-check", 0)
    assert standing() == (0, "8", "1.5", "9.5")
    answered().submit(tmp_path / "class", "a").write_bytes(b"{")
    assert standing() == (0, "", "", "")
    answered().submit(tmp_path / "class", "a")
    assert standing() == (1, "10", "1.5", "11.5")
    answered("Another answer.").submit(tmp_path / "class", "a")
    assert standing() == (1, "10", "", "")
    answered().submit(tmp_path / "class", "a").unlink()
    assert grade()[1]["a"]["status"] == "missing"


@pytest.mark.slow
@pytest.mark.parametrize(
    "notebook",
    [
        Notebook().add("leakage", "My answer.", "markdown"),
        Notebook().add("leakage-question", "My answer.", "markdown").delete("leakage"),
        answered("My answer.").stripped(),
        answered("My answer.").change("leakage", cell_type="code"),
        Notebook().answer("leakage-question", QUESTION + " My answer."),
        Notebook().answer("leakage-question", QUESTION + "\n\nMy answer.").stripped(),
        Notebook().answer("leakage-question", QUESTION + "\nMy answer.").delete("leakage"),
        Notebook().add("leakage", "# My answer."),
        Notebook().add("leakage-question", "# My answer.\nprint(1)"),
        Notebook().add("leakage", "My answer. It is prose."),
    ],
)
def test_a_misplaced_written_answer_waits_for_its_mark(notebook, tmp_path, grade, quick_runner):
    notebook.submit(tmp_path / "class", "a")
    row = grade()[1]["a"]
    assert (row["status"], row["written_unmarked"]) == ("repaired", "1")
    answer = stored_cells(tmp_path / "out", "a")["leakage"].source
    assert "My answer." in answer and "Why does ranking" not in answer


@pytest.mark.parametrize(
    ("source", "attached"),
    [
        (f"![image.png](data:image/png;base64,{PICTURE})", None),
        (f'<img src="data:image/png;base64,{PICTURE}" width="300">', None),
        ("![plot](attachment:my%20plot%20(1).png)", "my plot (1).png"),
        ("![plot](<attachment:my plot.png>)", "my plot.png"),
    ],
    ids=["Colab", "HTML", "encoded space", "bracketed space"],
)
def test_a_pasted_picture_and_the_text_after_it_are_shown(source, attached):
    attachments = {attached: {"image/png": PICTURE}} if attached else {}
    shown = sanitize.markdown(f"{source}\n\nMy answer.", attachments)
    ((name, data),) = shown["attachments"].items()
    assert shown["source"].endswith(f"](attachment:{name})\n\nMy answer.")
    assert data == {"image/png": PICTURE}


@pytest.mark.slow
def test_the_seed_decides_the_inputs(tmp_path, grade):
    def feedback(seed):
        assert grade("--seed", seed)[0] == 1
        return (tmp_path / "out" / "feedback" / "a" / FIRST / f"{FIRST}.html").read_bytes()

    notebook = Notebook().without_demonstrations().answer("kl_divergence", HARD_CODED)
    notebook.submit(tmp_path / "class", "a")
    first = feedback(1)
    assert b"visible inputs" in first and feedback(2) != first == feedback(1)
    count, rows = grade()
    assert count == 0 and float(rows["a"]["score"]) < 10


@pytest.mark.slow
def test_lessons_add_up_in_one_folder(tmp_path, grade):
    for lesson in LESSONS:
        Notebook(lesson).submit(tmp_path / "class", "a")
    assert grade("--lesson", "02")[0] == 1 and grade()[0] == len(LESSONS) - 1
    assert grade("--lesson", FIRST)[0] == 0
    rows = read_csv(tmp_path / "out" / "grades.csv")
    assert [(row["assignment"], row["status"]) for row in rows] == [
        (name, "ok") for name in LESSONS
    ]
    assert all(row["score"] == row["max_score"] for row in rows)


def notebooks_in(out):
    address = f"{(out / 'gradebook.db').as_uri()}?mode=ro"
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(address, uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM work WHERE json LIKE '%right%'").fetchone()[0]
    return 0


@pytest.mark.slow
def test_a_killed_run_resumes(tmp_path, grade):
    for student in "abcdef":
        Notebook().submit(tmp_path / "class", student)
    command = [
        sys.executable,
        "-m",
        "textcat_exercises",
        "grade",
        "class",
        "--out",
        "out",
        "--no-sandbox",
        "--jobs",
        "1",
    ]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and notebooks_in(tmp_path / "out") < 2:
            time.sleep(0.01)
        process.kill()
    count, rows = grade()
    assert 0 < count < 6 and [row["score"] for row in rows.values()] == ["10"] * 6


def test_a_worker_that_does_not_start_is_no_zero(tmp_path, grade, monkeypatch):
    Notebook().submit(tmp_path / "class", "a")
    with monkeypatch.context() as patch:
        for way in ("FORKED", "SPAWNED"):
            patch.setattr(launching, way, "import a_lost_library")
        row = grade()[1]["a"]
    assert (row["status"], row["score"]) == ("failed", "")
    assert "No module named 'a_lost_library'" in row["notes"]
    assert grade()[1]["a"]["score"] == "10"


def test_folders_that_would_come_to_harm_are_refused(tmp_path):
    folder = tmp_path / "class"
    Notebook().submit(folder, "a")
    assert "outside the submissions" in textcat(
        "grade", folder, "--out", folder / "out", exit_code=1
    )
    (tmp_path / "gradebook.db").touch()
    assert "of its own" in textcat("grade", folder, "--out", tmp_path, exit_code=1)
