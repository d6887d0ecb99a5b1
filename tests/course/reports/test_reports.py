import html
import re

import pytest

from tests.support.browser import jupyter_page
from tests.support.notebooks import FIRST, Notebook, feedback, grades, make_zip, mark, textcat
from textcat_exercises.checking import Result
from textcat_exercises.course.notebook.lessons import exercise_of, grade_id, points_of
from textcat_exercises.course.runner.results import Runner

KL = "kl_divergence"
COMMENT = "2*3*4, __init__, $5 or $10\n<b>Next</b> time"
RESULTS = {
    "Ann": {"mistake": "nats for bits", "line": 2, "source": "def f():\n    return <1>\n# end"},
    "Bo": {"mistake": "nats for bits", "personal_id": "same"},
    "Cy": {"actual": "3", "personal_id": "same"},
    "Di": {"actual": "3", "personal_id": "own"},
    "Ed": {"actual": "4"},
    "Flo": {"actual": "4", "cause": "entropy"},
}
EXPORT = "Student,ID,Lab (7)\nPoints Possible,,28\n" + "".join(
    f"{name},{number},\n" for number, name in enumerate(RESULTS, 1)
)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    def results(self, lesson, notebook):
        found = {
            grade_id(c): Result(exercise_of(c), "right", points_of(c), points_of(c))
            for c in lesson.cells("test")
        }
        name = notebook.cells[-1].source
        return found | {f"{KL}-check": Result(KL, "wrong", 0, 2, "Look.", **RESULTS[name])}

    folder, files = tmp_path_factory.mktemp("reports"), {}
    for number, name in enumerate(RESULTS, 1):
        notebook = Notebook().answer("leakage", "It **leaks**: $k^2$ <script>a</script>")
        notebook.add(notebook.cells[-1]["id"], name)
        files[f"{name.lower()}_{number}_50_lab.ipynb"] = notebook.bytes()
    (folder / "export.csv").write_text(EXPORT)
    archive, sheet = make_zip(folder / "a.zip", files), folder / "export.csv"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "results", results)
        textcat("grade", archive, "--out", folder / "out")
        mark(folder / "out", "1", "leakage", 1.5, COMMENT)
        mark(folder / "out", "2", f"{KL}-check", 1.5, "Only the base.")
        mark(folder / "out", "3", "leakage", 0)
        textcat("grade", archive, "--out", folder / "out", "--gradebook", sheet)
    return folder / "out"


def rows_of(out):
    page = (out / "report.html").read_text(encoding="utf-8").partition("<section")[0]
    rows = re.findall(r"(?s)<tr>(.*?)</tr>", page)
    return [
        (
            " ".join(html.unescape(re.sub("<[^>]*>", " ", row)).split()),
            re.findall(">(\\w+)</a>", row),
        )
        for row in rows
    ]


@pytest.mark.slow
def test_each_row_names_its_students_and_alike_answers_share_one(out):
    rows = rows_of(out)
    assert [names for text, names in rows if "nats for bits" in text] == [["Ann", "Bo"]]
    assert [names for text, names in rows if f"{KL}: wrong" in text] == [["Cy", "Di"], ["Ed"]]


def test_overrides_count_and_every_student_has_a_row(out):
    texts = [text for text, _ in rows_of(out)]
    assert any(text.startswith(f"{KL} 0% 0.25 of 2") for text in texts)
    assert "Ann 0 2 4 2 1.5 9.5" in texts and "Bo same 1.5 2 4 2 1 to mark" in texts
    row = grades(out)["2"]
    assert list(row.items())[-4:-2] == [(KL, "1.5"), ("contingency_table", "2")]


def test_two_students_with_one_id_are_flagged(out):
    flagged = {names[0]: text for text, names in rows_of(out) if "entered the same id" in text}
    assert set(flagged) == {"Bo", "Cy"} and "as Cy (3)" in flagged["Bo"]


def test_a_feedback_page(out):
    ann, bo = ((out / "feedback" / n / FIRST / f"{FIRST}.html").read_text("utf-8") for n in "12")
    assert "9.5 of 14" in ann and "19 of 28" in ann and "gradebook" not in bo
    assert "<mark>  2 ▶     return &lt;1&gt;</mark>" in ann
    assert "earning from noise" in ann and "<strong>leaks</strong>" in ann and "<math" in ann
    assert html.escape(COMMENT) in ann and "<script" not in ann
    assert "1.5 of 2 points" in bo and "0 of 2 points" not in bo and "Only the base." in bo


def test_no_points_come_with_the_question_and_what_was_missed(out):
    page = feedback(out, "3")
    assert (
        "Why does ranking" in page and "Missed: the held-out labels leak into the selection" in page
    )
    # Their other answer is blank, and earns no look at its rubric.
    assert page.count("Missed") == 1 and "Missed" not in feedback(out, "4")


def test_the_links_work_inside_jupyterlab(out, chromium):
    with jupyter_page(out, chromium, "lab/tree/report.html") as page:
        report = page.frame_locator(".jp-HTMLViewer iframe")
        for name, number in (("Bo", 2), ("Ann", 1)):
            report.get_by_role("link", name=name, exact=True).first.click()
            own = report.locator(f"[id='{FIRST}-{number}']")
            own.wait_for(state="visible")
            assert f"{name} ({number})" in own.inner_text()
            own.get_by_role("link", name="Back to the class").click()
            own.wait_for(state="hidden")
