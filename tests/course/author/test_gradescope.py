"""The autograder on Gradescope's folder layout. scripts/try-gradescope runs its two scripts too."""

import json
import os
import re
import zipfile

import pytest

from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    LESSONS,
    Notebook,
    copy_course,
    release_untried,
    textcat,
)
from textcat_exercises.course.author.gradescope import autograder
from textcat_exercises.course.runner import sandbox
from textcat_exercises.course.runner.results import Runner

pytestmark = pytest.mark.slow


def build(folder, *options):
    textcat("gradescope", "01", "--out", folder / "autograder.zip", *options)
    with zipfile.ZipFile(folder / "autograder.zip") as archive:
        archive.extractall(folder / "source")
    return json.loads((folder / "source" / "settings.json").read_bytes())["secret"]


def submit(root, files, number=1, user=None):
    (root / "submission").mkdir(exist_ok=True)
    for name, content in files.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_bytes(content)
    (root / "submission_metadata.json").write_text(json.dumps({"id": number}))
    autograder.main(root, user)
    return json.loads((root / "results" / "results.json").read_bytes())


def test_the_zip_follows_the_contract_and_keeps_its_secret_when_built_again(tmp_path):
    secret = build(tmp_path)
    assert build(tmp_path) == secret != build(tmp_path / "other")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
        assert "textcat_exercises/course/author/gradescope/autograder.py" in archive.namelist()
        requirements = archive.read("requirements.txt").decode()
        assert "numpy" in requirements and "jupyterlab" not in requirements
        notebooks = [name for name in archive.namelist() if name.endswith(".ipynb")]
        assert notebooks and not any(b"BEGIN SOLUTION" in archive.read(name) for name in notebooks)


def test_feedback_for_the_student_and_answers_for_the_marker(tmp_path):
    secret = build(tmp_path)
    notebook = Notebook().answer("kl_divergence", KL_IN_NATS).answer("leakage", "A leak.")
    report = submit(tmp_path, {"lab/my work.ipynb": notebook.bytes()})
    first, *_, blank, written = report["tests"]
    assert report["score"] == 6 + 2 + first["score"] < 10
    assert (first["status"], first["max_score"]) == ("failed", 2) and "in nats" in first["output"]
    assert written["output"] == "A leak." and "score" not in written
    assert blank["output"] == "No answer was given." and secret not in json.dumps(report)


def test_a_resubmission_gets_other_inputs_and_a_regrade_the_same(tmp_path, monkeypatch):
    build(tmp_path)
    monkeypatch.setattr(autograder, "_graded", lambda runner, *_: {"seed": runner.seed})
    seeds = [submit(tmp_path, {"a.ipynb": Notebook().bytes()}, n)["seed"] for n in (7, 8, 7)]
    assert seeds[0] == seeds[2] != seeds[1]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no file was uploaded"),
        ({"lab.pdf": b"%PDF"}, "lab.pdf is not a notebook"),
        ({"lab.ipynb": Notebook().bytes()[:900]}, "cut short"),
        ({"lab.ipynb": Notebook(LESSONS[1]).bytes()}, f"is {LESSONS[1]}, not {FIRST}"),
    ],
    ids=range(4),
)
def test_a_wrong_file_is_told_what_to_upload(files, cause, tmp_path):
    build(tmp_path)
    output = submit(tmp_path, files)["output"]
    assert cause in output and f"upload the file {FIRST}.ipynb" in output


def test_what_was_earned_counts_when_time_runs_out(tmp_path, monkeypatch):
    def cut_short(*arguments, improving=Runner.improving):
        readings = improving(*arguments)
        yield from (next(readings), next(readings))
        raise autograder.OutOfTime

    build(tmp_path)
    monkeypatch.setattr(Runner, "improving", cut_short)
    notebook = Notebook().answer("kl_divergence", "def kl_divergence(p, q): return 1 / 0")
    report = submit(tmp_path, {"a.ipynb": notebook.bytes()})
    assert report["score"] == 8 and "ran out of time" in report["output"]


def test_a_hidden_assertion_stays_hidden(tmp_path):
    course = copy_course(tmp_path / "course")
    master = course / "solutions" / FIRST / f"{FIRST}.ipynb"
    hidden = (
        r'"check(\"kl_divergence\")\n### BEGIN HIDDEN TESTS\nassert 4711 < 0\n### END HIDDEN TESTS"'
    )
    text = master.read_text(encoding="utf-8").replace(r'"check(\"kl_divergence\")"', hidden)
    master.write_text(text, encoding="utf-8")
    release_untried(course)
    build(tmp_path, "--course", course)
    report = submit(tmp_path, {"a.ipynb": Notebook().without_demonstrations().bytes()})
    assert report["score"] == 8 and "4711" not in json.dumps(report)


def test_student_code_runs_as_another_user(tmp_path, monkeypatch):
    if not hasattr(os, "geteuid") or os.geteuid():
        pytest.skip("needs root")
    monkeypatch.setattr(sandbox, "can_confine", lambda: False)
    build(tmp_path)
    # It fails while it is defined, so that the report needs nothing from root's own Python.
    probe = (
        "import os\nopen('own', 'w').close()\n"
        f"found = os.getuid(), os.getgroups(), os.access({str(tmp_path / 'source')!r}, os.R_OK)\n"
        "kl_divergence = {}[str(found) + str(os.path.exists('own'))]"
    )
    notebook = Notebook(solved=False).without_demonstrations().answer("kl_divergence", probe)
    output = submit(tmp_path, {"a.ipynb": notebook.bytes()}, user="nobody")["tests"][0]["output"]
    assert re.search(r"\([1-9]\d*, \[\], False\)True", output)
