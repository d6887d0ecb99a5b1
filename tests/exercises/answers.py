"""Three sets of right answers, as source."""

from pathlib import Path

from tests.support.notebooks import LESSONS, Notebook
from textcat_exercises.exercises.registry import BUILT_IN

_CELLS = {cell["id"]: cell["source"] for lesson in LESSONS for cell in Notebook(lesson).cells}
SOURCES = {
    "masters": "\n".join(_CELLS[name] for name in ("setup", *BUILT_IN)),
    "loops": (Path(__file__).parent / "answers_in_loops.py").read_text(),
    "float32": (Path(__file__).parent / "answers_in_float32.py").read_text(),
}


def load(source):
    namespace = {"__name__": "student"}
    exec(compile(source, "<answers>", "exec"), namespace)
    return namespace
