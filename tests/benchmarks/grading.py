"""`textcat grade` against `nbgrader autograde`: python -m tests.benchmarks.grading [SIZE …]

With sizes, it shows how time and memory grow with the class instead.
"""

import contextlib
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.timing import race, report
from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    KL_WITH_NAN,
    Notebook,
    copy_course,
    grades,
    read_csv,
)


def make_class(folder, size):
    generator, stubs = random.Random(0), Notebook(solved=False)
    for number in range(size):
        notebook = Notebook()
        if generator.random() < 0.4:
            notebook.answer("kl_divergence", generator.choice([KL_IN_NATS, KL_WITH_NAN]))
        if generator.random() < 0.2:
            notebook.answer("MutualInformation", stubs["MutualInformation"]["source"])
        notebook.submit(folder, f"student{number}")


def run(course, *command):
    """(seconds, the peak memory of the process and its kernels in MB)."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", *command], cwd=course, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        time.sleep(0.2)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def grade(course):
    options = ["--out", "out", "--course", ".", "--jobs", "2"]
    return run(course, "textcat_exercises", "grade", "submitted", *options)


def grade_afresh(course):
    shutil.rmtree(course / "out", ignore_errors=True)
    grade(course)


def against_nbgrader(course):
    make_class(course / "submitted", 40)
    run(course, "nbgrader", "generate_assignment", FIRST, "--force")
    times, _ = race(
        lambda: grade_afresh(course),
        lambda: run(course, "nbgrader", "autograde", FIRST, "--force"),
        rounds=3,
    )
    run(course, "nbgrader", "export")
    plain = {row["student_id"]: float(row["score"]) for row in read_csv(course / "grades.csv")}
    assert plain == {
        student: float(row["score"]) for student, row in grades(course / "out").items()
    }
    report("40 submissions / nbgrader autograde", *times, 1.7)


def growth(course, size):
    make_class(course / "submitted", size)
    (seconds, peak), (again, _) = grade(course), grade(course)
    print(
        f"{size} submissions: {seconds:.0f} s, {seconds / size:.2f} s each, {peak:.0f} MB; "
        f"unchanged, {again:.0f} s"
    )


if __name__ == "__main__":
    for size in sys.argv[1:] or [None]:
        with tempfile.TemporaryDirectory() as folder:
            course = copy_course(Path(folder))
            growth(course, int(size)) if size else against_nbgrader(course)
