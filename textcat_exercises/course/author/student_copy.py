"""A student notebook from its master, by nbgrader's own steps."""

import copy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import ValidationError

from ... import catalogue
from ...errors import TextcatError
from ..notebook import stamp
from ..notebook.fit_to_grade import require_one_check_a_cell
from ..notebook.lessons import CHECK_CALL, points_of, role
from ..notebook.questions import RUBRIC


class StatePoints(steps.NbGraderPreprocessor):
    """Tells `check` a cell's points where they are not the exercise's usual ones."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        call = CHECK_CALL.search(cell.source)
        if role(cell) != "test" or not call:
            return cell, resources
        built_in = catalogue.built_in().exercises.get(call[1])
        if not built_in or built_in.points != points_of(cell):
            stated = f"{call[0]}, points={points_of(cell):g})"
            cell.source = cell.source.replace(call[0] + ")", stated)
        return cell, resources


class AddStamp(steps.NbGraderPreprocessor):
    """Records what was released, so that later work in the copy can be told from a stale copy."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        stamp.Stamp.of(nb).put_in(nb)
        return nb, resources


RELEASE_STEPS = [
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.CheckCellMetadata,
    StatePoints,
    steps.ComputeChecksums,
    steps.SaveCells,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    steps.CheckCellMetadata,
    AddStamp,
]


def student_copy(master: NotebookNode, path: Path) -> NotebookNode:
    require_one_check_a_cell(master, path)
    declared, notebook = catalogue.in_folder(path.parent), copy.deepcopy(master)
    try:
        for step in RELEASE_STEPS:
            if step is not steps.SaveCells:
                notebook, _ = step().preprocess(notebook, {"nbgrader": {}})
        for cell in (cell for cell in notebook.cells if role(cell) == "test"):
            for name in CHECK_CALL.findall(cell.source):
                declared.find("EXERCISES", name)
    except (RuntimeError, ValueError, ValidationError) as error:
        raise TextcatError(f"{path} cannot be released: {error}") from error
    for place in (n for n, cell in enumerate(notebook.cells, 1) if RUBRIC in cell.source):
        raise TextcatError(
            f"{path} cannot be released: students would get the rubric in cell {place}. Make that "
            'cell a "Manually graded answer". If they are meant to see it, give it another heading.'
        )
    return notebook
