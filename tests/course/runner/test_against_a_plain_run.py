"""Whatever earns points in a run from top to bottom earns them at grading."""

import json
import os
import random
import subprocess
import sys

import pytest

from tests.support.habits import HABITS, with_habit
from tests.support.notebooks import LESSONS, ROOT, Notebook
from textcat_exercises.checking.trials import HOME_SEED
from textcat_exercises.course.notebook.lessons import Course, grade_id
from textcat_exercises.course.notebook.reading import read_cells
from textcat_exercises.course.notebook.repair import repair
from textcat_exercises.course.runner.results import Runner

pytestmark = pytest.mark.slow

NOTEBOOKS = int(os.environ.get("TEXTCAT_TEST_NOTEBOOKS", 12))
COURSE = Course(ROOT)
KL = "kl_divergence"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """(the points of a plain run, ours), by test cell."""
    plain = subprocess.Popen(
        [sys.executable, "-m", "tests.support.plain_run"],
        cwd=ROOT,
        env=os.environ | {"TEXTCAT_DATA": str(tmp_path_factory.mktemp("no data"))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    with plain, Runner(COURSE.lessons.values(), HOME_SEED + 1) as runner:

        def run(notebook):
            plain.stdin.write(notebook.bytes() + b"\n")
            plain.stdin.flush()
            lesson = COURSE.lessons[notebook.lesson]
            results = runner.results(lesson, repair(lesson, read_cells(notebook.bytes())).notebook)
            return json.loads(plain.stdout.readline()), {n: r.points for n, r in results.items()}

        yield run


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit(habit, both):
    notebook = Notebook(solved=False).without_demonstrations(keep_imports=True)
    notebook.answer(KL, Notebook()[KL]["source"])
    plain, ours = both(with_habit(notebook, KL, HABITS[habit]))
    assert plain == ours and ours[f"{KL}-check"] == 2 == sum(ours.values())


@pytest.mark.parametrize("seed", range(NOTEBOOKS))
def test_a_composed_notebook(seed, both):
    generator = random.Random(seed)
    lesson = LESSONS[seed % len(LESSONS)]
    notebook, solved = Notebook(lesson, solved=False), Notebook(lesson)
    # The demonstrations take a plain run most of its time.
    if generator.random() < 0.97:
        notebook.without_demonstrations(keep_imports=True)
    names = [grade_id(cell) for cell in COURSE.lessons[lesson].cells("answer")]
    worked = names[: generator.randint(1, len(names))]
    for name in worked:
        notebook.answer(name, solved[name]["source"])
    functions = [name for name in worked if "def " in solved[name]["source"]]
    for name in generator.sample(functions, min(3, len(functions))):
        with_habit(notebook, name, generator.choice([*HABITS.values()]))
    plain, ours = both(notebook)
    assert plain.keys() == ours.keys()
    assert {name: max(plain[name], ours[name]) for name in plain} == ours
    assert [name for name in ours if ours[name]] == [
        name for name in ours if name.removesuffix("-check") in worked
    ]
