"""What `textcat release` warns of, and which files it hands out."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.support.notebooks import ROOT, edit, graded_cell, grades, release_untried, textcat
from textcat_exercises.files import files_in


def answer(name, body="return 1"):
    source = f"def {name}():\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return graded_cell(name, source, solution=True)


def grader(name, source):
    return graded_cell(f"{name}-check", source, grade=True, points=1)


def release(root, cells, files=(), exit_code=0):
    folder = root / "solutions" / "one"
    for name, text in {"one.ipynb": "", **dict(files)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    nbformat.write(new_notebook(cells=cells), folder / "one.ipynb")
    output = release_untried(root, exit_code)
    return output, {path.as_posix() for path in files_in(root / "notebooks" / "one")} - {
        "one.ipynb"
    }


def test_the_course_itself_draws_no_warning():
    assert "Warning" not in textcat("release", "--check", "--course", ROOT)


def test_an_answer_without_a_test_is_named(tmp_path):
    cells = [
        answer("deep_helper"),
        answer("helper", "return deep_helper()"),
        answer("kl_divergence"),
        answer("forgotten", "return its_helper()"),
        answer("its_helper"),
        answer("tested", "return helper() + kl_divergence()"),
        grader("tested", "assert tested() == 2"),
    ]
    warnings = [line for line in release(tmp_path, cells)[0].splitlines() if "Warning" in line]
    named = [line.split("the answer ")[1].split(",")[0] for line in warnings]
    assert named == ["kl_divergence", "forgotten", "its_helper"]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        (new_code_cell("open('data.csv')"), "data.csv"),
        (new_code_cell("# data.csv"), "data.csv"),
        (new_markdown_cell("Read data.csv."), "data.csv"),
        (new_markdown_cell("![](pictures/caf%C3%A9%20noir.png)"), "pictures/café noir.png"),
        (new_code_cell("from_folders('texts')"), "texts/sport/1.txt"),
        (new_code_cell("glob('texts/*.txt')"), "texts/1.txt"),
        (new_code_cell("import os, helpers"), "helpers.py"),
        (new_code_cell("from helpers.deep import f"), "helpers/deep.py"),
        (answer("f", "return open('data.csv')"), "data.csv"),
    ],
)
def test_a_named_file_travels(cell, name, tmp_path):
    others = {"rubric-notes.md": "", "old-data.csv": "", "data.csv.bak": "", "a.csv": ""}
    assert release(tmp_path, [cell], {name: ""} | others)[1] == {name}


def test_the_course_file_travels_with_what_it_names(tmp_path):
    files = {"course_exercises.py": "import shared", "shared.py": "open('cases.json')"}
    files["cases.json"] = "[]"
    assert release(tmp_path, [new_markdown_cell("Hello")], files)[1] == set(files)


def test_notes_beside_a_master_stay_there(tmp_path):
    scheme = "Why?\n=== BEGIN MARK SCHEME ===\nSee rubric-notes.md\n=== END MARK SCHEME ==="
    question = graded_cell("why", "", task=True, locked=True, points=1)
    cells = [new_markdown_cell(scheme, metadata=question.metadata)]
    cells += [answer("f", "return 1  # see rubric-notes.md"), grader("f", "assert f()")]
    output, handed_out = release(tmp_path, cells, {"rubric-notes.md": "Secret"})
    assert handed_out == set() and "Left out" in output and "`# rubric-notes.md`" in output
    assert "is current" in textcat("release", "--check", "--course", tmp_path)


def test_a_file_that_was_released_before_stays_current(tmp_path):
    release(tmp_path, [new_code_cell("open('part1.csv')")], {"part1.csv": "old"})
    output, _ = release(tmp_path, [new_code_cell("open(f'part{1}.csv')")], {"part1.csv": "new"})
    assert (tmp_path / "notebooks/one/part1.csv").read_text() == "new"
    assert "To withhold it" in output


HIDDEN = """assert f() and open('seen.txt')
if True:
    ### BEGIN HIDDEN TESTS
    import cases
    assert f() == int(open('secret.txt').read()) and open('seen.txt')
    ### END HIDDEN TESTS"""
FILES = {"seen.txt": "", "secret.txt": "1", "cases.py": "open('more.txt')", "more.txt": ""}


def test_what_only_a_hidden_test_reads_stays_there_and_is_taken_back(tmp_path):
    cells = [answer("f"), grader("f", HIDDEN)]
    output, handed_out = release(tmp_path, cells, FILES)
    assert handed_out == {"seen.txt"} and "Warning" not in output
    (tmp_path / "notebooks/one/secret.txt").write_text("1")
    assert "secret.txt" in textcat("release", "--check", "--course", tmp_path, exit_code=1)
    output, handed_out = release(tmp_path, cells, FILES)
    assert handed_out == {"seen.txt"} and "Took back" in output


def test_a_hidden_file_in_a_folder_that_is_handed_out_is_refused(tmp_path):
    hidden = grader("f", HIDDEN.replace("secret.txt", "data/secret.txt"))
    cells, files = [new_code_cell("Path('data')"), answer("f"), hidden], {"data/secret.txt": ""}
    output, handed_out = release(tmp_path, cells, files, exit_code=1)
    assert "Move it out" in output and not handed_out
    assert release(tmp_path, [new_code_cell("# secret.txt"), *cells], files)[1] == set(files)


@pytest.mark.slow
def test_a_file_that_the_lesson_reads_under_no_name_is_not_taken_back(tmp_path):
    cells = [new_code_cell("open('secret' + '.txt')"), answer("f")]
    release(tmp_path, [*cells, grader("f", "assert open('secret.txt')")], FILES)
    edit(tmp_path / "solutions/one/one.ipynb", lambda own, _: own[-1].update(source=HIDDEN))
    assert "name it in a comment" in textcat("release", "--course", tmp_path, exit_code=1)
    assert (tmp_path / "notebooks/one/secret.txt").exists()


@pytest.mark.slow
def test_a_hidden_file_is_there_at_grading(tmp_path):
    release(tmp_path, [answer("f"), grader("f", HIDDEN)], FILES)
    (tmp_path / "notebooks/one/.master-tried").unlink()
    assert "Running" in textcat("release", "--course", tmp_path)
    for student, value in (("right", 1), ("wrong", 2)):
        textcat("start", home := tmp_path / "class" / student, "--course", tmp_path, "--no-launch")
        source = f"def f(): return {value}"
        edit(home / "one/one.ipynb", lambda _, by_id, s=source: by_id["f"].update(source=s))
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out", "--course", tmp_path)
    assert [row["score"] for row in grades(tmp_path / "out").values()] == ["1", "0"]
    shutil.rmtree(tmp_path / "notebooks/one")
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "one"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert {path.name for path in files_in(tmp_path / "notebooks")} == {"one.ipynb", "seen.txt"}
