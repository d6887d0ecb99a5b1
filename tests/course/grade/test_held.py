"""What the grader is unsure of, it does not upload."""

import html
import json

import pytest

from tests.support.habits import Habit, with_habit
from tests.support.marking import as_the_page_gets_it, view_of
from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    LESSONS,
    Notebook,
    feedback,
    grades,
    ledger_of,
    make_zip,
    mark,
    read_csv,
    textcat,
)

KL, TEST = "kl_divergence", "kl_divergence-check"
TWO_POINTS = [{"output_type": "execute_result", "data": {"text/plain": "2.0"}}]
PROSE = "My written answers: the held-out <b>labels</b> leak into the selection."
EXPORT = 'Student,ID,Lab (7)\nPoints Possible,,14\n"A",11,\n"B",12,\n'


def needing(statement, *above):
    return with_habit(Notebook(), KL, Habit(statement, above))


def wrong():
    return Notebook().answer(KL, KL_IN_NATS)


def with_last_cell(notebook, source, kind="markdown"):
    return notebook.add(notebook.cells[-1]["id"], source, kind)


HELD = {
    "saved": (wrong().change(TEST, outputs=TWO_POINTS), "saved check shows 2"),
    "library": (needing("lost.f()", "import a_lost_library as lost"), "a_lost_library"),
    "star": (needing("helper()", "from my_helpers import *"), "my_helpers"),
    "run": (needing("helper()", "%run my_helpers.py"), "my_helpers"),
    "imported-answer": (Notebook(solved=False).add(KL, f"from mine import {KL}"), "'mine'"),
    "worked-around": (
        needing(
            "assert FAST", "try:\n    import turbo\n    FAST = 1\nexcept ImportError:\n    FAST = 0"
        ),
        "turbo",
    ),
    "corpus": (needing("assert ROWS", "ROWS = X_train.shape[0]"), "needs a corpus"),
    "file": (needing("open('base.txt')"), "base.txt"),
    "unfilled": (
        needing("SET['a']", "SET = {}", "SET.update(eval(open('a.txt').read()))"),
        "a.txt",
    ),
    "loader": (
        needing(
            "assert BASE",
            "BASE = 0\ndef load():\n    global BASE\n    BASE = np.load('b.npy')",
            "load()",
        ),
        "b.npy",
    ),
    "absent": (needing("assert HAS", "import os\nHAS = os.path.exists('c.txt')"), "c.txt"),
    "variable": (needing("int(BASE)", "import os\nBASE = os.getenv('BASE')"), "variable BASE"),
    "typed": (needing("int(BASE)", "BASE = input()"), "waits for input"),
    "write": (needing("open('/usr/cache.txt', 'w')"), "refused"),
    "found-by-glob": (needing("FILES[0]", "import glob\nFILES = glob.glob('*.txt')"), "*.txt"),
    "from-the-shell": (needing("int(B[0])", "B = !cat base.txt"), "program"),
    "read-by-a-library": (
        needing("assert B", "try:\n    B = np.load('d.npy')\nexcept OSError:\n    B = None"),
        "d.npy",
    ),
    "write-worked-around": (
        needing("assert OK", "try:\n    OK = open('/usr/x', 'w')\nexcept OSError:\n    OK = 0"),
        "refused",
    ),
    "filled-by-a-helper": (
        needing("SET['a']", "def load(into): into['a'] = open('e.txt')\nSET = {}\nload(SET)"),
        "e.txt",
    ),
    "typed-inside": (needing("input()"), "waits for input"),
    "timed": (needing("assert ROWS", "%time ROWS = X_train.shape[0]"), "needs a corpus"),
    "below-an-answer": (
        Notebook().answer(KL, f"{Notebook()[KL]['source']}\n\n# {PROSE}\n# {PROSE}\n# So I say."),
        "no question",
    ),
    "time": (needing("import time; time.sleep(10**6)"), "limit"),
    "memory": (needing("[np.ones(10**7) for _ in range(1000)]"), "limit"),
    "slow-set-up": (needing("READY + 1", "READY = sum(range(10**13))"), "limit"),
    "last-cell": (with_last_cell(Notebook(), PROSE), "belongs to no question"),
    "comments": (
        with_last_cell(Notebook(), f"# {PROSE}\n# So says my run.", "code"),
        "no question",
    ),
}
ORDINARY = {
    "right": Notebook().change(TEST, outputs=TWO_POINTS),
    "wrong": wrong(),
    "blank": Notebook(solved=False),
    "raises": needing("1 / 0"),
    "typo": needing("misspelt"),
    "typo-and-magics": needing("misspelt").add(KL, "%time X_train.sum()").add(KL, "!pip list"),
    "looked-around": wrong().add(KL, "import os\nprint(os.listdir())\n!ls"),
    "endless": needing("while True: pass"),
    "tried-on-the-corpus": wrong().add(KL, f"tried = {KL}(X_train[0], X_train[1])\nprint(tried)"),
    "unused-library": wrong().add("setup", "import seaborn_of_mine as sns"),
    "saved-a-plot": wrong().add(KL, "plt.savefig('/usr/plot.png')\nnp.save('/usr/a', 1)"),
    "on-colab": wrong().add("setup", "from google.colab import drive\ndrive.mount('/content')"),
    "named": with_last_cell(Notebook(), "Ann Lee, 1234567"),
    "all-answered": with_last_cell(
        Notebook().answer("leakage", "A.").answer("names-or-topics", "B."), PROSE
    ),
    "one-import-of-two": needing("math.pi", "import a_lost_library, math"),
    "by-number": needing("assert SIX == 6", "2 * 3", "SIX = Out[116]"),
}
next(c for c in ORDINARY["by-number"].cells if c["source"] == "2 * 3")["execution_count"] = 116


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    for student, notebook in ({name: pair[0] for name, pair in HELD.items()} | ORDINARY).items():
        notebook.submit(root / "class", student)
    options = "--out", root / "out", "--cpu-seconds", 4, "--memory-mb", 600
    return root / "out", textcat("grade", root / "class", *options)


@pytest.mark.slow
@pytest.mark.parametrize("student", HELD)
def test_a_doubt_is_named_everywhere(student, graded):
    (out, console), cause = graded, HELD[student][1]
    assert cause in grades(out)[student]["doubt"]
    assert f"  {student}, {FIRST}: " in console.partition("HELD")[2]
    top = (out / "report.html").read_text("utf-8").partition("Held grades")[2].partition("<h2")[0]
    assert f">{student}</a>" in top and cause in html.unescape(top)
    page = (out / "feedback" / student / FIRST / f"{FIRST}.html").read_text("utf-8")
    assert "not your grade yet" in page


@pytest.mark.slow
@pytest.mark.parametrize("student", ORDINARY)
def test_ordinary_work_is_not_held(student, graded):
    row = grades(graded[0])[student]
    assert row["doubt"] == ""
    assert row["score"] == "10" or student not in ("one-import-of-two", "by-number")


@pytest.fixture
def run(tmp_path, quick_runner):
    """Grades A's files beside a plain B, and gives the ids in the upload."""

    def run(notebook, **others):
        files = {"a_11_5_lab.ipynb": notebook.bytes(), "b_12_6_lab.ipynb": Notebook().bytes()}
        files |= {f"a_11_{7 + n}_{name}.pdf": pdf for n, (name, pdf) in enumerate(others.items())}
        (tmp_path / "export.csv").write_text(EXPORT)
        options = "--out", tmp_path / "out", "--gradebook", tmp_path / "export.csv"
        textcat("grade", make_zip(tmp_path / "a.zip", files), *options)
        return {r["ID"]: r["Lab (7)"] for r in read_csv(tmp_path / "out/upload.csv") if r["ID"]}

    return run


def test_a_confirmation_lasts_as_a_mark_does(run, tmp_path):
    out, first = tmp_path / "out", HELD["saved"][0]
    assert run(first) == {"12": "10.00"}
    mark(out, "11", TEST)
    assert run(first)["11"] == "8.00" and grades(out)["11"]["doubt"] == ""
    other = Notebook().answer(KL, KL_IN_NATS + "# again").change(TEST, outputs=TWO_POINTS)
    assert "11" not in run(other)
    assert run(first)["11"] == "8.00"
    mark(out, "11", TEST, evidence="")
    assert "11" not in run(first)


def test_an_override_settles_it_too(run, tmp_path):
    run(HELD["saved"][0])
    mark(tmp_path / "out", "11", TEST, 2)
    assert run(HELD["saved"][0])["11"] == "10.00"


def test_the_marker_is_shown_the_document_and_a_new_one_is_held_again(run, tmp_path):
    out, notebook = tmp_path / "out", Notebook()
    assert "11" not in run(notebook, answers=b"%PDF first")
    row = grades(out)["11"]
    assert (row["total"], row["grade"], row["written_unmarked"]) == ("", "", "2")
    for question in ("leakage", "names-or-topics"):
        ((stored, name),) = view_of(out, "11", question)["documents"]
        with ledger_of(out) as ledger:
            assert name.endswith("answers.pdf") and ledger.document(stored) == b"%PDF first"
        mark(out, "11", question, 2)
    assert run(notebook, answers=b"%PDF first")["11"] == "14.00"
    assert "11" not in run(notebook, answers=b"%PDF second")


def test_points_for_a_blank_answer_do_not_settle_a_later_document(run, tmp_path):
    run(Notebook())
    for question in ("leakage", "names-or-topics"):
        mark(tmp_path / "out", "11", question, 0)
    assert "11" not in run(Notebook(), answers=b"%PDF")


def test_the_marker_is_shown_a_module_that_was_handed_in(tmp_path, quick_runner):
    Notebook().submit(tmp_path / "class", "a").with_name("mine.py").write_text("def kl(): ...")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert [name for _, name in view_of(tmp_path / "out", "a", TEST)["documents"]] == ["mine.py"]
    assert grades(tmp_path / "out")["a"]["doubt"] == ""


def test_loose_text_is_shown_as_text_to_the_marker_and_then_to_the_student(run, tmp_path):
    out = tmp_path / "out"
    run(HELD["last-cell"][0])
    prose = view_of(out, "11")["remarks"][-1]
    assert "leak into the selection" in prose and "<b>labels" not in prose
    assert not any(row["twins"] for row in as_the_page_gets_it(out)["questions"][0]["rows"])
    for question in ("leakage", "names-or-topics"):
        mark(out, "11", question, 1)
    run(HELD["last-cell"][0])
    page = feedback(out, "11")
    assert "My written answers" in page and "No answer" not in page and "is blank" not in page


def test_an_upload_is_retired_when_another_lessons_run_finds_it_stale(run, tmp_path):
    out = tmp_path / "out"
    run(Notebook())
    Notebook(LESSONS[1]).submit(tmp_path / "later", "11")
    assert "as an earlier run wrote it" in textcat("grade", tmp_path / "later", "--out", out)
    mark(out, "11", "leakage", 2)
    output = textcat("grade", tmp_path / "later", "--out", out)
    assert "total 10 -> 12" in output and not (out / "upload.csv").exists()
    assert "12 of 14" in (out / "feedback" / "11" / FIRST / f"{FIRST}.html").read_text("utf-8")


def test_marking_retires_an_upload_too(run, tmp_path, monkeypatch):
    out = tmp_path / "out"
    run(Notebook())
    serve = "textcat_exercises.course.marking.server.serve"
    monkeypatch.setattr(serve, lambda *_: mark(out, "11", "leakage", 2))
    assert "upload-outdated.csv" in textcat("mark", out) and not (out / "upload.csv").exists()


@pytest.mark.slow
def test_what_met_an_obstacle_is_run_again_until_it_is_settled(tmp_path):
    HELD["file"][0].submit(tmp_path / "class", "a")
    command = "grade", tmp_path / "class", "--out", tmp_path / "out"
    assert ["run this time: 1" in textcat(*command) for _ in range(2)] == [True, True]
    mark(tmp_path / "out", "a", TEST)
    assert "run this time: 0" in textcat(*command)


def pasted_into(lesson, other, count):
    notebook = Notebook(lesson)
    graded = [
        c for c in Notebook(other).cells if c["cell_type"] == "code" and "nbgrader" in c["metadata"]
    ]
    notebook.cells[3:3] = graded[1 : 1 + 2 * count]
    return notebook


@pytest.mark.parametrize("count", [4, 5])
@pytest.mark.parametrize("options", [(), ("--lesson", "04")])
def test_pasted_cells_do_not_change_the_lesson(count, options, tmp_path, quick_runner):
    fourth, fifth = LESSONS[3:5]
    pasted_into(fifth, fourth, count).save(tmp_path / "class/a/z.ipynb")
    Notebook(fourth, solved=False).save(tmp_path / "class/a/y.ipynb")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out", *options)
    rows = [(r["assignment"], r["file"], r["doubt"]) for r in read_csv(tmp_path / "out/grades.csv")]
    assert rows == [(fourth, "a/y.ipynb", ""), (fifth, "a/z.ipynb", "")][: 1 if options else 2]


@pytest.mark.parametrize(("name", "is_held"), [("lab.ipynb", True), (f"{LESSONS[4]}.ipynb", False)])
def test_a_lesson_solved_in_a_copy_of_the_one_before(name, is_held, tmp_path, quick_runner):
    notebook = Notebook(LESSONS[3])
    notebook.cells += [c for c in Notebook(LESSONS[4]).cells if "nbgrader" in c["metadata"]]
    notebook.save(tmp_path / "class/a" / name)
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    row = grades(tmp_path / "out")["a"]
    assert bool(row["doubt"]) == is_held and (is_held or row["assignment"] == LESSONS[4])


@pytest.mark.parametrize(
    ("name", "is_held"), [("both.ipynb", True), (f"{LESSONS[1]}.ipynb", False)]
)
def test_two_whole_lessons_in_one_file(name, is_held, tmp_path, quick_runner):
    notebook = json.loads(Notebook().bytes())
    notebook["cells"] += Notebook(LESSONS[1]).cells
    (tmp_path / "class/a").mkdir(parents=True)
    (tmp_path / "class/a" / name).write_text(json.dumps(notebook))
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    row = grades(tmp_path / "out")["a"]
    assert ("may be meant as" in row["doubt"]) == is_held
    assert is_held or row["assignment"] == LESSONS[1]
