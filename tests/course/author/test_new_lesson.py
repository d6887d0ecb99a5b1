"""docs/teaching/new-lesson.md from end to end, and what can go wrong with such a lesson."""

import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tests.support.guide import FILE, LESSON, write_lesson
from tests.support.marking import as_the_page_gets_it
from tests.support.notebooks import edit, graded_cell, grades, release_untried, textcat
from textcat_exercises import check, hint
from textcat_exercises.teaching import check_step, picture, self_test

COUNTED_TWICE = """def jaccard(first, second):
    return len(set(first) & set(second)) / max(len(first) + len(second), 1)"""
IMPORT = "from textcat_exercises import check\n"


@pytest.fixture
def course(tmp_path):
    return write_lesson(tmp_path / "course")


@pytest.fixture
def released(course):
    release_untried(course)
    return course


def change_master(course, cell, source):
    edit(course / "solutions" / FILE, lambda _, by_id: by_id[cell].update(source=source))


def change_declarations(course, old, new):
    path = course / "solutions" / LESSON / "course_exercises.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def hand_in(course, student, answer=None):
    home = course.parent / "class" / student
    textcat("start", home, "--course", course, "--no-launch")

    def work(_, by_id):
        master = nbformat.read(course / "solutions" / FILE, 4)
        by_id["jaccard"].source = answer or next(
            c.source for c in master.cells if c.id == "jaccard"
        )
        by_id["common-words"].source = "Stop words."

    edit(home / FILE, work)
    return home / FILE


def grade(course, exit_code=0):
    root = course.parent
    options = "--out", root / "out", "--course", course
    return textcat("grade", root / "class", *options, exit_code=exit_code)


def test_the_lesson_is_released_taken_graded_and_marked(course, tmp_path, monkeypatch):
    assert (
        "Running" in (output := textcat("release", "--course", course)) and "Warning" not in output
    )
    assert "Rubric" not in (course / "notebooks" / FILE).read_text()
    hand_in(course, "right")
    monkeypatch.chdir(hand_in(course, "wrong", COUNTED_TWICE).parent)
    assert check_step("words-in-either", 6).advice == "That counts the shared words twice."
    assert "with itself" in repr(self_test("text-with-itself")) and "set" in hint("jaccard")
    assert picture("overlap").png().startswith(b"\x89PNG")

    grade(course)
    rows = grades(tmp_path / "out")
    assert [(row["score"], row["written_max"]) for row in rows.values()] == [("3", "2"), ("1", "2")]
    page = tmp_path / "out" / "feedback" / "wrong" / LESSON / f"{LESSON}.html"
    assert "counts only once" in page.read_text(encoding="utf-8")
    seen = as_the_page_gets_it(tmp_path / "out")
    assert [one["title"] for one in seen["questions"] if one["kind"] == "written"] == [
        "Common words"
    ]
    items = [item["text"] for item in seen["items"] if item["lesson"] == LESSON]
    assert items == ["names the common words", "proposes a repair, cf. Lesson 3"]


def test_only_a_change_that_can_fail_is_run_again(released):
    change_master(released, "plain-0", "# A new title")
    assert "Running" not in release_untried(released)
    change_master(released, "jaccard", COUNTED_TWICE)
    assert "Running" in release_untried(released)
    change_declarations(released, "Make a set", "Build a set")
    assert "Running" in release_untried(released)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "source", "words"),
    [
        (
            "plain-5",
            'self_test("text-with-it")',
            ["cell 6", 'self_test("text-with-it")', "Did you"],
        ),
        ("plain-5", "open('notes' + '.txt')", ["cell 6", "FileNotFoundError", "Left out"]),
        ("plain-5", "import os; os._exit(1)", ["cell 6", "ends Python"]),
        ("jaccard", COUNTED_TWICE, ["cell 5 (jaccard-check)", "1 of 3", "counts only once"]),
        (
            "plain-2",
            'toy_first = toy_second = []\ncheck_step("words-in-either", ...)',
            ["solution"],
        ),
    ],
)
def test_a_master_that_fails_is_refused_with_its_cell(cell, source, words, released):
    (released / "solutions" / LESSON / "notes.txt").write_text("Withheld")
    before = (released / "notebooks" / FILE).read_bytes()
    change_master(released, cell, source)
    output = textcat("release", "--course", released, exit_code=1)
    assert [word for word in words if word not in output] == []
    assert (released / "notebooks" / FILE).read_bytes() == before
    assert "out of date" in textcat("release", "--check", "--course", released, exit_code=1)
    master = released / "solutions" / FILE
    assert words[0] in textcat("check", master, "--course", released, exit_code=1)


@pytest.mark.slow
def test_a_cell_may_be_meant_to_raise(course):
    meant = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    edit(course / "solutions" / FILE, lambda cells, _: cells.append(meant))
    assert "is current" in textcat("release", "--course", course)


@pytest.mark.parametrize(
    "test",
    [
        'check("jaccard")\ncheck("kl_divergence")',
        'check("jaccard")\n### BEGIN HIDDEN TESTS\ncheck("kl_divergence")\n### END HIDDEN TESTS',
        'for name in ["jaccard", "kl_divergence"]:\n    check(name)',
        'display(check("jaccard"))',
        'assert check("jaccard")\ncheck("kl_divergence")',
        'for name in ["jaccard"]:\n    check(name)',
        'from textcat_exercises import check as judge\njudge("jaccard")\njudge("kl_divergence")',
    ],
)
def test_a_check_whose_result_would_be_lost_is_refused(test, course):
    change_master(course, "setup", IMPORT)
    change_master(course, "jaccard-check", test)
    assert "jaccard-check may call `check` only once" in release_untried(course, exit_code=1)


@pytest.mark.parametrize(
    "test",
    [
        'with np.errstate(all="ignore"):\n    result = check("jaccard")\nresult',
        "def check(a, b):\n    assert a == b\ncheck(jaccard([], []), 0)\ncheck(1, 1)",
    ],
)
def test_other_forms_of_a_test_cell_are_released(test, course):
    change_master(course, "jaccard-check", test)
    assert "is current" in release_untried(course)


def test_a_rubric_in_a_plain_cell_is_not_handed_out(course):
    edit(course / "solutions" / FILE, lambda _, by_id: by_id["common-words"].metadata.clear())
    assert "rubric in cell 8" in release_untried(course, exit_code=1)
    assert not (course / "notebooks").exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda c: change_master(c, "jaccard", COUNTED_TWICE), "without its `def` line"),
        (lambda c: change_master(c, "common-words", "**Rubric.** 3 pts: all."), "has 3 points"),
        (lambda c: change_master(c, "plain-2", 'check_step("words-in-either", 4)'), "an answer in"),
        (lambda c: change_declarations(c, "points=3,", 'points=3, banned="np.sum",'), "package np"),
        (lambda c: change_declarations(c, "/ max(", "/ mxa("), "'counted twice' of jaccard never"),
    ],
)
def test_an_oversight_draws_a_warning(change, words, course):
    change(course)
    (warning,) = (line for line in release_untried(course).splitlines() if "Warning" in line)
    assert words in warning


@pytest.mark.slow
def test_a_picture_that_cannot_be_drawn_is_refused_with_its_error(course):
    change_declarations(course, "axes.barh(", "axes.barhh(")
    assert "AttributeError" in textcat("release", "--course", course, exit_code=1)


@pytest.mark.slow
def test_a_master_is_tried_on_the_data_that_is_released_with_it(released):
    for folder, text in (("notebooks", "old"), ("solutions", "new")):
        (released / folder / "data").mkdir()
        (released / folder / "data" / "shared.txt").write_text(text)
    code = "import os\nassert open('../data/shared.txt').read() == 'new'\n"
    # Under that variable, no corpus is downloaded and no encoder is loaded.
    change_master(released, "plain-5", code + "assert 'NBGRADER_EXECUTION' not in os.environ")
    assert "is current" in textcat("release", "--course", released)


def test_a_check_in_a_comment_names_no_exercise(course):
    change_master(course, "jaccard-check", IMPORT + '# check("old")\ncheck("jaccard")')
    release_untried(course)
    assert 'check(\\"jaccard\\", points=3)' in (course / "notebooks" / FILE).read_text()


@pytest.mark.slow
def test_a_test_worth_no_points_is_an_ungraded_exercise(course, tmp_path):
    def no_points(cells, by_id):
        by_id["jaccard-check"].metadata.nbgrader.points = 0
        cells.append(graded_cell("defined", "assert jaccard", grade=True, points=1))

    edit(course / "solutions" / FILE, no_points)
    textcat("release", "--course", course)
    hand_in(course, "right")
    output = textcat("check", hand_in(course, "wrong", COUNTED_TWICE), "--course", course)
    assert "jaccard: wrong (not graded)" in output and "counts only once" in output
    grade(course)
    assert [(r["score"], r["max_score"]) for r in grades(tmp_path / "out").values()] == [
        ("1", "1")
    ] * 2


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("jaccard", "chi_square", "'chi_square' is taken by a built-in exercise"),
        ('"overlap"', '"cosine"', "'cosine' is taken by a built-in picture"),
        ("SELF_TESTS = [", "STEPS *= 2\nSELF_TESTS = [", "is taken by another step"),
        ("WORDS = [", "WORDS = missing + [", "course_exercises.py, line 4: NameError"),
        ('right("1"', 'wrong("1"', "needs a choice that is right"),
    ],
)
def test_a_faulty_declaration_is_refused_everywhere(old, new, words, released, monkeypatch):
    hand_in(released, "a")
    change_declarations(released, old, new)
    assert words in release_untried(released, exit_code=1)
    # As an earlier version would have released it.
    shutil.copy(
        released / "solutions" / LESSON / "course_exercises.py", released / "notebooks" / LESSON
    )
    assert words in grade(released, exit_code=1)
    monkeypatch.chdir(released / "solutions" / LESSON)
    with pytest.raises(ValueError, match=words):
        check("chi_square", len)


def test_each_lesson_has_its_own_helper_modules(released):
    for name, declared in (("first", "a"), ("second", "b")):
        folder = released / "solutions" / name
        folder.mkdir()
        (folder / "helpers.py").write_text(f"NAME = {declared!r}")
        (folder / "course_exercises.py").write_text(
            f"import helpers\nassert helpers.NAME == {declared!r}"
        )
        nbformat.write(nbformat.v4.new_notebook(), folder / f"{name}.ipynb")
    assert "is current" in release_untried(released)


@pytest.mark.parametrize(
    "change",
    [
        lambda course: change_declarations(course, "else 0.0", "else 1.0"),
        lambda course: change_master(course, "jaccard-check", "assert jaccard([], []) == 0"),
        lambda course: change_master(course, "setup", "import math"),
    ],
)
def test_what_was_mended_but_not_released_stops_grading(change, released, tmp_path):
    notebook = hand_in(released, "a")
    change(released)
    assert "Run `textcat release`" in grade(released, exit_code=1)
    for command in (("check", notebook), ("gradescope", LESSON, "--out", tmp_path / "a.zip")):
        assert "Run `textcat release`" in textcat(*command, "--course", released, exit_code=1)
    assert not (tmp_path / "out").exists()


def test_a_mended_reference_regrades_once_it_is_released(released, quick_runner):
    hand_in(released, "a")
    grade(released)
    change_master(released, "plain-0", "# Prose that is not released yet")
    assert "run this time: 0" in grade(released)
    change_declarations(released, "else 0.0", "else 1.0")
    release_untried(released)
    assert "run this time: 1" in grade(released)


@pytest.mark.slow
def test_a_release_settles_the_conflicts_that_a_merge_leaves_in_notebooks(released):
    def git(*arguments):
        command = [shutil.which("git") or pytest.skip("needs git"), "-c", "user.name=t"]
        command += ["-c", "user.email=t@t", *arguments]
        return subprocess.run(command, cwd=released, capture_output=True, text=True).stdout

    def commit(cell, source):
        change_master(released, cell, source)
        release_untried(released)
        git("add", ".")
        git("commit", "-m", "Edit")

    git("init", "-b", "own")
    commit("plain-0", "# The first title")
    git("checkout", "-b", "upstream")
    commit("plain-5", "upstream = 1")
    git("checkout", "own")
    commit("plain-2", "own = 1")
    assert f"conflict in notebooks/{FILE}" in git("merge", "upstream")
    assert "textcat release" in textcat(
        "check", released / "solutions" / FILE, "--course", released, exit_code=1
    )
    release_untried(released)
    sources = [cell.source for cell in nbformat.read(released / "notebooks" / FILE, 4).cells]
    assert {"upstream = 1", "own = 1"} <= set(sources)


def test_a_conflict_in_a_master_is_named(released):
    master = released / "solutions" / FILE
    master.write_text("<<<<<<< HEAD\n" + master.read_text())
    assert "conflict markers in it. Resolve them" in release_untried(released, exit_code=1)
