"""Honest ways in which students write an answer, for any exercise of any lesson."""

import ast
import textwrap
from typing import NamedTuple

from tests.support.notebooks import Notebook


class Habit(NamedTuple):
    """`needs` becomes the answer's first statement, and fails unless the rest has run."""

    needs: str = "pass"
    above: tuple = ()
    """Cells just before the answer."""
    cell: str = "{answer}"
    below: tuple = ()
    """Cells between the answer and its check."""
    last: tuple = ()
    """Cells at the end of the notebook."""


POOL = "def square(x):\n    return x * x"
HABITS = {
    "dict-shadowed-at-the-end": Habit("dict(a=1)", last=("dict = {'a': 1}",)),
    "len-shadowed-at-the-end": Habit("len([])", last=("len = X_train.shape[0]",)),
    "builtins-shadowed-at-the-end": Habit("sum([]), max([1])", last=("sum = 0\nmax = 3",)),
    "pip-if-missing": Habit(
        "xlogy(0, 0)",
        ("try:\n    from scipy.special import xlogy\nexcept ImportError:\n    !pip install scipy",),
    ),
    "future-annotations": Habit(
        "def inner() -> NotDefined: pass", cell="from __future__ import annotations\n{answer}"
    ),
    "future-import-in-another-cell": Habit(
        "def inner(x: Later): pass", ("from __future__ import annotations",)
    ),
    "setter": Habit(
        "assert CONFIG['base'] == 2",
        ("CONFIG = {}\ndef set_base(b):\n    CONFIG['base'] = b", "set_base(2)"),
    ),
    "global-statement": Habit("BASE", ("def init():\n    global BASE\n    BASE = 2", "init()")),
    "changed-through-an-alias": Habit("TABLE[0]", ("TABLE = []\nalias = TABLE", "alias += [1]")),
    "changed-by-a-function": Habit(
        "assert BUFFER[0]", ("BUFFER = np.zeros(1)", "np.put(BUFFER, 0, 1)")
    ),
    "time-line-magic": Habit("LN2 + 1", ("%time LN2 = np.log(2)",)),
    "automagic": Habit("LN3 + 1", ("time LN3 = np.log(3)",)),
    "time-cell-magic": Habit(cell="%%time\n{answer}"),
    "capture": Habit("captured.stdout", ("%%capture captured\nprint('x')",)),
    "timeit-keeps-its-names": Habit("KEPT + 1", ("KEPT = 1", "%%timeit -n1 -r1\nKEPT = None")),
    "writefile": Habit(
        "helpers.one()", ("%%writefile helpers.py\ndef one(): return 1", "import helpers")
    ),
    "run-magic": Habit("two()", ("%%writefile tools.py\ndef two(): return 2", "%run tools.py")),
    "own-file": Habit(
        "open('base.txt').close()", ("with open('base.txt', 'w') as f:\n    f.write('2')",)
    ),
    "shell-output": Habit("assert said == ['2']", ("said = !echo 2",)),
    "environment": Habit("os.environ['BASE']", ("import os\n%env BASE=2",)),
    "matplotlib-magic": Habit("EPS + 1", ("%matplotlib inline\nEPS = 1e-12",)),
    "autoreload": Habit("TINY + 1", ("%load_ext autoreload\n%autoreload 2\nTINY = 1e-9",)),
    "pool": Habit(
        "if not POOLED:\n    with multiprocessing.Pool(2) as pool:\n"
        "        POOLED.extend(pool.map(square, [2]))",
        cell=f"import multiprocessing\nPOOLED = []\n{POOL}\n{{answer}}",
    ),
    "star-import": Habit(
        "log1p(2)", ("from math import log1p\nfrom cmath import polar\nfrom string import *",)
    ),
    "exec": Habit("three()", ("exec('def three(): return 3')",)),
    "globals": Habit("FOUR", ("globals()['FOUR'] = 4",)),
    "walrus": Habit("FIVE", ("print(FIVE := 5)",)),
    "last-output": Habit("assert SIX == 6", ("2 * 3", "SIX = _")),
    "earlier-outputs": Habit("assert PAIR == (6, 7)", ("2 * 3", "7", "8;", "PAIR = __, _")),
    "last-output-only": Habit("assert SIXTH == 6", ("6", "len('a')\nSIXTH = _")),
    "pandas": Habit("isinstance(1, pd.DataFrame), math.pi", ("import pandas as pd, math",)),
    "await": Habit("SEVEN", ("import asyncio\nSEVEN = await asyncio.sleep(0, 7)",)),
    "loop-leftover": Habit("assert rounds == 2", ("for rounds in range(3):\n    pass",)),
    "deleted-afterwards": Habit("EIGHT", ("EIGHT = 8",), last=("del EIGHT",)),
    "changed-afterwards": Habit("assert NINE == 9", ("NINE = 9",), last=("NINE = 10",)),
    "set-below-the-answer": Habit("TEN", below=("TEN = 10",)),
    "dataclass": Habit(
        "Pair(1).a", ("from dataclasses import dataclass\n@dataclass\nclass Pair:\n    a: int",)
    ),
    "pickled-helper": Habit("pickle.dumps(square)", (f"import pickle\n{POOL}",)),
    "patched-class": Habit("Box().get()", ("class Box: pass", "setattr(Box, 'get', lambda _: 1)")),
    "lessons-import": Habit("plt.plot"),
    "display": Habit("display"),
    "main-guard": Habit(cell="if __name__ == '__main__':\n{indented}"),
    "help-request": Habit("ELEVEN", ("np.log2?\nELEVEN = 11",)),
    "indented-cell": Habit("TWELVE", ("    TWELVE = 12",)),
    "pasted-prompts": Habit("THIRTEEN", (">>> THIRTEEN = 13",)),
    "prints": Habit("print('debug')", below=("import sys\nprint('tried', file=sys.stderr)",)),
    "numpy-settings": Habit(above=("np.set_printoptions(precision=2)\nnp.random.seed(0)",)),
    "own-check": Habit(below=("check('{name}')",)),
    "rebound-at-the-end": Habit(last=("{name} = None\nnp = None",)),
    "failing-scratch": Habit("FOURTEEN", ("FOURTEEN = 14",), last=("1 / 0", "def broken(:")),
}


def with_habit(notebook: Notebook, name, habit):
    own = notebook[name]["source"]
    tree = ast.parse(own)
    function = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    function.body[:0] = ast.parse(habit.needs).body
    answer = ast.unparse(tree)
    notebook.answer(
        name, habit.cell.format(answer=answer, indented=textwrap.indent(answer, "    "))
    )
    for source in habit.above:
        notebook.add(notebook.cells[notebook.cells.index(notebook[name]) - 1]["id"], source)
    for source in reversed(habit.below):
        notebook.add(name, source.replace("{name}", name))
    for source in habit.last:
        notebook.add(notebook.cells[-1]["id"], source.replace("{name}", name))
    return notebook
