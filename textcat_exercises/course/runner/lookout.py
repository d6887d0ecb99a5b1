"""Noting obstacles as they are met, also those that the code catches and works around."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...checking.code.copying import is_students
from ...checking.code.side_effects import WRITING
from .accident_guard import LISTINGS, PROGRAMS, REFUSED
from .obstacles import Obstacle, behind

IMPORTING = {"importlib", "_frozen_importlib", "_frozen_importlib_external"}
# Modules through which a student's own import, look-up or command passes.
PLUMBING = {
    *IMPORTING,
    *("os", "collections", "_collections_abc", "pathlib", "glob", "subprocess"),
    *("IPython", "pexpect", "ptyprocess", "pty", "decorator"),
}
OURS = __name__.partition(".")[0]
SYSTEM = sys.prefix, sys.base_prefix, "/proc", "/sys", "/etc", "/usr", "/dev"


class Lookout:
    def __init__(self) -> None:
        self.met: list[Obstacle] = []

    def install(self) -> None:
        sys.addaudithook(self._audit)
        sys.meta_path.append(self)
        environ: Any = type(os.environ)
        environ.__getitem__ = self._noting_variables(environ.__getitem__)
        for owner, names in ((os.path, "exists isfile isdir"), (Path, "exists is_file is_dir")):
            for name in names.split():
                setattr(owner, name, self._noting_paths(getattr(owner, name)))

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        """As the last finder, it is asked only for what no other has."""
        self._note("needs a library", f"No module named {name!r}")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "builtins.id":
            return
        if event == "textcat.withheld":
            self.met.append(Obstacle("needs a corpus", arguments[0]))
        elif event == "textcat.crashed" and (obstacle := behind(arguments[0])):
            self.met.append(obstacle)
        elif event == REFUSED:
            self._note("refused", arguments[0])
        elif event in PROGRAMS and not _callers() & IMPORTING:
            self._note("needs a program", "")
        elif event in ("glob.glob", *LISTINGS) and not _callers() & {*IMPORTING, "IPython"}:
            self._note("needs a file", f"it looks through {arguments[0] or '.'}")
        elif event == "open" and isinstance(arguments[0], str | Path):
            self._note_opening(str(arguments[0]), arguments[2])

    def _note_opening(self, path: str, flags: int) -> None:
        if path.endswith(".pyc") or "__pycache__" in path:
            return
        if not flags & os.O_CREAT and not os.access(path, os.F_OK):
            self._note_missing(path)
        elif flags & WRITING and not os.access(Path(path).parent, os.W_OK) and path != os.devnull:
            self._note("refused", f"writing {path}")

    def _noting_variables(self, look_up: Callable[..., str]) -> Callable[..., str]:
        def noting(environ: Any, name: str) -> str:
            try:
                return look_up(environ, name)
            except KeyError:
                if "IPython" not in _callers():
                    self._note("needs a variable", str(name))
                raise

        return noting

    def _noting_paths(self, test: Callable[..., bool]) -> Callable[..., bool]:
        @functools.wraps(test)
        def noting(path: Any, *arguments: Any, **named: Any) -> bool:
            is_there = test(path, *arguments, **named)
            if not is_there and not _callers() - PLUMBING and "IPython" not in _callers():
                self._note_missing(str(path))
            return is_there

        return noting

    def _note_missing(self, path: str) -> None:
        """A library may open a student's file for them. What it wants for itself lies elsewhere."""
        callers = _callers()
        is_theirs = not path.startswith((*SYSTEM, "<")) and f"{os.sep}." not in path.lstrip(".")
        if not callers - PLUMBING or (is_theirs and not callers & {*IMPORTING, OURS}):
            self.met.append(Obstacle("needs a file", path))

    def _note(self, kind: str, detail: str) -> None:
        """Only what the student's own line asks for: libraries look for much they don't need."""
        if not _callers() - PLUMBING:
            self.met.append(Obstacle(kind, detail))


def _callers() -> set[str]:
    """The packages between the student's nearest line and here. Without such a line, ours."""
    return set(_packages_above(sys._getframe()))


def _packages_above(frame: Any) -> Iterator[str]:
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if is_students(frame.f_code.co_filename, module):
            return
        # IPython has a wrapper around `open`.
        is_wrapper = frame.f_code.co_name == "_modified_open"
        if not is_wrapper and not module.endswith((".lookout", ".accident_guard")):
            yield module.partition(".")[0]
        frame = frame.f_back
    yield OURS
