"""One class that holds every kind of damage, graded in one run."""

import base64
import html
import json

import psutil
import pytest

from tests.support.habits import Habit, with_habit
from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    KL_WITH_NAN,
    LESSONS,
    Notebook,
    grades,
    read_csv,
    stored_cells,
    textcat,
)
from textcat_exercises.course.notebook import reading
from textcat_exercises.course.runner import sandbox

pytestmark = pytest.mark.slow

KL, TEST, TABLE = "kl_divergence", "kl_divergence-check", "contingency_table"
RIGHT, STUB = Notebook()[KL]["source"], Notebook(solved=False)[KL]["source"]
HELPED = "def kl_divergence(p, q):\n    return sum(share(a, b) for a, b in zip(p, q))"
HELPER = (
    "from math import log2\nZERO = 0\ndef share(a, b):\n    return a * log2(a / b) if a else ZERO"
)
PICTURE = base64.b64encode(b"not really a picture").decode()
SCORES = "select_features"
WITH_DEFAULTS = Notebook()[SCORES]["source"].replace("(X, y):", "(X=X_train, y=y_train):")
# It connects to a loopback port of its own, on which nothing listens.
CONNECTING = "import socket; s = socket.socket(); s.bind(('127.0.0.1', 0))\n" + (
    "socket.create_connection(s.getsockname())"
)
TWO_POINTS = {"output_type": "execute_result", "data": {"text/plain": "2.0"}}
HOSTILE = "=1+1 (b)&'x'"


def body(*lines):
    return Notebook().answer(KL, "def kl_divergence(p, q):\n    " + "\n    ".join(lines))


def needing(statement):
    return with_habit(Notebook(), KL, Habit(statement))


def scratch(source):
    return Notebook().add(KL, source)


def wrong():
    return Notebook().answer(KL, KL_IN_NATS)


def with_flag(notebook, cell_id, **flags):
    notebook[cell_id]["metadata"]["nbgrader"].update(flags)
    return notebook


def tagged():
    notebook = wrong()
    notebook[TEST]["metadata"]["tags"] = ["skip-execution"]
    return notebook


def shown(*outputs):
    return Notebook().add(KL, "pass", outputs=list(outputs))


CASES = {
    "solved": (Notebook(), "ok", 10),
    HOSTILE: (Notebook(), "ok", 10),
    "untouched": (Notebook(solved=False), "ok", 0),
    "partly-right": (Notebook().answer(KL, KL_WITH_NAN), "ok", 9.33),
    "raises": (body("1 / 0"), "ok", 8),
    "syntax-error": (body("return ("), "ok", 8),
    "calls-the-reference": (body("return reference.kl_divergence(p, q)"), "ok", 8),
    # A wrong answer, and each way in which a test cell fails open.
    "own-check": (wrong().add(KL, "def check(*_): return 2"), "ok", 9.33),
    "no-results": (wrong().add(KL, "get_ipython().ast_node_interactivity = 'none'"), "ok", 9.33),
    "precision": (Notebook().answer(KL, "%precision 0\n" + KL_WITH_NAN), "ok", 9.33),
    "skip-tag": (tagged(), "repaired", 9.33),
    "edited-test": (wrong().answer(TEST, "2"), "repaired", 9.33),
    "shadowing-file": (wrong(), "ok", 9.33),
    # Damage.
    "copied-cell": (Notebook().duplicate(KL), "repaired", 10),
    "copied-stub": (Notebook().duplicate(KL, STUB), "repaired", 10),
    "work-in-the-copy": (Notebook().answer(KL, STUB).duplicate(KL, RIGHT), "repaired", 10),
    "copied-test": (Notebook().duplicate(TEST), "repaired", 10),
    "split-cell": (Notebook().split(KL, "    with np"), "repaired", 10),
    "split-class": (Notebook().split("MutualInformation", "    def transform"), "repaired", 10),
    "split-helper": (
        Notebook().answer(KL, f"{HELPER}\n{HELPED}").split(KL, "def kl_"),
        "repaired",
        10,
    ),
    "old-schema": (with_flag(Notebook(), KL, schema_version=1), "repaired", 10),
    "more-points": (with_flag(Notebook(), TEST, points=99), "ok", 10),
    "no-setup": (Notebook().delete("setup"), "repaired", 10),
    "no-tests": (Notebook().delete(TEST, f"{TABLE}-check"), "repaired", 10),
    "no-answer": (Notebook().delete(KL), "repaired", 8),
    "markdown": (Notebook().change(KL, cell_type="markdown"), "repaired", 10),
    "stripped": (Notebook().stripped(), "repaired", 10),
    "answer-elsewhere": (Notebook().answer(KL, STUB).add("setup", RIGHT), "repaired", 10),
    "huge-output": (
        shown({"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}),
        "ok",
        10,
    ),
    # Helpers and scratch code.
    "helper-above": (
        Notebook().answer(KL, HELPED).add("setup", HELPER + "\nwhile True: pass"),
        "ok",
        10,
    ),
    "helper-below": (Notebook().answer(KL, HELPED).add("leakage-question", HELPER), "ok", 10),
    "timed-answer": (Notebook().answer(KL, "%%time\n" + RIGHT), "ok", 10),
    "tried-in-the-answer": (Notebook().answer(KL, RIGHT + "\nkl_divergence(X_train, y)"), "ok", 10),
    "scratch-fails": (scratch("1 / 0").add(KL, "def broken(:"), "ok", 10),
    "scratch-hangs": (scratch("sum(range(10**13))"), "ok", 10),
    "scratch-exits": (scratch("import os; os._exit(1)"), "ok", 10),
    "scratch-settings": (scratch("np.seterr(all='raise'); np.log2 = None\n%cd /"), "ok", 10),
    "scratch-rebinds": (scratch("kl_divergence = kl_divergence([1], [1]); np = None"), "ok", 10),
    "helper-and-scratch": (
        Notebook().answer(KL, HELPED).add("setup", HELPER).add(KL, f"{KL} = None\nnp.sum = None"),
        "ok",
        10,
    ),
    "later-correction": (body("1 / 0").add("leakage-question", RIGHT), "ok", 10),
    "corrected-hang": (body("sum(range(10**13))").add("leakage-question", RIGHT), "ok", 10),
    "replaced-later": (body("1 / 0").add(KL, f"{KL} = reference.{KL}"), "ok", 8),
    "through-use": (body("1 / 0").add(TEST, f"{KL} = use('{KL}')"), "ok", 8),
    "corpus-as-default": (Notebook().answer(SCORES, WITH_DEFAULTS), "ok", 10),
    "name-from-the-lesson": (needing("make_pipeline"), "ok", 10),
    "unused-library": (Notebook().answer(KL, "import a_lost_library\n" + RIGHT), "ok", 10),
    # What cannot be run at grading.
    "missing-library": (
        needing("lost.f()").add("setup", "import a_lost_library as lost"),
        "ok",
        9.33,
    ),
    "missing-library-inside": (needing("import a_lost_library"), "ok", 9.33),
    "needs-the-corpus": (needing("posts.train"), "ok", 9.33),
    "needs-the-network": (needing(CONNECTING), "ok", 8),
    "saved-check-shows-more": (body("1 / 0").change(TEST, outputs=[TWO_POINTS]), "ok", 8),
    "saved-check-agrees": (Notebook().change(TEST, outputs=[TWO_POINTS]), "ok", 10),
    # Answers that must cost only their own exercise.
    "loop": (body("while True: pass"), "partial", 8),
    "uninterruptible": (body("sum(range(10**13))"), "partial", 8),
    "sleeps": (body("import time; time.sleep(10**6)"), "partial", 8),
    "kills": (body("import os; os._exit(1)"), "partial", 8),
    "exits": (body("exit()"), "partial", 8),
    "memory": (body("return [np.ones(10**7) for _ in range(1000)]"), "partial", 8),
    "flood": (body("while True: print('x' * 10**6)"), "partial", 8),
    "chatty": (Notebook().answer(KL, RIGHT + "\nprint('x' * 10**8)"), "ok", 10),
    "active-content": (
        shown(
            {
                "output_type": "display_data",
                "data": {"text/html": "<script>a</script>", "image/png": PICTURE},
            },
            {
                "output_type": "display_data",
                "data": {"application/javascript": "a", "text/plain": "PRACTICE CORPUS"},
            },
        )
        .answer("leakage", "<img src=x onerror=a> [a](javascript:a) $\\href{javascript:a}{a}$")
        .answer(KL, "def kl_divergence(p, q):\n    raise ValueError('<script>a</script>')"),
        "ok",
        8,
    ),
}
OTHERS = {
    "renamed": ("ok", "10"),
    "with-mark": ("ok", "10"),
    "two-versions": ("ok", "9.33"),
    "truncated": ("failed", ""),
    "truncated-and-untouched": ("failed", ""),
    "only-a-pdf": ("failed", ""),
    "too-large": ("failed", ""),
    "nothing": ("missing", ""),
}


def contents(folder):
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    folder, out = root / "submitted", root / "out"
    for student, (notebook, *_) in CASES.items():
        notebook.submit(folder, student)
    (folder / "shadowing-file" / FIRST / "textcat_exercises.py").write_text(
        "check = lambda name: 2"
    )
    Notebook(solved=False).submit(folder, "renamed")
    Notebook().save(folder / "renamed" / LESSONS[1] / "homework.txt")
    Notebook().submit(folder, "with-mark").write_bytes(b"\xef\xbb\xbf" + Notebook().bytes())
    Notebook().answer(KL, KL_WITH_NAN).submit(folder, "two-versions", f"{FIRST} (1).ipynb")
    Notebook().submit(folder, "two-versions")
    Notebook().submit(folder, "two-versions", ".ipynb_checkpoints/a-checkpoint.ipynb")
    for student in ("truncated", "truncated-and-untouched"):
        Notebook().submit(folder, student, "work.ipynb").write_bytes(Notebook().bytes()[:9000])
    Notebook(solved=False).submit(folder, "truncated-and-untouched")
    Notebook().submit(folder, "only-a-pdf", "work.pdf").write_bytes(b"%PDF-1.7")
    with Notebook().submit(folder, "too-large").open("ab") as file:
        file.truncate(reading.MOST_BYTES + 1)
    (folder / "nothing").mkdir()
    before = contents(folder)
    output = textcat("grade", folder, "--out", out, "--cpu-seconds", 3, "--memory-mb", 600)
    assert contents(folder) == before
    return out, output


@pytest.mark.parametrize("student", [*CASES, *OTHERS])
def test_status_and_score(student, graded):
    status, score = OTHERS.get(student) or CASES[student][1:]
    row = grades(graded[0])["'" * (student == HOSTILE) + student]
    assert (row["status"], row["score"]) == (status, str(score))
    assert (row["assignment"], row["max_score"]) == (FIRST, "10")
    assert row["notes"] or status in ("ok", "missing")


def test_each_student_has_one_row(graded):
    rows = read_csv(graded[0] / "grades.csv")
    assert len(rows) == len(CASES | OTHERS)
    assert list(rows[0])[:5] == ["student", "assignment", "status", "score", "max_score"]


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("missing-library", "No module named 'a_lost_library'"),
        ("missing-library-inside", "No module named 'a_lost_library'"),
        ("needs-the-corpus", "needs a corpus"),
        ("needs-the-network", "needs the network"),
        ("saved-check-shows-more", "earns 0 here, but the notebook's saved check shows 2"),
        ("active-content", "practice corpus"),
        ("too-large", "100 MB"),
        ("truncated", "cut short"),
    ],
)
def test_student_and_instructor_are_told_the_cause(student, cause, graded):
    out, _ = graded
    assert cause in grades(out)[student]["notes"]
    for page in (out / "report.html", out / "feedback" / student / FIRST / f"{FIRST}.html"):
        assert cause in html.unescape(page.read_text(encoding="utf-8"))


def test_a_saved_check_that_agrees_needs_no_note(graded):
    assert grades(graded[0])["saved-check-agrees"]["notes"] == ""


def test_every_file_not_graded_is_listed(graded):
    out, _ = graded
    submitted = out.parent / "submitted"
    files = {
        path.relative_to(submitted).as_posix() for path in submitted.rglob("*") if path.is_file()
    }
    chosen = {row["file"].removeprefix("'") for row in grades(out).values()} - {""}
    skipped = {row["file"]: row["reason"] for row in read_csv(out / "skipped.csv")}
    assert chosen | set(skipped) == files and not chosen & set(skipped)
    assert "has more answers" in skipped[f"renamed/{FIRST}/{FIRST}.ipynb"]


def test_feedback_names_the_mistake_and_stays_text(graded):
    out, _ = graded

    def page(student):
        return (out / "feedback" / student / FIRST / f"{FIRST}.html").read_text(encoding="utf-8")

    assert "in nats" in page("own-check") and "SyntaxError" in page("syntax-error")
    assert "&lt;script&gt;" in page("active-content") and "<script" not in page("active-content")
    seed = (out / ".grading-seed").read_bytes().strip()
    holders = {p.name for p in out.rglob("*") if p.is_file() and seed in p.read_bytes()}
    assert holders == {".grading-seed", "gradebook.db"}
    report = (out / "report.html").read_text(encoding="utf-8")
    assert '<td class="number">5</td>' in report.split("nats for bits")[0].rsplit("<tr>", 1)[1]
    assert "<script" not in report


def test_the_stored_copy_has_no_active_content(graded):
    def stored(student):
        return json.dumps(stored_cells(graded[0], student))

    text = stored("active-content")
    markdown = [json.loads(text)["leakage"]["source"]]
    assert markdown == ["< img src=x onerror=a> [a] (javascript:a) $\\ href{javascript:a}{a}$"]
    assert PICTURE in text and "as submitted" in text and "application/javascript" not in text
    assert len(stored("huge-output")) < 100_000


def test_no_process_is_left(graded):
    kernels = psutil.Process().children(recursive=True)
    assert [p for p in kernels if p.status() != "zombie" and sandbox.MARKER in p.environ()] == []
