"""The worker as Windows and macOS start and watch it. On Linux, their settings are put in force."""

import contextlib
import subprocess
import sys
import time
import types

import psutil
import pytest

from tests.support.notebooks import ROOT
from textcat_exercises.course.runner import launching, limits, sandbox
from textcat_exercises.course.runner.launching import Launcher
from textcat_exercises.course.runner.limits import Limits, Stopped, Watch
from textcat_exercises.course.runner.supervisor import Supervisor, WorkerFailure
from textcat_exercises.course.runner.worker import Order

pytestmark = pytest.mark.slow

WITHOUT_FORK = "from textcat_exercises.course.runner import pools; pools.CAN_FORK = False; "
IMPORTING = 15
STUCK = """
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pathlib.Path({!r}).write_text(f"{{os.getpid()}} {{child.pid}} ")
sum(range(10**13))
"""
GRADER = """
from textcat_exercises.course.runner import launching, limits, sandbox, supervisor, worker
launching.CAN_FORK, sandbox.can_confine = {}, lambda: False
# The guard would refuse the child process, and the note outside the scratch folder.
launching.Launcher.guard = property(lambda _: None, lambda *_: None)
generous = limits.Limits(cpu_seconds=600)
launcher = launching.Launcher([0, [], []], generous, [])
supervisor.Supervisor(launcher, generous, {{}}).run([worker.Order("test", {!r}, "stuck")])
"""


@pytest.fixture(autouse=True)
def as_elsewhere(monkeypatch):
    monkeypatch.setattr(launching, "CAN_FORK", False)
    monkeypatch.setattr(launching, "SPAWNED", WITHOUT_FORK + launching.SPAWNED)
    monkeypatch.setattr(limits, "STATUS_IS_TRUE", False)
    monkeypatch.setattr(sandbox, "can_confine", lambda: False)


def outcomes(*sources, seconds=20):
    steps = [Order("test", source, str(place)) for place, source in enumerate(sources)]
    allowed = Limits(cpu_seconds=seconds)
    found = Supervisor(Launcher([0, [], []], allowed, []), allowed, {}).run(steps)
    return [outcome.get("value", outcome) for outcome in found.values()]


class Reported:
    """A process as Windows describes it: running, whatever it does."""

    def __init__(self):
        self.cpu = IMPORTING
        self.oneshot, self.status = contextlib.nullcontext, lambda: psutil.STATUS_RUNNING
        self.cpu_times = lambda: (self.cpu, 0, 0, 0)
        self.memory_info = lambda: types.SimpleNamespace(rss=0)


@pytest.mark.parametrize(("share", "seconds"), [(0, 20), (0.01, 20), (0.1, 200), (1, 20)])
def test_sleep_counts_and_a_busy_machine_does_not(share, seconds, tmp_path, monkeypatch):
    now, process = 0, Reported()
    monkeypatch.setattr(time, "monotonic", lambda: now)
    watch = Watch(tmp_path, Limits(cpu_seconds=20), [process])
    with pytest.raises(Stopped, match="20 seconds"):
        while True:
            now += 0.125
            process.cpu = IMPORTING + share * now
            watch.look([process])
    assert now == pytest.approx(seconds, abs=1.5)


def test_a_sleeping_answer_is_stopped_before_it_wakes():
    # It would wake long before the limit on the wall clock, of 80 seconds.
    found = outcomes("import time; time.sleep(20); 'woke'", "'next'", seconds=2)
    assert (found[0]["stopped"], found[1]) == ("it took more than 2 seconds", "next")


def test_pools_and_text_work():
    square = "import concurrent.futures, multiprocessing\ndef square(x):\n    return x * x\n"
    assert outcomes(
        square + "with multiprocessing.Pool() as pool:\n    got = pool.map(square, [2, 3])\ngot",
        "[*concurrent.futures.ProcessPoolExecutor(2).map(square, [4], chunksize=1)]",
        "import joblib\njoblib.Parallel(2)([joblib.delayed(square)(5)])",
        "print('χ² ✓')\nwith open('é', 'w') as file:\n    file.write('χ² ✓')\nopen('é').read()",
        seconds=60,
    ) == ["[4, 9]", "[16]", "[25]", "χ² ✓"]


def test_a_worker_that_cannot_start_says_why(monkeypatch):
    monkeypatch.setattr(launching, "SPAWNED", "import bibliothèque")
    with pytest.raises(WorkerFailure, match="No module named 'bibliothèque'"):
        outcomes("1")


@pytest.mark.parametrize("forks", {False, sys.platform == "linux"})
def test_no_worker_survives_a_killed_grader(forks, tmp_path):
    note = tmp_path / "pids"
    # The python.exe of a virtual environment is not the process that runs the code.
    code = "import os; print(os.getpid(), flush=True)" + GRADER.format(
        forks, STUCK.format(str(note))
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE
    ) as started:
        grader = psutil.Process(int(started.stdout.readline()))
        while not (note.exists() and note.read_text()):
            assert started.poll() is None
            time.sleep(0.1)
        workers = [psutil.Process(int(pid)) for pid in note.read_text().split()]
        grader.kill()
    alive = psutil.wait_procs(workers, timeout=20)[1]
    survivors = [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    for process in survivors:
        process.kill()
    assert survivors == []
