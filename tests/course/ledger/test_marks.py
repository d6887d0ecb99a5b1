"""Hand work is never deleted, and never counts for another answer than its own."""

import json
import shutil
import tarfile

import pytest

from tests.support.marking import view_of
from tests.support.notebooks import (
    FIRST,
    LESSONS,
    STORED,
    Notebook,
    change_points,
    copy_course,
    grades,
    make_zip,
    mark,
    read_csv,
    release_untried,
    textcat,
)

HELPED = "def kl_divergence(p, q):\n    return share(p, q)"


@pytest.fixture
def run(tmp_path, quick_runner):
    def run(notebook, *options):
        notebook.submit(tmp_path / "class", "a")
        output = textcat("grade", tmp_path / "class", "--out", tmp_path / "out", *options)
        return output, grades(tmp_path / "out")["a"]

    return run


def answered(text="A leak."):
    return Notebook().answer("leakage", text)


def test_a_mark_leaves_and_returns_with_its_answer(run, tmp_path):
    out = tmp_path / "out"
    run(answered())
    mark(out, "a", "leakage", 1.5, "Name it.")
    output, row = run(answered("Another answer."))
    assert "set aside, since the answer or its points changed: leakage: 1.5 of 2" in output
    assert row["total"] == "" and "set aside: leakage: 1.5 of 2, a comment" in row["notes"]
    (for_marker,) = view_of(out, "a")["remarks"]
    assert "Name it." in for_marker and "A leak." in for_marker
    mark(out, "a", "leakage", 0.5)
    output, row = run(answered())
    assert "restored with its answer: leakage: 1.5 of 2" in output and row["total"] == "11.5"
    assert "Name it." in (out / "feedback" / "a" / FIRST / f"{FIRST}.html").read_text("utf-8")
    assert run(answered("Another answer."))[1]["total"] == "10.5"


@pytest.mark.slow
def test_a_mark_belongs_to_its_points_and_the_folder_remembers_its_course(run, tmp_path):
    course = copy_course(tmp_path / "course")
    change_points(course, "kl_divergence-check", 5)
    run(answered(), "--course", course)
    mark(tmp_path / "out", "a", "leakage", 1.5)
    assert run(answered())[1]["total"] == "14.5"
    change_points(course, "leakage", 1)
    output, row = run(answered())
    assert "total 14.5 -> to be marked" in output and row["written_unmarked"] == "1"
    change_points(course, "leakage", 2)
    assert run(answered())[1]["total"] == "14.5"
    course.rename(tmp_path / "moved")
    refusal = textcat("grade", tmp_path / "class", "--out", tmp_path / "out", exit_code=1)
    assert "which is gone" in refusal


@pytest.mark.parametrize(
    ("cells", "stays"),
    [
        (["BASE = {}", "def share(p, q): return BASE[1]", "BASE[0] = 2"], False),
        (["BASE = {}", "def share(p, q): return BASE[0]", "BASE[0] = 3"], False),
        (["BASE = {}", "def share(p, q): return BASE[0]", "BASE[0] = 2", "print(np.e)"], True),
    ],
)
def test_an_override_ends_when_a_helper_changes(cells, stays, run, tmp_path):
    def with_cells(sources):
        notebook = Notebook().answer("kl_divergence", HELPED)
        for source in reversed(sources):
            notebook.add("setup", source)
        return notebook

    run(with_cells(["BASE = {}", "def share(p, q): return BASE[0]", "BASE[0] = 2"]))
    mark(tmp_path / "out", "a", "kl_divergence-check", 0.5)
    assert run(with_cells(cells))[1]["score"] == ("8.5" if stays else "10")


@pytest.mark.slow
def test_the_marks_of_a_dropped_question_wait_for_its_return(run, tmp_path):
    course = copy_course(tmp_path / "course")
    master = course / "solutions" / FIRST / f"{FIRST}.ipynb"
    whole = master.read_bytes()
    answered().submit(tmp_path / "class", "b")
    run(answered(), "--course", course)
    for student in "ab":
        mark(tmp_path / "out", student, "leakage", 1.5)
    notebook = json.loads(whole)
    notebook["cells"] = [cell for cell in notebook["cells"] if "leakage" not in cell["id"]]
    for content, total in ((json.dumps(notebook).encode(), "10"), (whole, "11.5")):
        master.write_bytes(content)
        release_untried(course)
        run(answered())
        assert [row["total"] for row in grades(tmp_path / "out").values()] == [total, total]


def test_the_database_alone_is_a_whole_backup(run, tmp_path):
    out, restored = tmp_path / "out", tmp_path / "restored"
    Notebook(LESSONS[1]).submit(tmp_path / "class", "b")
    run(answered())
    mark(out, "a", "leakage", 1.5, "Name it.")
    (out / "policy.toml").write_text("automatic_weight = 30\nwritten_weight = 70")
    run(answered())
    restored.mkdir()
    shutil.copy(out / "gradebook.db", restored)
    assert "A leak." in view_of(restored, "a")["answer"][0]
    shutil.rmtree(tmp_path / "class" / "a")
    assert "run this time: 0" in textcat("grade", tmp_path / "class", "--out", restored)
    names = (
        "grades.csv",
        "marks.csv",
        "policy.toml",
        ".grading-seed",
        f"feedback/a/{FIRST}/{FIRST}.html",
    )
    assert all((restored / name).read_bytes() == (out / name).read_bytes() for name in names)


@pytest.mark.slow
def test_an_absent_students_notebook_follows_the_lesson(tmp_path, quick_runner):
    course, out = copy_course(tmp_path / "course"), tmp_path / "out"
    for student in (11, 12):
        archive = make_zip(tmp_path / "a.zip", {f"x_{student}_5_lab.ipynb": Notebook().bytes()})
        change_points(course, "kl_divergence-check", student - 8)
        textcat("grade", archive, "--out", out, "--course", course)
    assert [row["score"] for row in grades(out).values()] == ["12", "12"]


@pytest.fixture
def format_1(tmp_path):
    """Two downloads, and the grading folder that commit 7a0fcc9 made of them, marked in part."""
    with tarfile.open(STORED / "format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "grading"


def standing(out):
    columns = "status", "written_score", "total"
    return {row["student"]: [row[name] for name in columns] for row in read_csv(out / "grades.csv")}


@pytest.mark.slow
def test_a_folder_of_format_1_opens_with_all_its_marks(format_1):
    before = standing(format_1)
    assert before["12"] == ["ok", "1.75", "10.75"] and before["Zoë B"] == ["ok", "1", "11"]
    # Format 1 took a number in this student's file name for their id.
    before["15"] = before.pop("504")
    for download in ("lab2", "lab1.zip", "lab1.zip"):
        output = textcat("grade", format_1.parent / download, "--out", format_1)
        assert standing(format_1) == before and "Changed" not in output
    pages = {s: (format_1 / "feedback" / s / FIRST / f"{FIRST}.html") for s in ("11", "12")}
    assert "Name the held-out labels." in pages["11"].read_text("utf-8")
    assert "Only the base." in pages["12"].read_text("utf-8")


@pytest.mark.parametrize("lost", ["records/*/12.json", "records/*.json", "autograded/11/*/*"])
def test_a_damaged_folder_of_format_1_loses_no_mark(lost, format_1, quick_runner):
    for path in format_1.glob(lost):
        path.write_bytes(b"\0")
    textcat("grade", format_1.parent / "lab1.zip", "--out", format_1)
    assert [standing(format_1)[student][2] for student in ("11", "12")] == ["13.5", "10.75"]


def test_format_1_says_what_an_upgrade_changed(format_1, quick_runner):
    record = format_1 / "records" / FIRST / "13.json"
    record.write_text(record.read_text().replace('"points": 4.0', '"points": 3.0'))
    output = textcat("grade", format_1.parent / "lab1.zip", "--out", format_1)
    assert f"roerob (13), {FIRST}: automatic points 9 -> 10" in output


def test_format_1_asks_for_a_course_that_was_not_the_installed_one(format_1):
    source = format_1 / "source" / FIRST / f"{FIRST}.ipynb"
    source.write_bytes(source.read_bytes().replace(b'"points": 4', b'"points": 9'))
    output = textcat("grade", format_1.parent / "lab1.zip", "--out", format_1, exit_code=1)
    assert "Name that course with --course" in output
    assert (format_1 / "records" / "format").read_text() == "1\n"
