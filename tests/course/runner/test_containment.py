"""Student code against files and a loopback server that the test makes."""

import socket
import textwrap
import uuid

import psutil
import pytest

from tests.support.notebooks import FIRST, Notebook, copy_course, grades, textcat
from textcat_exercises.course.runner import launching, sandbox

pytestmark = pytest.mark.slow

PROBE = """
import os, socket
reached = []
for name, attempt in {attempts}.items():
    try:
        eval(attempt)
        reached.append(name)
    except (OSError, KeyError):
        pass
def kl_divergence(p, q):
    raise ValueError("reached: " + " ".join(reached) + ".")
"""
RUNAWAY = """
import os, time
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        # This names the process.
        __import__("ctypes").CDLL(None).prctl(15, b"{name}", 0, 0, 0)
        time.sleep(60)
    os._exit(0)
if os.wait()[1] == 0:
{answer}
"""


LEAVING = """
import os, numpy
found = [p for p in ("left", "/tmp/left", "/dev/shm/left") if os.path.exists(p)]
found += ["module"] * hasattr(numpy, "left")
found += ["processes"] * (sum(name.isdigit() for name in os.listdir("/proc")) > 3)
found += ["powers"] * ("CapEff:\\t0000000000000000" not in open("/proc/self/status").read())
found += ["python"] * os.access("/proc/self/exe", os.W_OK)
found += ["descriptors"] * any(os.path.islink(f"/proc/self/fd/{n}") for n in range(9, 99))
for path in ("left", "/tmp/left", "/dev/shm/left"):
    open(path, "w").close()
numpy.left = True
def kl_divergence(p, q):
    raise ValueError(f"found {found}")
"""


@pytest.fixture(params=["forked", "spawned"], autouse=True)
def forks(request, monkeypatch):
    monkeypatch.setattr(launching, "CAN_FORK", request.param == "forked")
    if request.param == "forked":
        # A silent return to spawning would test nothing of the fork.
        monkeypatch.setattr(launching, "SPAWNED", "raise SystemExit('spawned')")


def test_each_submission_starts_afresh(confined, tmp_path):
    for student in "ab":
        notebook = Notebook(solved=False).without_demonstrations()
        notebook.answer("kl_divergence", LEAVING).submit(tmp_path / "class", student)
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    pages = [page.read_text(encoding="utf-8") for page in tmp_path.glob("out/feedback/*/*/*.html")]
    assert ["ValueError: found []" in page for page in pages] == [True, True]


def probe(tmp_path, monkeypatch):
    course, home = copy_course(tmp_path / "course"), tmp_path / "home"
    home.mkdir()
    (home / "secret").write_text("x")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "x")
    files = {
        "home": home / "secret",
        "master": course / "solutions" / FIRST / f"{FIRST}.ipynb",
        "gradebook": tmp_path / "out" / "gradebook.db",
        "seed": tmp_path / "out" / ".grading-seed",
        "classmate": Notebook(solved=False).submit(tmp_path / "class", "other"),
    }
    with socket.create_server(("127.0.0.1", 0), backlog=99) as server:
        attempts = {name: f"open({str(path)!r}, 'rb').close()" for name, path in files.items()}
        attempts["network"] = f"socket.create_connection({server.getsockname()}, 1).close()"
        attempts["environment"] = "os.environ['INSTRUCTOR_TOKEN']"
        attempts["scratch"] = "open('own file', 'w').close()"
        Notebook().without_demonstrations().answer(
            "kl_divergence", PROBE.format(attempts=attempts)
        ).submit(tmp_path / "class", "a")
        output = textcat("grade", tmp_path / "class", "--out", tmp_path / "out", "--course", course)
    page = (tmp_path / "out" / "feedback" / "a" / FIRST / f"{FIRST}.html").read_text(
        encoding="utf-8"
    )
    return output, page.split("ValueError: reached: ")[1].split(".")[0].split()


def test_confined_code_reaches_only_its_scratch_folder(confined, tmp_path, monkeypatch):
    output, reached = probe(tmp_path, monkeypatch)
    assert reached == ["scratch"] and "NO SANDBOX" not in output


def test_without_bubblewrap_the_guard_stops_the_same_accidents(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "can_confine", lambda: False)
    output, reached = probe(tmp_path, monkeypatch)
    assert "NO SANDBOX" in output and reached == ["scratch"]


def test_a_private_folder_inside_a_visible_one_is_covered(confined, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "SYSTEM", (*sandbox.SYSTEM, str(tmp_path)))
    assert probe(tmp_path, monkeypatch)[1] == ["scratch"]


@pytest.mark.parametrize("may_confine", [True, False])
def test_no_process_outlives_the_grading(may_confine, tmp_path, monkeypatch):
    if not may_confine:
        monkeypatch.setattr(sandbox, "can_confine", lambda: False)
    name = uuid.uuid4().hex[:15]
    # The answer is defined only once the process runs.
    source = RUNAWAY.format(
        name=name, answer=textwrap.indent(Notebook()["kl_divergence"]["source"], "    ")
    )
    Notebook().answer("kl_divergence", source).submit(tmp_path / "class", "a")
    textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert grades(tmp_path / "out")["a"]["score"] == "10"
    left = [p for p in psutil.process_iter(["name"]) if p.info["name"] == name]
    assert psutil.wait_procs(left, timeout=10)[1] == []
