"""Submissions to grade, made from the masters and the student notebooks."""

import contextlib
import copy
import csv
import functools
import html
import itertools
import json
import re
import shutil
import time
import uuid
import zipfile
from pathlib import Path
from unittest import mock

import nbformat
from click.testing import CliRunner

from textcat_exercises.checking import Result
from textcat_exercises.cli import main
from textcat_exercises.course.ledger.folder import GradingFolder
from textcat_exercises.course.ledger.marks import Entry
from textcat_exercises.course.ledger.opening import open_ledger
from textcat_exercises.course.marking.opening import open_marking
from textcat_exercises.course.notebook.lessons import Course, exercise_of, grade_id, points_of

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "course" / "ledger" / "stored"
LESSONS = list(Course(ROOT).lessons)
FIRST = LESSONS[0]


@functools.cache
def _load(folder, lesson):
    notebook = json.loads((ROOT / folder / lesson / f"{lesson}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


class Notebook:
    """A student copy. With `solved`, the master's code is typed into its answer cells."""

    def __init__(self, lesson=FIRST, solved=True):
        self.lesson, self.data = lesson, copy.deepcopy(_load("notebooks", lesson))
        self.cells, self._added = self.data["cells"], itertools.count()
        for own, master in zip(self.cells, _load("solutions", lesson)["cells"], strict=True):
            if solved and own["cell_type"] == "code":
                own["source"] = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", master["source"])

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell.get("id") == cell_id)

    def answer(self, cell_id, source):
        self[cell_id]["source"] = source
        return self

    def change(self, cell_id, **fields):
        self[cell_id].update(fields)
        return self

    def add(self, after, source, kind="code", **fields):
        cell = {
            "cell_type": kind,
            "id": f"added-{next(self._added)}",
            "metadata": {},
            "source": source,
        }
        cell |= {"outputs": [], "execution_count": None} if kind == "code" else {}
        self.cells.insert(self.cells.index(self[after]) + 1, cell | fields)
        return self

    def duplicate(self, cell_id, source=None):
        own = self[cell_id]
        text = own["source"] if source is None else source
        return self.add(cell_id, text, own["cell_type"], metadata=copy.deepcopy(own["metadata"]))

    def split(self, cell_id, at):
        head, _, rest = self[cell_id]["source"].partition(at)
        return self.duplicate(cell_id, at + rest).answer(cell_id, head)

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            self.cells.remove(self[cell_id])
        return self

    def without_demonstrations(self, keep_imports=False):
        code = [cell for cell in self.cells if cell["cell_type"] == "code"]
        supplied = [cell for cell in code if not cell["id"].startswith("added-")]
        ungraded = [cell for cell in supplied if "nbgrader" not in cell["metadata"]]
        return self.delete(*(cell["id"] for cell in ungraded[keep_imports:]))

    def stripped(self):
        """As another editor saves it: no metadata, and ids of its own."""
        for place, cell in enumerate(self.cells):
            cell.update(metadata={}, id=f"other-{place}")
        return self

    def bytes(self):
        return json.dumps(self.data).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path

    def submit(self, folder, student, name=None):
        return self.save(folder / student / self.lesson / (name or f"{self.lesson}.ipynb"))


KL_IN_NATS = """
def kl_divergence(p, q):
    return np.sum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))
"""
KL_WITH_NAN = "def kl_divergence(p, q):\n    return np.sum(p * np.log2(p / q))"


def results_without_running(runner, lesson, notebook):
    """In place of `Runner.results`. A stub and a natural logarithm earn nothing."""
    code = {grade_id(cell): cell.source for cell in notebook.cells}
    found = {}
    for test in lesson.cells("test"):
        name, maximum = exercise_of(test), points_of(test)
        is_right = "NotImplementedError" not in code[name] and "np.log(p[" not in code[name]
        status = "right" if is_right else "wrong"
        found[grade_id(test)] = Result(name, status, maximum * is_right, maximum)
    return found


def textcat(*arguments, exit_code=0, consents=True, typed=None):
    """With `consents`, grading also works on a machine that has no sandbox."""
    arguments += ("--no-sandbox",) if consents and arguments[0] == "grade" else ()
    result = CliRunner().invoke(main, [*map(str, arguments)], typed, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row["student"]: row for row in read_csv(out / "grades.csv")}


def make_zip(path, files, entry=zipfile.ZipInfo):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(entry(name), content)
    return path


@contextlib.contextmanager
def ledger_of(out):
    with open_ledger(GradingFolder(out), Course(ROOT)) as ledger:
        yield ledger


def works_in(ledger, lesson=FIRST):
    return ledger.works(next(one for one in ledger.lessons() if one.name == lesson))


def stored_cells(out, student, lesson=FIRST):
    with ledger_of(out) as ledger:
        return {cell.id: cell for cell in ledger.cells(works_in(ledger, lesson)[student])}


def mark(out, student, cell, score=None, comment="", lesson=FIRST, marker="prof", **fields):
    """As the page does it, for somebody who sees all that was given so far."""
    with open_marking(out, marker) as marking:
        (work,) = (
            w for w in marking.everyone() if (w.lesson.name, w.owner.id) == (lesson, student)
        )
        answer, log = work.logged(cell), marking.ledger.log
        replaces = tuple(entry.id for entry in log.entries()[0] if entry.answer == answer.id)
        fields = {"evidence": work.evidence(cell), "replaces": replaces} | fields
        entry = Entry(uuid.uuid4().hex, answer.id, marker, time.time(), adjustment=score, **fields)
        log.add_entries([entry._replace(comment=comment)])


def feedback(out, student, lesson=FIRST):
    """The page's words, without its tags."""
    page = (out / "feedback" / student / lesson / f"{lesson}.html").read_text("utf-8")
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def change_points(course, cell_id, points, lesson=FIRST):
    master = course / "solutions" / lesson / f"{lesson}.ipynb"
    notebook = json.loads(master.read_bytes())
    (cell,) = (cell for cell in notebook["cells"] if cell["id"] == cell_id)
    cell["metadata"]["nbgrader"]["points"] = points
    master.write_text(json.dumps(notebook))
    release_untried(course)


def release_untried(course, exit_code=0):
    """For tests of what follows a release. Running a master takes ten seconds or more."""
    with mock.patch("textcat_exercises.course.author.release.try_master"):
        return textcat("release", "--course", course, exit_code=exit_code)


def copy_course(folder):
    for name in ("solutions", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    return folder


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook.cells, {cell.id: cell for cell in notebook.cells})
    nbformat.write(notebook, path)


def graded_cell(name, source, **flags):
    defaults = {
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
        "schema_version": 3,
    }
    return nbformat.v4.new_code_cell(
        source, id=name, metadata={"nbgrader": defaults | flags | {"grade_id": name}}
    )
