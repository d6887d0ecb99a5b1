"""Finding the answers in a master that nothing grades."""

import re
from pathlib import Path

from nbformat import NotebookNode

from ... import catalogue
from ..notebook.cell_code import as_python, bound_names, defined_names
from ..notebook.lessons import grade_id, role


def ungraded_answers(master: NotebookNode, folder: Path) -> list[str]:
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
