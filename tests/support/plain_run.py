"""Restart and Run All, by IPython's own `run_cell`, and none of the grader's code.

Each line of standard input is a notebook. Each line of the output has its checks' points.
"""

import json
import os
import sys
import tempfile

import matplotlib.pyplot
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import textcat_exercises.explorers  # noqa: F401


class Shell(InteractiveShell):
    enable_gui = staticmethod(lambda gui=None: None)


def points_shown(shell, cells):
    points = {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        shown = shell.run_cell(cell["source"], store_history=True).result
        if cell["metadata"].get("nbgrader", {}).get("grade"):
            points[cell["id"]] = getattr(shown, "points", 0)
    return points


if __name__ == "__main__":
    matplotlib.pyplot.switch_backend("agg")
    lines, answers = sys.stdin, os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    for line in lines:
        with tempfile.TemporaryDirectory() as folder:
            if os.fork() == 0:
                os.chdir(folder)
                sys.path.append(folder)
                points = points_shown(shell, json.loads(line)["cells"])
                print(json.dumps(points), file=answers, flush=True)
                os._exit(0)
            os.wait()
