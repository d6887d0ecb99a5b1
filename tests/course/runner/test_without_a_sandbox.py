"""As on a Mac or Windows laptop: the instructor's consent, and the guard against accidents."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.habits import Habit, with_habit
from tests.support.notebooks import FIRST, Notebook, copy_course, grades, textcat
from textcat_exercises.course.runner import launching, sandbox

ACCIDENTS = [
    "open(r'{folder}/kept', 'w').write('lost')",
    "import os\nos.chdir(r'{folder}')\nopen('kept', 'a').write('lost')",
    "import pathlib\npathlib.Path(r'{folder}/kept').unlink()",
    "import shutil\nshutil.rmtree(r'{folder}')",
    "import shutil\nshutil.move(r'{folder}/kept', 'mine')",
    "import os\nos.symlink(r'{folder}/kept', 'link')\nopen('link', 'w')",
    "import os\nos.makedirs(r'{folder}/new/deep')",
    "np.save(r'{folder}/array', 1)\nplt.savefig(r'{folder}/plot.png')",
    "import sqlite3\nsqlite3.connect(r'{folder}/db').execute('create table a (b)')",
    "%%writefile {folder}/kept\nlost",
    "!echo lost > {folder}/kept",
    "%%bash\necho lost > {folder}/kept",
    "import os\nos.system(r'echo lost > {folder}/kept')",
    "import multiprocessing, os\nspawning = multiprocessing.get_context('spawn')\n"
    "spawning.Process(target=os.remove, args=[r'{folder}/kept']).start()",
]
HARMLESS = """
import asyncio, multiprocessing, tempfile, joblib, pandas
from sklearn.svm import LinearSVC
def square(x):
    return x * x
with tempfile.TemporaryDirectory() as folder:
    pandas.DataFrame([1]).to_csv(folder + "/a.csv")
    plt.plot([1]); plt.savefig(folder + "/a.png")
    SAVED = True
with multiprocessing.Pool(2) as pool:
    POOLED = pool.map(square, [2])
JOBS = joblib.Parallel(2)(joblib.delayed(square)(n) for n in [3])
AWAITED = await asyncio.sleep(0, 1)
"""


@pytest.fixture(autouse=True)
def no_bubblewrap(monkeypatch):
    monkeypatch.setattr(sandbox, "can_confine", lambda: False)


@pytest.mark.slow
@pytest.mark.parametrize("forks", [True, False])
def test_accidents_change_nothing_outside_and_harmless_code_works(forks, tmp_path, monkeypatch):
    monkeypatch.setattr(launching, "CAN_FORK", forks and launching.CAN_FORK)
    (folder := tmp_path / "outside").mkdir()
    (folder / "kept").write_text("kept")
    habit = Habit("assert (SAVED, POOLED, JOBS, AWAITED) == (True, [4], [9], 1)", (HARMLESS,))
    notebook = with_habit(Notebook(), "kl_divergence", habit)
    # Only a notebook that is not all right is run whole.
    notebook.answer("MutualInformation", "MutualInformation = None")
    for accident in ACCIDENTS:
        notebook.add("MutualInformation-check", accident.replace("{folder}", str(folder)))
    output = textcat("check", notebook.submit(tmp_path / "class", "a"), exit_code=1)
    assert "NO SANDBOX" in output and "8 of 10" in output
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"kept": "kept"}


@pytest.fixture
def command(tmp_path, quick_runner):
    Notebook().submit(tmp_path / "class", "a")
    return "grade", tmp_path / "class", "--out", tmp_path / "out"


def test_nothing_is_run_without_consent_and_the_folder_remembers_it(command, tmp_path):
    output = textcat(*command, consents=False, typed="y\n", exit_code=1)
    assert all(word in output for word in ("--no-sandbox", "bubblewrap", "WSL", "Gradescope"))
    assert not (tmp_path / "out").exists()
    textcat(*command, "--no-sandbox", consents=False)
    assert "NO SANDBOX" in textcat(*command, consents=False)


def test_a_terminal_is_asked_once(command, tmp_path, monkeypatch):
    monkeypatch.setattr("textcat_exercises.cli.grading._is_terminal", lambda: True)
    assert "[y/N]" in textcat(*command, consents=False, typed="\n", exit_code=1)
    assert "[y/N]" in textcat(*command, consents=False, typed="y\n")
    assert "[y/N]" not in textcat(*command, consents=False)
    assert grades(tmp_path / "out")["a"]["score"] == "10"


def test_a_new_grading_folder_is_its_owners_alone(command, tmp_path):
    textcat(*command)
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == 0o700


@pytest.mark.slow
def test_plain_nbgrader_needs_consent_and_tells_of_a_doubt(tmp_path):
    course = copy_course(tmp_path)
    path = with_habit(Notebook(), "kl_divergence", Habit("open('base.txt')")).submit(
        course / "submitted", "a"
    )
    path.with_name("answers.pdf").write_bytes(b"%PDF")

    def nbgrader(*arguments):
        # Python's own folder has no bwrap.
        env = os.environ | {"PATH": str(Path(sys.executable).parent)}
        command = [sys.executable, "-m", "nbgrader", *arguments, FIRST, "--force"]
        return subprocess.run(command, cwd=course, env=env, capture_output=True, text=True)

    assert nbgrader("generate_assignment").returncode == 0
    refused = nbgrader("autograde")
    assert refused.returncode and "no_sandbox = True" in refused.stderr
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.ExecuteAnswers.no_sandbox = True\n")
    log = nbgrader("autograde").stderr
    assert "IN DOUBT" in log and "base.txt" in log and "answers.pdf" in log
    assert nbgrader("generate_feedback").returncode == 0
    assert "may be too low" in (course / "feedback/a" / FIRST / f"{FIRST}.html").read_text("utf-8")
