"""Updating the notebooks that the earlier releases handed out, with all their tasks done."""

import re
import tarfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.notebooks import FIRST, ROOT, copy_course, edit, release_untried, textcat
from textcat_exercises.course.notebook.lessons import role

pytestmark = pytest.mark.slow
FINISHED = Path(__file__).with_name("stored") / "finished.tar.xz"
with tarfile.open(FINISHED) as archive:
    NOTEBOOKS = {one.name: archive.extractfile(one).read() for one in archive}
RANKED = """
class MutualInformation:
    def __init__(self, k_features=10):
        self.k_features = k_features

    def fit(self, X, y):
        self.best_ = rank(X, y)[: self.k_features]
        return self

    def transform(self, X):
        return X[:, self.best_]
"""
DIVERGED = """
def select_features(X, y):
    joints = (contingency_table(X, y) + 1) / (len(y) + 4)
    apart = joints.sum(axis=2, keepdims=True) * joints.sum(axis=1, keepdims=True)
    return {n: divergence(p.ravel(), q.ravel()) for n, (p, q) in enumerate(zip(joints, apart))}
"""


@pytest.fixture(scope="module")
def revised(tmp_path_factory):
    """Every ungraded code cell is new, so that there is something to update in any lesson."""

    def revise(cells, _):
        for cell in (cell for cell in cells if cell.cell_type == "code" and not role(cell)):
            cell.source += "\n# Revised."

    course = copy_course(tmp_path_factory.mktemp("revised"))
    for master in course.glob("solutions/*/*.ipynb"):
        edit(master, revise)
    release_untried(course)
    return course


def saved(name, home):
    path = home / name.partition("/")[2]
    path.parent.mkdir(parents=True)
    path.write_bytes(NOTEBOOKS[name])
    return path


def updated(home, course):
    return textcat("start", home, "--course", course, "--no-launch", "--update")


def run_all(path, monkeypatch):
    """The errors that did not stop it."""
    monkeypatch.setenv("TEXTCAT_DATA", str(path.parent / "no data"))
    ran = NotebookClient(nbformat.read(path, 4), timeout=600).execute()
    assert ran.cells[-1].get("execution_count", True)
    return [one.ename for cell in ran.cells for one in cell.get("outputs", []) if "ename" in one]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_keeps_its_answers_and_points_and_runs_to_the_end(name, revised, tmp_path, monkeypatch):
    path = saved(name, tmp_path)
    assert "Updated" in updated(tmp_path, ROOT if name.startswith("format_1") else revised)
    answers = re.findall(r"My answer to [\w-]+", NOTEBOOKS[name].decode())
    written = [cell.source for cell in nbformat.read(path, 4).cells if role(cell) == "written"]
    assert {f"{answer}." for answer in answers} <= set(written)
    if answers:
        assert re.search(r"Automatic points: (\d+) of \1\.", textcat("check", path))
    assert run_all(path, monkeypatch) == []


def test_what_the_answers_call_comes_along(tmp_path, monkeypatch):
    path = saved(f"format_1/{FIRST}/{FIRST}.ipynb", tmp_path)

    def work(cells, by_id):
        by_id["MutualInformation"].source, by_id["select_features"].source = RANKED, DIVERGED
        cells.append(nbformat.v4.new_code_cell("print(len(terms), ranking[0])"))

    edit(path, work)
    assert "10 of 10" in textcat("check", path) and "Updated" in updated(tmp_path, ROOT)
    assert "10 of 10" in textcat("check", path) and "rank_inside_fold=True" in path.read_text()
    assert run_all(path, monkeypatch) == []
