"""Trying a master before it is released: it must run to its end, and earn full points."""

import copy
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4

from ... import catalogue
from ...checking.trials import HOME_SEED
from ...checking.values import cut
from ...errors import TextcatError
from ..notebook.companions import without_hidden_tests
from ..notebook.lessons import Lesson, add_hidden_tests, grade_id
from ..notebook.reading import cells_of
from ..notebook.repair import repair
from ..runner.results import Runner
from .kernel import SECONDS_A_CELL, kernel_for, scratch_copy
from .master import Master

OPEN_STEP = re.compile(r"""(?m)^check_step\(\s*["']([^"']+)["']\s*,\s*\.\.\.\s*\)""")
WRONG_SOLUTION = "the step's own `solution` does not give its `expected`"


def try_master(master: Master, stale: Mapping[Path, bytes]) -> None:
    """Raises, with the cell at fault. `stale` is what the release is about to write."""
    for step in (_run_cells, _grade):
        with scratch_copy(master.root, master.name, stale) as folder:
            for name in master.hidden_files:
                (folder / name).unlink(missing_ok=True)
            step(master, folder)


def _references(master: Master) -> NotebookNode:
    """A cell that puts the references in place of the exercises that were dropped."""
    declared = "__import__('textcat_exercises').catalogue.built_in().exercises"
    lines = (f"{name} = {declared}[{name!r}].reference" for name in master.dropped_exercises)
    return v4.new_code_cell("\n".join(lines))


def _run_cells(master: Master, folder: Path) -> None:
    with kernel_for(copy.deepcopy(master.notebook), folder) as client:
        client.execute_cell(_references(master), 0, store_history=False)
        for place, cell in enumerate(copy.deepcopy(master.notebook.cells)):
            # Here it is as at home. `_grade` runs the hidden tests, with their files.
            cell.source = without_hidden_tests(cell.source) if master.hidden_files else cell.source
            # nbclient looks there for an output that the cell updates, as a failing check does.
            client.nb.cells[place] = cell
            try:
                client.execute_cell(cell, place)
                for solved in _solved_steps(master, cell):
                    client.execute_cell(solved, place, store_history=False)
            except CellExecutionError as error:
                # An error in showing a value, as in drawing a picture, is only among the outputs.
                shown = next((one for one in cell.outputs if one.output_type == "error"), error)
                raise _refusal(master, place, f"raises {shown.ename}: {shown.evalue}") from error
            except CellTimeoutError as error:
                raise _refusal(master, place, f"takes over {SECONDS_A_CELL} seconds.") from error
            except DeadKernelError as error:
                raise _refusal(master, place, "ends Python.") from error


def _solved_steps(master: Master, cell: NotebookNode) -> Iterator[NotebookNode]:
    for name in OPEN_STEP.findall(cell.source) if cell.cell_type == "code" else ():
        solution = catalogue.in_folder(master.path.parent).find("STEPS", name).solution
        feedback = f"check_step({name!r}, ({solution}\n))"
        yield v4.new_code_cell(f"assert {feedback}.status == 'right', {WRONG_SOLUTION!r}")


def _grade(master: Master, folder: Path) -> None:
    lesson = Lesson(master.name, folder, copy.deepcopy(master.student_copy), master.hidden_files)
    add_hidden_tests(lesson.template, master.notebook)
    if not lesson.cells("test"):
        return
    cells = cells_of({"cells": [_references(master), *master.notebook.cells]})
    with Runner([lesson], HOME_SEED + 1) as runner:
        results = runner.results(lesson, repair(lesson, cells).notebook)
    for place, cell in enumerate(master.notebook.cells):
        if (result := results.get(grade_id(cell))) and result.status != "right":
            raise _refusal(master, place, f"does not give full points.\n{result.message}")


def _refusal(master: Master, place: int, what: str) -> TextcatError:
    cell = master.notebook.cells[place]
    named = f" ({grade_id(cell)})" if grade_id(cell) else ""
    code = cut(textwrap.indent(cell.source.strip(), "    "), 500)
    heading = f"{master.path} cannot be released. Its cell {place + 1}{named} reads:"
    for name in (name for name in master.hidden_files if name.name in what):
        what += f"\nOnly a hidden test names {name}. To hand it out, name it in a comment too."
    return TextcatError(f"{heading}\n\n{code}\n\nIt {what}")
