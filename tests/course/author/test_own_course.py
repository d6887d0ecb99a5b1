"""Releasing, starting, and the example of docs/teaching/own-course.md from end to end."""

import json
import re
import subprocess
import textwrap

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.notebooks import (
    FIRST,
    KL_WITH_NAN,
    ROOT,
    Notebook,
    copy_course,
    edit,
    graded_cell,
    grades,
    mark,
    release_untried,
    textcat,
)
from textcat_exercises import check_notebook

FILE = f"{FIRST}/{FIRST}.ipynb"


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path / "course")


def test_the_committed_student_notebooks_are_current():
    assert "is current" in textcat("release", "--check", "--course", ROOT)


def test_release_never_overwrites_work(course):
    edit(course / "solutions" / FILE, lambda cells, _: cells[0].update(source="# New title"))
    assert "out of date" in textcat("release", "--check", "--course", course, exit_code=1)
    work = Notebook().save(course / "notebooks" / FILE).read_bytes()
    notes = course / "notebooks" / FIRST / "notes.txt"
    notes.write_text("mine")
    assert "would overwrite" in release_untried(course, exit_code=1)
    assert (course / "notebooks" / FILE).read_bytes() == work
    Notebook(solved=False).save(course / "notebooks" / FILE)
    release_untried(course)
    assert b"New title" in (course / "notebooks" / FILE).read_bytes() and notes.exists()


def test_start_passes_options_to_jupyterlab(tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        subprocess, "call", lambda command, cwd: launched.append((command[4:], cwd.name)) or 0
    )
    textcat("start", "--", "--notebook-dir=a//b", "--port", "9000")
    textcat("start", "work", "--", "--allow-root")
    assert "quotes" in textcat("start", "my", "work", exit_code=2)
    assert launched == [
        (["--notebook-dir=a//b", "--port", "9000"], "my-course"),
        (["--allow-root"], "work"),
    ]


@pytest.mark.slow
def test_start_keeps_work_and_opens_jupyterlab(tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr(
        subprocess, "call", lambda command, cwd: launched.append((command[-1], cwd)) or 0
    )
    work = Notebook().save(tmp_path / FILE).read_bytes()
    assert "Kept your" in textcat("start", tmp_path)
    assert (tmp_path / FILE).read_bytes() == work and len([*tmp_path.glob("*/*.ipynb")]) == len(
        [*ROOT.glob("notebooks/*")]
    )
    assert launched == [("jupyterlab", tmp_path)]
    assert "10 of 10" in textcat("check", tmp_path / FILE)
    assert "not a graded lesson" in textcat(
        "check", tmp_path / "playground/playground.ipynb", exit_code=1
    )


@pytest.mark.slow
def test_the_guides_example(course, tmp_path, monkeypatch):
    guide = (ROOT / "docs/teaching/own-course.md").read_text(encoding="utf-8")
    declaration, answer, test = re.findall(r"(?s)```python\n(.*?)```", guide)
    out = tmp_path / "out"
    Notebook().answer("leakage", "A leak.").submit(tmp_path / "class", "early")
    textcat("grade", tmp_path / "class", "--out", out, "--course", course)
    mark(out, "early", "leakage", 2)

    def change(cells, by_id):
        by_id["kl_divergence-check"].metadata.nbgrader.points = 5
        cells.remove(by_id["MutualInformation"])
        cells.remove(by_id["MutualInformation-check"])
        cells.append(graded_cell("entropy", answer, solution=True))
        cells.append(graded_cell("entropy-check", test, grade=True, locked=True, points=1))

    edit(course / "solutions" / FILE, change)
    assert "textcat release" in textcat(
        "grade", tmp_path / "class", "--out", out, "--course", course, exit_code=1
    )
    assert "no exercise 'entropy'" in release_untried(course, exit_code=1)
    (course / "solutions" / FIRST / "course_exercises.py").write_text(declaration, encoding="utf-8")
    textcat("release", "--course", course)
    assert "12 of 12" in textcat("check", course / "solutions" / FILE, "--course", course)

    home = tmp_path / "class" / "a"
    textcat("start", home, "--course", course, "--no-launch")

    def work(_, by_id):
        by_id["kl_divergence"].source = KL_WITH_NAN
        by_id["entropy"].source = "def entropy(p):\n    return -sum(x * np.log2(x) for x in p if x)"

    edit(home / FILE, work)
    assert "4.33 of 12" in textcat("check", home / FILE, "--course", course, exit_code=1)
    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path / "no data"))
    ran = NotebookClient(
        nbformat.read(home / FILE, 4), resources={"metadata": {"path": home / FIRST}}
    ).execute()
    assert "3.33 of 5 points" in json.dumps(ran) and "entropy: right" in json.dumps(ran)

    textcat("grade", tmp_path / "class", "--out", out, "--course", course, "--lesson", FIRST)
    rows = {
        name: (r["score"], r["max_score"], r["written_score"]) for name, r in grades(out).items()
    }
    assert rows == {"a": ("4.33", "12", "0"), "early": ("11", "12", "2")}


@pytest.mark.slow
@pytest.mark.parametrize("is_nested", [False, True])
def test_plain_assertions_and_hidden_tests(is_nested, course, tmp_path):
    hidden = (
        "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nassert double(3) == 6\n### END HIDDEN TESTS"
    )
    hidden = "if True:\n" + textwrap.indent(hidden, "    ") if is_nested else hidden
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    added = [
        graded_cell("double", answer, solution=True),
        graded_cell("doubles", hidden, grade=True, points=3),
    ]
    edit(course / "solutions" / FILE, lambda cells, _: cells.extend(added))
    release_untried(course)
    for student, code in (("right", "x + x"), ("fitted", "2")):
        textcat("start", tmp_path / "class" / student, "--course", course, "--no-launch")
        source = f"def double(x): return {code}"
        edit(
            tmp_path / "class" / student / FILE,
            lambda _, by_id, s=source: by_id["double"].update(source=s),
        )
    textcat(
        "grade",
        tmp_path / "class",
        "--out",
        tmp_path / "out",
        "--course",
        course,
        "--lesson",
        FIRST,
    )
    found = {name: (row["status"], row["score"]) for name, row in grades(tmp_path / "out").items()}
    assert found == {"right": ("ok", "3"), "fitted": ("ok", "0")}
    page = (tmp_path / "out/feedback/fitted" / FIRST / f"{FIRST}.html").read_text(encoding="utf-8")
    assert "A hidden test fails" in page and "double(3)" not in page
    mark(tmp_path / "out", "fitted", "doubles", comment="Try another x.")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out", "--lesson", FIRST)
    page = (tmp_path / "out/feedback/fitted" / FIRST / f"{FIRST}.html").read_text(encoding="utf-8")
    assert "Try another x." in page


@pytest.mark.slow
def test_a_hidden_assertion_beside_a_check(course, tmp_path):
    def hide(_, by_id):
        by_id[
            "kl_divergence-check"
        ].source += "\n### BEGIN HIDDEN TESTS\nassert kl_divergence.__doc__\n### END HIDDEN TESTS"

    edit(course / "solutions" / FILE, hide)
    release_untried(course)
    right = Notebook()["kl_divergence"]["source"]
    for source, points in ((right, 10), (right + "\nkl_divergence.__doc__ = ''", 8)):
        path = Notebook().answer("kl_divergence", source).save(tmp_path / "work.ipynb")
        output = textcat("check", path, "--course", course, exit_code=int(points < 10))
        assert f"Automatic points: {points} of 10" in output


@pytest.mark.slow
def test_the_hand_in_check_warns_of_blank_answers(tmp_path, monkeypatch, capsys):
    path = Notebook().answer("leakage", "A leak.").save(tmp_path / "work.ipynb")
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    check_notebook()
    assert "not found" in capsys.readouterr().out
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    check_notebook()
    for output in (capsys.readouterr().out, textcat("check", path)):
        assert "names-or-topics has no answer" in output and "leakage" not in output
        assert "10 of 10" in output


@pytest.mark.slow
def test_an_exercise_that_a_later_solution_calls_can_be_dropped(course, tmp_path, monkeypatch):
    def drop(cells, by_id):
        cells.remove(by_id["contingency_table"])
        cells.remove(by_id["contingency_table-check"])

    monkeypatch.setenv("TEXTCAT_DATA", str(tmp_path / "no data"))
    edit(course / "solutions" / FILE, drop)
    output = textcat("release", "--course", course)
    assert "a solution calls contingency_table" in output and "is current" in output
