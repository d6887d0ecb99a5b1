"""The command and the environment in which student code runs."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...files import PACKAGE
from ..notebook.lessons import MASTERS

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
# Set in every process of a submission, so that one that ran away can still be found.
MARKER = "TEXTCAT_SCRATCH"
# What the command shell, `platform`, `getpass` and Matplotlib's search for fonts read there.
ON_WINDOWS = (
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "USERNAME",
)
NO_SANDBOX = (
    "There is NO SANDBOX here. A guard stops a notebook's accidents, but code that is written to "
    "get round it has your files and your network."
)
SAFE_WAYS = (
    "For a sandbox, install bubblewrap on Linux, use WSL with bubblewrap on Windows, or let "
    "Gradescope run the notebooks (`textcat gradescope`)."
)


@functools.cache
def can_confine() -> bool:
    if sys.platform != "linux" or not shutil.which("bwrap"):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        command = [*bubblewrap(Path(scratch), ()), sys.executable, "-c", "pass"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


def python_command(code: str) -> list[str]:
    """Run `code` with the installed packages, and with this very copy of the package."""
    first = [] if PACKAGE.parent in _package_folders() else [str(PACKAGE.parent)]
    paths = f"sys.path = {first!r} + sys.path + {[*map(str, _package_folders())]!r}"
    return [sys.executable, "-P", "-X", "utf8", "-c", f"import sys; {paths}; {code}"]


def with_read_only_python(command: list[str]) -> list[str]:
    """For the warm process, whose forks reach its program file through /proc/self/exe."""
    python = str(Path(sys.executable).resolve())
    mounts = "--dev-bind", "/", "/", "--ro-bind", python, python
    return [shutil.which("bwrap") or "bwrap", *mounts, *command] if can_confine() else command


def environment(scratch: Path) -> dict[str, str]:
    needed = ("PATH", "LD_LIBRARY_PATH", *(ON_WINDOWS if sys.platform == "win32" else ()))
    inherited = {name: os.environ[name] for name in needed if name in os.environ}
    folders = (
        MARKER,
        "HOME",
        "USERPROFILE",
        "TMPDIR",
        "TEMP",
        "TMP",
        "TEXTCAT_DATA",
        "TEXTCAT_CACHE",
    )
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    fixed = {"NBGRADER_EXECUTION": "autograde", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}
    # No corpus is loaded, and a student's `!pip install` neither waits nor installs.
    fixed |= {"TEXTCAT_GRADING": "1", "PIP_NO_INDEX": "1", "LOKY_MAX_CPU_COUNT": "2"}
    if not can_confine():
        # Its workers are other programs, which the guard refuses. So it does their work itself.
        fixed["JOBLIB_MULTIPROCESSING"] = "0"
    return inherited | dict.fromkeys(folders, str(scratch)) | dict.fromkeys(threads, "1") | fixed


def guarded_folders(private: Sequence[Path]) -> tuple[list[str], list[str]]:
    """(what Python needs to read, what a worker may not read)."""
    visible = [Path(sys.prefix), Path(sys.base_prefix), *_package_folders(), PACKAGE]
    hidden = [*private, Path.home(), *(root / MASTERS for root in (*private, PACKAGE.parent))]
    return [str(path.resolve()) for path in visible], [str(path.resolve()) for path in hidden]


def _package_folders() -> list[Path]:
    folders = map(Path, sys.path)
    return [f for f in folders if f.name in ("site-packages", "dist-packages") and f.is_dir()]


def bubblewrap(scratch: Path, private: Sequence[Path]) -> list[str]:
    """The start of a command that can write only to `scratch`, and cannot see `private`."""
    python = Path(sys.executable)
    # A virtual environment's python may be a chain of links, through folders of their own.
    linked = [(python.parent / python.readlink()).parent] if python.is_symlink() else []
    roots = [
        Path(root) / part
        for root in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    needed = [*map(Path, SYSTEM), *roots, *linked, *_package_folders(), PACKAGE]
    visible = {path for one in needed for path in (one, one.resolve()) if path.exists()}
    secrets = {path.resolve() for path in (*private, Path.home()) if path.exists()} - visible
    mounts = [(path, ["--ro-bind", str(path), str(path)]) for path in visible]
    # A private folder shows only if it lies inside a visible one, as under /usr/src.
    for path in (path for path in secrets if visible.intersection(path.parents)):
        cover = ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        mounts.append((path, cover))
    mounts.sort(key=lambda mount: mount[0].parts)
    return [
        shutil.which("bwrap") or "bwrap",
        *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
        *("--proc", "/proc", "--dev", "/dev"),
        # multiprocessing keeps its locks there.
        *("--bind", str(scratch), "/dev/shm", "--remount-ro", "/dev"),
        *("--bind", str(scratch), "/tmp"),
        *(argument for _, arguments in mounts for argument in arguments),
        *("--bind", str(scratch), str(scratch), "--chdir", str(scratch), "--remount-ro", "/"),
    ]
