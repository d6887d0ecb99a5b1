"""The commands and a lesson on Windows, in a folder with a space and an accent, under cp1252."""

import locale
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.notebooks import FIRST, KL_WITH_NAN, Notebook, grades, make_zip

FILE = f"{FIRST}/{FIRST}.ipynb"
MAX_PATH = 259
# What docs/teaching/windows.md allows for the folder that holds .venv and the grading folder.
LONGEST_FOLDER = 80
MOVE_A_SLIDER = """
explorer = TermsExplorer(posts, k=10)
before = bytes(explorer.picture.value)
explorer.controls["k"].value = 20
assert bytes(explorer.picture.value) != before
explorer.save("réglage")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    assert sys.platform == "win32" and locale.getencoding() == "cp1252"
    (folder := tmp_path / "Zoë's café").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TEXTCAT_OFFLINE", "1")
    monkeypatch.setenv("TEXTCAT_CACHE", str(folder / "cache"))
    return folder


def textcat(*arguments, exit_code=0):
    command = [sys.executable, "-m", "textcat_exercises", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="cp1252", stdin=subprocess.DEVNULL)
    print(said := done.stdout + done.stderr)
    assert done.returncode == exit_code and "Traceback" not in said
    return said


def with_body(code):
    answer = f"def kl_divergence(p, q):\n    {code}"
    return Notebook().without_demonstrations().answer("kl_divergence", answer)


def test_start_and_check(folder):
    assert "Copied" in textcat("start", "mon cours", "--no-launch")
    Notebook().answer("kl_divergence", KL_WITH_NAN).save(folder / "mon cours" / FILE)
    assert "up to date" in textcat("start", "mon cours", "--no-launch", "--update")
    said = textcat("check", folder / "mon cours" / FILE, exit_code=1)
    assert "9 of 10" in said


def test_a_mixed_class(folder):
    expected = {
        "Zoë Müller": (Notebook().answer("leakage", "χ² ≥ 0"), "ok", "10"),
        "李雷": (Notebook(solved=False), "ok", "0"),
        "other editor": (Notebook().stripped(), "repaired", "10"),
        "stuck": (with_body("sum(range(10**13))"), "partial", "8"),
        "dies": (with_body("import os; os._exit(1)"), "partial", "8"),
    }
    files = {f"{name}/{FILE}": one[0].bytes() for name, one in expected.items()}
    archive = make_zip(folder / "la classe.zip", files | {f"cut/{FILE}": b'{"cells": ['})
    command = "grade", archive, "--out", "notes d'été", "--cpu-seconds", 5, "--no-sandbox"
    assert "NO SANDBOX" in textcat(*command)
    assert "Notebooks run this time: 0" in textcat(*command)
    rows = grades(folder / "notes d'été")
    assert rows.pop("cut")["status"] == "failed"
    found = {name: (row["status"], row["score"]) for name, row in rows.items()}
    assert found == {name: one[1:] for name, one in expected.items()}
    longest = max(len(str(p.relative_to(folder))) for p in (folder / "notes d'été").rglob("*"))
    print(f"The longest path in the grading folder has {longest} characters.")
    assert LONGEST_FOLDER + 1 + longest <= MAX_PATH


def test_a_lesson_with_its_explorer_and_its_hand_in_check(folder, monkeypatch):
    path = Notebook().save(folder / FILE)
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_A_SLIDER))
    NotebookClient(notebook, timeout=900, startup_timeout=300).execute()
    outputs = {cell.id: cell.get("outputs", []) for cell in notebook.cells}
    assert [o.text for shown in outputs.values() for o in shown if o.get("name") == "stderr"] == []
    for cell in (cell for cell in notebook.cells[:-1] if "Explorer(" in cell.source):
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        # With no front end, an explorer shows its picture alone.
        assert "image/png" in kinds
    assert "Automatic points: 10 of 10" in str(outputs)
    assert (folder / "réglage.png").exists() and (folder / "réglage.csv").exists()


def test_the_environment_fits_the_limit_on_paths():
    base = Path(sysconfig.get_path("purelib", vars={"base": sys.base_prefix}))
    longest = (
        max(len(str(path)) for path in base.rglob("*")) - len(sys.base_prefix) + len(r"\.venv")
    )
    print(f"The longest path in the environment has {longest} characters.")
    assert LONGEST_FOLDER + longest <= MAX_PATH
