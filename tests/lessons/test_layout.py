"""One folder a lesson, and one file an exercise."""

import re
from importlib import import_module

import pytest

from tests.support.notebooks import ROOT
from textcat_exercises.catalogue import KINDS
from textcat_exercises.course.author.master import masters_in
from textcat_exercises.lessons import LESSONS

NOTEBOOKS = sorted(ROOT.glob("solutions/[0-9]*/*.ipynb"))


def test_the_list_of_lessons_follows_the_notebooks():
    folders = [lesson.__name__.rpartition(".")[2] for lesson in LESSONS]
    assert folders == [path.stem.partition("_")[2] for path in NOTEBOOKS]


@pytest.mark.parametrize(("lesson", "notebook"), list(zip(LESSONS, NOTEBOOKS, strict=False)))
def test_a_folder_declares_what_its_own_notebook_calls(lesson, notebook):
    names = [item.name for kind in KINDS for item in getattr(lesson, kind, ())]
    text = notebook.read_text(encoding="utf-8")
    assert names and [name for name in names if f'\\"{name}\\"' not in text] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_an_exercise_is_in_the_file_of_its_name(lesson):
    for exercise in lesson.EXERCISES:
        file = re.sub(r"(?<!^)(?=[A-Z])", "_", exercise.name).lower()
        assert import_module(f"{lesson.__name__}.{file}").EXERCISE is exercise


def test_an_instructors_first_release_need_not_run_our_masters():
    assert [master.name for master in masters_in(ROOT) if not master.was_tried] == []
