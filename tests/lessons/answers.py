"""Three sets of right answers, as source.

A lesson's answers may have files of their own, such as `answers_in_loops_06.py`.
"""

import itertools
import linecache
from pathlib import Path

from tests.support.declared import EXERCISES
from tests.support.notebooks import LESSONS, Notebook

# The warm-up, and an exercise with a judge, have tests of their own.
WITH_CASES = [
    name for name, exercise in EXERCISES.items() if not (exercise.judge or exercise.is_warm_up)
]
# Lesson 6 has these outside its graded cells.
IMPORTS = """\
from scipy.sparse.linalg import svds
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC"""
_cells = itertools.count()


def _masters():
    cells = [cell for lesson in LESSONS for cell in Notebook(lesson).cells]
    return "\n".join(cell["source"] for cell in cells if cell["id"] in ("setup", *WITH_CASES))


def _files(style):
    paths = sorted(Path(__file__).parent.glob(f"answers_in_{style}*.py"))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


SOURCES = {"masters": _masters(), "loops": _files("loops"), "float32": _files("float32")}


def run_cell(source, namespace):
    """Run it as a notebook does, which keeps the source where tracebacks and `check` find it."""
    name = f"<cell {next(_cells)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace.setdefault("__name__", "student")
    exec(compile(source, name, "exec"), namespace)
    return namespace


def load(source):
    return run_cell(source, {})


def after_right_answers(name, cell):
    """A notebook in which the imports and the earlier answers have run, and then this cell."""
    masters = load(f"{IMPORTS}\n{SOURCES['masters']}")
    earlier = EXERCISES[name].earlier
    kept = {key: value for key, value in masters.items() if key in earlier or key not in EXERCISES}
    return run_cell(cell, kept)
