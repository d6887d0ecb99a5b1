"""In a grading folder the formgrader shows names and counts, and no button destroys anything."""

import tarfile

import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

from tests.support.marking import QUESTION, stored_marks
from tests.support.notebooks import FIRST, STORED, Notebook, mark, textcat
from textcat_exercises.course.marking.opening import open_page_api


@pytest.fixture(params=["new", "format 1"])
def out(request, tmp_path, quick_runner):
    if request.param == "new":
        for student in ("11", "Zoë O'Neil", "sam"):
            Notebook().answer(QUESTION, "A leak.").submit(tmp_path / "class", student)
        textcat("grade", tmp_path / "class", "--out", tmp_path / "grading")
        mark(tmp_path / "grading", "11", QUESTION, 1.5)
    else:
        with tarfile.open(STORED / "format_1.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        with (tmp_path / "grading" / "nbgrader_config.py").open("a") as config:
            config.write("c.NbGraderAPI.timezone = 'Europe/Berlin'")
        with open_page_api(tmp_path / "grading"):
            assert "Berlin" in (tmp_path / "grading" / "nbgrader_config.py").read_text()
    return tmp_path / "grading"


@pytest.fixture
def formgrader(out, monkeypatch):
    """What its pages and buttons call."""
    monkeypatch.chdir(out)
    config = PyFileConfigLoader("nbgrader_config.py", str(out)).load_config()
    config.Exchange.root = str(out.parent / "exchange")
    return NbGraderAPI(config=config)


def test_submissions_are_counted_and_named(formgrader, out):
    submissions = formgrader.get_submissions(FIRST)
    graded = list(out.glob(f"autograded/*/{FIRST}/*.ipynb"))
    assert formgrader.get_assignment(FIRST)["num_submissions"] == len(graded) >= 3
    assert all(one["autograded"] and one["first_name"] and one["last_name"] for one in submissions)
    assert "Zoë" in [student["first_name"] for student in formgrader.get_students()]


@pytest.mark.slow
def test_generating_works_and_no_button_touches_what_was_graded(formgrader, out):
    def files():
        kept = (p for name in ("autograded", "feedback", "source") for p in (out / name).rglob("*"))
        return {path: path.read_bytes() for path in kept if path.is_file()}

    before = files(), stored_marks(out)
    for done in (formgrader.generate_assignment(FIRST), formgrader.generate_feedback(FIRST, "11")):
        assert done["success"], done
    assert (out / "release" / FIRST / f"{FIRST}.ipynb").exists()
    assert (out / "formgrader-feedback" / "11" / FIRST / f"{FIRST}.html").exists()
    refused = formgrader.autograde(FIRST, "11")
    assert not refused["success"] and "graded with `textcat grade`" in refused["error"]
    # On Windows, nbgrader has no exchange to collect from.
    assert "graded with `textcat grade`" in (formgrader.collect(FIRST) or refused)["error"]
    assert (files(), stored_marks(out)) == before
