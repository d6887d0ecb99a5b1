"""`textcat grade` against stock `nbgrader autograde`: python -m tests.benchmarks.grading [SIZE …]

With sizes, it shows how time and memory grow with the class instead. With the folder of another
checkout, it races that on the mixed class.
"""

import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from tests.benchmarks.timing import race, report
from tests.support.habits import HABITS, with_habit
from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    KL_WITH_NAN,
    ROOT,
    Notebook,
    copy_course,
    grades,
    read_csv,
)

SLIP = "def kl_divergence(p, q):\n    return sum(a + np.log2(a / b) for a, b in zip(p, q) if a)"


def right(_):
    return Notebook()


def mixed(generator):
    """Two in five have a wrong answer, one in five a blank, and two in five cells of their own."""
    notebook = Notebook()
    if generator.random() < 0.4:
        notebook.answer("kl_divergence", generator.choice([KL_IN_NATS, KL_WITH_NAN, SLIP]))
    if generator.random() < 0.2:
        notebook.answer("MutualInformation", Notebook(solved=False)["MutualInformation"]["source"])
    if generator.random() < 0.4:
        habit = generator.choice(["setter", "time-line-magic", "dict-shadowed-at-the-end"])
        with_habit(notebook, "contingency_table", HABITS[habit])
        notebook.add(
            "contingency_table-check", "contingency_table(sparse.eye(2).tocsr(), np.arange(2))"
        )
    return notebook


def make_class(folder, size, student, with_demonstrations=True):
    generator = random.Random(0)
    for number in range(size):
        notebook = student(generator)
        if not with_demonstrations:
            notebook.without_demonstrations()
        notebook.submit(folder, f"student{number}")


def run(folder, *command, watch=False):
    """(seconds, the peak memory of the process and its workers in MB if it is watched)."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", *command], cwd=folder, **quiet)
    while watch and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(True)]
            peak = max(peak, sum(one.memory_full_info().pss for one in family))
        time.sleep(0.5)
    assert process.wait() == 0
    return time.perf_counter() - start, peak / 1e6


def grade(folder, watch=False):
    options = ["--out", "out", "--jobs", "2"]
    return run(folder, "textcat_exercises", "grade", "submitted", *options, watch=watch)


def grade_afresh(folder):
    shutil.rmtree(folder / "out", ignore_errors=True)
    grade(folder)


def against_nbgrader(folder, student, target, rounds):
    """nbgrader has none of our configuration, and no demonstration cell to run."""
    make_class(folder / "submitted", 40, student, with_demonstrations=False)
    master = nbformat.read(
        copy_course(folder / "course") / "solutions" / FIRST / f"{FIRST}.ipynb", 4
    )
    master.cells = [c for c in master.cells if c.cell_type != "code" or "nbgrader" in c.metadata]
    (folder / "source" / FIRST).mkdir(parents=True)
    nbformat.write(master, folder / "source" / FIRST / f"{FIRST}.ipynb")
    run(folder, "nbgrader", "generate_assignment", FIRST)
    times, _ = race(
        lambda: grade_afresh(folder),
        lambda: run(folder, "nbgrader", "autograde", FIRST, "--force"),
        rounds=rounds,
    )
    run(folder, "nbgrader", "export")
    stock = {row["student_id"]: float(row["score"]) for row in read_csv(folder / "grades.csv")}
    assert stock == {name: float(row["score"]) for name, row in grades(folder / "out").items()}
    report(f"40 {student.__name__} submissions / stock nbgrader autograde", *times, target)


def against_checkout(folder, checkout):
    make_class(folder / "submitted", 40, mixed, with_demonstrations=False)

    def by(root):
        os.environ["PYTHONPATH"] = str(root)
        grade_afresh(folder)

    times, _ = race(lambda: by(ROOT), lambda: by(checkout), rounds=7)
    report(f"40 mixed submissions / {checkout.name}", *times, 1.5)


def growth(folder, size):
    make_class(folder / "submitted", size, right)
    (seconds, peak), (again, _) = grade(folder, watch=True), grade(folder)
    print(
        f"{size} submissions: {seconds:.0f} s, {seconds / size:.2f} s each, {peak:.0f} MB; "
        f"unchanged, {again:.0f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for word in sys.argv[1:]:
            if word.isdigit():
                growth(Path(name) / word, int(word))
            else:
                against_checkout(Path(name) / "mixed", Path(word).resolve())
        if not sys.argv[1:]:
            against_nbgrader(Path(name) / "right", right, target=5, rounds=2)
            against_nbgrader(Path(name) / "mixed", mixed, target=None, rounds=1)
