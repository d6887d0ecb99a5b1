"""A student's folder remembers its course, and `check_notebook` finds the right file in it."""

import shutil
import subprocess

import pytest

from tests.support.notebooks import FIRST, Notebook, change_points, copy_course, textcat
from textcat_exercises import check_notebook

pytestmark = pytest.mark.usefixtures("quick_runner")
FILE = f"{FIRST}/{FIRST}.ipynb"


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("course"))
    change_points(course, "kl_divergence-check", 5)
    return course


@pytest.fixture
def home(changed, tmp_path, monkeypatch):
    shutil.copytree(changed / "notebooks", tmp_path / "Übung 1/notebooks")
    monkeypatch.chdir(tmp_path)
    textcat("start", "--course", "Übung 1", "--no-launch")
    return tmp_path / "my-course"


def test_start_check_and_the_hand_in_check_follow_the_course(home, monkeypatch, capsys):
    Notebook().save(home / FIRST / "mine.ipynb")
    with (home / FILE).open("a") as file:
        file.write("\n\n")
    before = (home / FILE).read_bytes()
    assert "up to date" in textcat("start", "--no-launch", "--update")
    assert (home / FILE).read_bytes() == before
    home = home.rename(home.with_name("moved"))
    assert "13 of 13" in textcat("check", home / FIRST / "mine.ipynb")
    monkeypatch.chdir(home / FIRST)
    check_notebook("mine")
    assert "13 of 13" in capsys.readouterr().out
    assert "NEWER VERSION" in textcat("start", home, "--no-launch", "--forget-course")
    assert "10 of 10" in (said := textcat("check", "mine.ipynb")) and "--update" not in said
    assert "--update" in textcat("check", home / FILE, exit_code=1)


def test_a_course_that_is_gone_is_never_replaced_by_the_installed_one(home, monkeypatch):
    before = (home / FILE).read_bytes()
    home.with_name("Übung 1").rename("elsewhere")
    assert "which is gone" in textcat("start", "--update", exit_code=1)
    assert "which is gone" in textcat("check", home / FILE, exit_code=1)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: 7)
    assert "which is gone" in textcat("start", exit_code=7)
    textcat("start", "--course", "elsewhere", "--no-launch")
    assert "0 of 13" in textcat("check", home / FILE, exit_code=1)
    assert (home / FILE).read_bytes() == before


def test_a_folder_that_was_handed_in_cannot_bring_its_own_course(home):
    shutil.copytree("Übung 1", home / "theirs")
    (home / ".textcat-course").write_text(str(home / "theirs"), encoding="utf-8")
    assert "--course" in textcat("check", home / FILE, exit_code=1)


def test_a_folder_inside_another_has_its_own_course(home):
    textcat("start", home / "stock", "--no-launch")
    assert "0 of 10" in textcat("check", home / "stock" / FILE, exit_code=1)


def test_with_no_server_to_ask_it_grades_the_only_file_or_asks(tmp_path, monkeypatch, capsys):
    path = Notebook().save(tmp_path / FIRST / "mine.ipynb")
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / FILE))
    check_notebook()
    assert "Grading mine.ipynb" in capsys.readouterr().out
    Notebook(solved=False).save(tmp_path / FILE)
    check_notebook()
    said = capsys.readouterr().out
    assert 'check_notebook("mine.ipynb")' in said and "points" not in said


@pytest.mark.parametrize("name", ["mine v1.2", "mine v1.2.ipynb", "../other/mine v1.2"])
def test_a_named_notebook_is_found(name, tmp_path, monkeypatch, capsys):
    Notebook().save(tmp_path / "other" / "mine v1.2.ipynb")
    monkeypatch.chdir(Notebook(solved=False).save(tmp_path / FILE).parent)
    check_notebook(name)
    assert "10 of 10" in capsys.readouterr().out
    for missing in ("yours", "", ".", f"Downlaods/{FIRST}.ipynb"):
        check_notebook(missing)
        assert f'check_notebook("{FIRST}.ipynb")' in capsys.readouterr().out
