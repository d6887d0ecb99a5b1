"""`textcat start` on a folder that holds work, with and without --update."""

import json
import os
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.support.notebooks import (
    FIRST,
    ROOT,
    Notebook,
    edit,
    graded_cell,
    release_untried,
    textcat,
)
from textcat_exercises.course.notebook.lessons import Course, role
from textcat_exercises.course.notebook.reading import read_cells
from textcat_exercises.course.notebook.repair import repair

pytestmark = pytest.mark.usefixtures("quick_runner")
FILE = f"{FIRST}/{FIRST}.ipynb"
PICTURE = {"a b.png": {"image/png": "AAAA"}}


@pytest.fixture
def course(tmp_path):
    for part in ("solutions", "notebooks"):
        shutil.copytree(ROOT / part / FIRST, tmp_path / "course" / part / FIRST)
    return tmp_path / "course"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "mon cours d'été"


def revise(course, change):
    edit(course / "solutions" / FILE, change)
    release_untried(course)


def retitle(cells, _):
    cells[0].source = "# A new title"


def start(home, course, *options):
    return textcat("start", home, "--course", course, "--no-launch", *options)


def sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def test_work_is_told_from_a_newer_version(course, home):
    work = Notebook().save(home / FILE).read_bytes()
    assert "up to date" in start(home, course) and "up to date" in start(home, course, "--update")
    revise(course, retitle)
    assert "NEWER VERSION" in start(home, course)
    assert (home / FILE).read_bytes() == work and not (home / "backups").exists()
    assert "Updated" in start(home, course, "--update")
    assert [path.read_bytes() for path in home.glob(f"backups/*/{FILE}")] == [work]
    assert "up to date" in start(home, course)


def test_an_untouched_copy_becomes_the_new_one(course, home):
    start(home, course)

    def change(cells, by_id):
        by_id["setup"].source += "\nimport math"
        by_id["kl_divergence"].source = by_id["kl_divergence"].source.replace("bits", "shannons")
        by_id["leakage-question"].source += " Be brief."
        by_id["01-04"].update(id="renamed", source="Reworded")
        cells.remove(by_id["01-06"])

    revise(course, change)
    start(home, course, "--update")
    assert (home / FILE).read_bytes() == (course / "notebooks" / FILE).read_bytes()


@pytest.mark.parametrize("is_stripped", [False, True])
def test_all_work_is_carried_over(is_stripped, course, home):
    prose = "Leak: <b>[see](http://a.example)</b> χ² ![](attachment:a%20b.png)"
    output = new_output("stream", text="7\n")
    work = Notebook().answer("leakage", prose).change("leakage", attachments=PICTURE)
    work.add("01-07", "def helper(): return 7", outputs=[output]).add("01-06", "kept = 1")
    work.add("01-00", "My <i>notes</i>", "markdown").duplicate("01-03")
    work.answer("01-13", "tried = 'unrevised cell'").answer("01-16", "tried = 'revised cell'")
    (work.stripped() if is_stripped else work).save(home / FILE)

    def change(cells, by_id):
        retitle(cells, by_id)
        by_id["01-16"].source = "revised = True"
        by_id[
            "kl_divergence-check"
        ].source += "\n### BEGIN HIDDEN TESTS\nassert 'secret'\n### END HIDDEN TESTS"
        cells.remove(by_id["01-06"])
        cells.remove(by_id["MutualInformation"])
        cells.remove(by_id["MutualInformation-check"])

    dropped = Notebook()["MutualInformation"]["source"]
    revise(course, change)
    said = start(home, course, "--update")
    found, text = sources(home / FILE), (home / FILE).read_text(encoding="utf-8")
    cells = {cell.source: cell for cell in nbformat.read(home / FILE, 4).cells}
    assert found[0] == "# A new title" or is_stripped
    assert "My <i>notes</i>" in found[:2] and "secret" not in text
    assert cells[prose].attachments == PICTURE and role(cells[prose]) == "written"
    assert cells["def helper(): return 7"].outputs == [output]
    assert found[found.index("def helper(): return 7") + 1] == Notebook()["kl_divergence"]["source"]
    assert found[found.index("kept = 1") - 1] == Notebook()["01-05"]["source"]
    assert found.count(Notebook()["01-03"]["source"]) == 2 and not role(cells[dropped])
    assert 'check("MutualInformation")' not in "".join(found)
    assert Notebook()["01-06"]["source"] not in found and "tried = 'unrevised cell'" in found
    assert "revised = True" in found and "tried = 'revised cell'" in text
    if not is_stripped:
        assert Notebook()["01-13"]["source"] not in found and "Your version" in said
        assert found[found.index("revised = True") + 1].endswith("\n# tried = 'revised cell'")
    repaired = repair(Course(course).lesson(FIRST), read_cells((home / FILE).read_bytes()))
    assert (repaired.repairs, repaired.attempts) == ([], 4)


def test_a_changed_exercise_is_pointed_out(course, home):
    Notebook().save(home / FILE)

    def change(cells, by_id):
        by_id["kl_divergence"].source = by_id["kl_divergence"].source.replace("bits", "shannons")
        cells.append(graded_cell("new", "def new():\n    pass", solution=True))

    revise(course, change)
    assert start(home, course, "--update").count("has changed") == 1
    found = sources(home / FILE)
    assert "shannons" in found[found.index(Notebook()["kl_divergence"]["source"]) + 1]
    assert len(found) == len(sources(course / "notebooks" / FILE)) + 1


def test_an_answer_keeps_the_definitions_that_it_uses_and_no_others(course, home):
    helpers = "import math\nBASE = 2\nunused = 1\n@cache\ndef log(x):\n    return math.log(x, BASE)"
    revise(course, lambda _, by_id: by_id["01-06"].update(source=helpers))
    start(home, course)
    answer = "def kl_divergence(p, q, unused=0):\n    return np.sum(log(p)) + unused"
    edit(home / FILE, lambda _, by_id: by_id["kl_divergence"].update(source=answer))
    revise(course, lambda _, by_id: by_id["01-06"].update(source="print(1)"))
    assert "keeps what it uses" in start(home, course, "--update")
    found = sources(home / FILE)
    carried = found[found.index("print(1)") + 1].partition("\n")[2]
    assert carried == helpers.replace("unused = 1\n", "")


def test_a_variable_comes_along_whole_and_overwrites_none_of_the_lessons(course, home):
    old = "rows, data = 5, [1]\nscores = []\nfor n in (1, 2):\n    scores.append(n)"
    revise(course, lambda _, by_id: by_id["01-06"].update(source=old))
    start(home, course)
    edit(home / FILE, lambda cells, _: cells.append(new_code_cell("print(scores, rows)")))
    revise(course, lambda _, by_id: by_id["01-06"].update(source="data = {}"))
    start(home, course, "--update")
    found = sources(home / FILE)
    assert found[found.index("data = {}") + 1].partition("\n")[2] == old.partition("\n")[2]
    assert nbformat.read(home / FILE, 4).cells[-1].metadata.tags == ["raises-exception"]


@pytest.mark.slow
def test_an_update_that_would_cost_points_is_not_made(course, home, monkeypatch):
    monkeypatch.undo()
    revise(course, lambda _, by_id: by_id["01-06"].update(source="base = 2"))
    start(home, course)
    answer = (
        "def kl_divergence(p, q):\n    return sum(p[p > 0] * np.log(p / q)[p > 0]) / np.log(base)"
    )
    edit(home / FILE, lambda _, by_id: by_id["kl_divergence"].update(source=answer))
    work = (home / FILE).read_bytes()
    revise(course, lambda _, by_id: by_id["01-06"].update(source="base = 10"))
    said = start(home, course, "--update")
    assert "LOWER YOUR POINTS" in said and "kl_divergence:" in said
    assert (home / FILE).read_bytes() == work and not (home / "backups").exists()


def test_each_update_has_a_backup_of_its_own(course, home):
    declared = course / "solutions" / FIRST / "course_exercises.py"
    for version in ("# 1", "# 2", "# 3"):
        declared.write_text(version)
        release_untried(course)
        start(home, course, "--update")
    assert (home / FIRST / declared.name).read_text() == "# 3"
    assert [p.read_text() for p in sorted(home.glob("backups/*/*/*.py"))] == ["# 1", "# 2"]


def test_a_damaged_notebook_is_left_alone(course, home):
    start(home, course)
    (home / FILE).write_text('{"cells": [')
    assert "cut short" in start(home, course, "--update")
    assert (home / FILE).read_text() == '{"cells": ['


def test_a_notebook_without_its_stamp_is_judged_by_its_prose(course, home):
    work = Notebook()
    work.data["metadata"] = {"textcat": 7}
    work.save(home / FILE)
    assert "up to date" in start(home, course)
    revise(course, retitle)
    assert "NEWER VERSION" in start(home, course)


def test_the_prose_of_an_earlier_version_is_no_answer(course, home):
    def add(cells, by_id):
        cells.insert(cells.index(by_id["leakage"]) + 1, new_markdown_cell("Dropped later."))
        cells.insert(cells.index(by_id["leakage-question"]), new_code_cell("# Dropped too."))

    revise(course, add)
    start(home, course)
    repaired = repair(Course(ROOT).lesson(FIRST), read_cells((home / FILE).read_bytes()))
    assert "leakage" in repaired.blank and repaired.repairs == []


def test_jupyterlab_keeps_the_users_settings(home, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ, "JUPYTER_CONFIG_PATH": "own"})
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: 0)
    textcat("start", home)
    own, ours = os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep)
    settings = json.loads((home / ours / "labconfig/page_config.json").read_bytes())
    assert own == "own" and settings["disabledExtensions"]
