"""What may be an oversight in a master, though it does not stop a release."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from nbformat import NotebookNode

from ... import catalogue
from ...checking import Exercise
from ...checking.guards import quiet
from ...checking.running import fresh
from ...checking.trials import HOME_SEED, draw
from ..notebook.cell_code import as_python, bound_names, defined_names
from ..notebook.companions import unnamed_files
from ..notebook.lessons import grade_id, points_of, role
from ..notebook.questions import rubric_items
from .master import Master


def warnings_about(master: Master) -> Iterator[str]:
    folder = master.path.parent
    for answer in _ungraded_answers(master.notebook, folder):
        yield f"{master.path}: no test cell grades the answer {answer}, so it earns no points."
    for name in master.dropped_exercises:
        yield (
            f"{master.path}: a solution calls {name}, which no cell defines. If students should "
            f"call it too, add a read-only cell `{name} = reference.{name}`."
        )
    for cell, copy in zip(master.notebook.cells, master.student_copy.cells, strict=True):
        yield from (f"{master.path}: {warning}" for warning in _in_cell(cell, copy))
    for name, exercise in catalogue.in_folder(folder).exercises.items():
        if name not in catalogue.built_in().exercises:
            yield from (f"{folder / catalogue.COURSE_FILE}: {w}" for w in _in_exercise(exercise))
    yield from _in_files(master)


def _in_cell(cell: NotebookNode, copy: NotebookNode) -> Iterator[str]:
    if role(cell) == "answer" and defined_names(cell.source) and not defined_names(copy.source):
        yield (
            f"students get the cell {grade_id(cell)} without its `def` line. Put `### BEGIN "
            "SOLUTION` and `### END SOLUTION` around the body."
        )
    if role(cell) == "written" and (items := rubric_items(cell.source)):
        total = sum(points for _, points in items if points > 0)
        if abs(total - points_of(cell)) > 1e-6:
            name = grade_id(cell)
            yield f"the rubric of {name} has {total:g} points, and its cell {points_of(cell):g}."
    if cell.cell_type == "code":
        for name in re.findall(
            r"""(?m)^check_step\(\s*["']([^"']+)["'],(?!\s*\.\.\.)""", copy.source
        ):
            if "..." not in copy.source:
                yield f"students get the step {name} with an answer in place of the `...`."


def _in_exercise(exercise: Exercise) -> Iterator[str]:
    for name in exercise.banned:
        package = name.partition(".")[0]
        if package != Path(catalogue.COURSE_FILE).stem and not find_spec(package):
            yield f"{exercise.name} bans {name}, but there is no package {package}."
    for mistake in exercise.mistakes:
        for example in mistake.examples:
            try:
                with quiet():
                    exercise.drive(example, *fresh(draw(exercise, HOME_SEED)[0].arguments))
            except NameError as error:
                yield f"the mistake {mistake.name!r} of {exercise.name} never fits: {error}."
            except Exception:
                # A wrong answer may well crash on some input.
                pass


def _in_files(master: Master) -> Iterator[str]:
    folder = master.path.parent
    for name in unnamed_files(folder, master.notebook, master.student_copy):
        if (copied := master.target / name).exists():
            yield f"The lesson never names {copied}. To withhold it from students, delete it."
        else:
            yield (
                f"Left out {folder / name}, which the lesson never names. To hand it out, name it "
                f"in the notebook: a comment `# {name.name}` in a setup cell will do."
            )


def _ungraded_answers(master: NotebookNode, folder: Path) -> list[str]:
    """An answer is tested if a graded cell names it, or if it is a helper of one that is."""
    graded = [c for c in master.cells if role(c) in ("test", "written") and c.cell_type == "code"]
    in_tests = _words(graded)
    answers = [(c, _names(c)) for c in master.cells if role(c) == "answer" and _names(c)]
    untested = [(cell, names) for cell, names in answers if not names & in_tests]
    # An exercise has a check of its own, so being called by another one is not enough.
    exercises = catalogue.in_folder(folder).exercises
    helpers = [(cell, names) for cell, names in untested if names.isdisjoint(exercises)]
    tested = [cell for cell, names in answers if names & in_tests]
    while used := [c for c, names in helpers if c not in tested and names & _words(tested)]:
        tested += used
    return [grade_id(cell) for cell, _ in untested if cell not in tested]


def _names(answer: NotebookNode) -> set[str]:
    assigned = (name for node in as_python(answer.source)[1] for name in bound_names(node))
    return defined_names(answer.source) or set(assigned)


def _words(cells: list[NotebookNode]) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", cell.source)}
