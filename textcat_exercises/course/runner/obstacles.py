"""What a student's code meets at grading and not at home, and noticing when it does."""

import errno
import functools
import os
import socket
import sys
import urllib.error
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ...checking.code.copying import is_students
from ...checking.values import cut
from .unset_names import describe

# For each kind: the cause, with a place for the detail, and what the student can do.
KINDS = {
    "needs a library": (
        "needs an import that fails at grading: {}",
        "Use only the course's libraries, and keep your helpers in the notebook.",
    ),
    "needs a corpus": (
        "needs a {}, and none is available at grading",
        "Take all data from the function's parameters, not from the notebook's variables.",
    ),
    "needs the network": ("needs the network, and there is none at grading", ""),
    "needs a file": ("needs a file that the grader lacks: {}", "Only the notebook is graded."),
    "needs a variable": ("needs the environment variable {}, which the grader lacks", ""),
    "needs typing": ("waits for input, and nobody types at grading", "Write the value in."),
    "refused": ("was refused something at grading: {}", ""),
    "over a limit": ("met a limit of the grader's: {}", ""),
}
NETWORK_ERRORS = urllib.error.URLError, ConnectionError, socket.gaierror
# Frames through which a student's own import or look-up passes.
PLUMBING = "importlib", "_frozen_importlib", "os", "collections", "_collections_abc", "pathlib"


class Obstacle(NamedTuple):
    kind: str
    detail: str = ""

    @property
    def cause(self) -> str:
        return KINDS[self.kind][0].format(cut(" ".join(self.detail.split()), 200).rstrip("."))

    @property
    def advice(self) -> str:
        return f"It {self.cause}. {KINDS[self.kind][1]}".strip()


def behind(error: BaseException | None) -> Obstacle | None:
    """The obstacle that this error, or one that led to it, stands for."""
    for _ in range(10):
        if error is None:
            break
        if kind := _kind_of(error):
            return Obstacle(kind, str(error) if kind == "needs a library" else describe(error))
        error = error.__cause__ or error.__context__
    return None


def _kind_of(error: BaseException) -> str:
    # IPython raises UsageError for a magic of Colab's, or of an extension.
    if isinstance(error, ImportError) or type(error).__name__ == "UsageError":
        return "needs a library"
    if isinstance(error, MemoryError):
        return "over a limit"
    if not isinstance(error, OSError):
        return ""
    if isinstance(error, NETWORK_ERRORS) or error.errno == errno.ENETUNREACH:
        return "needs the network"
    return "needs a file" if isinstance(error, FileNotFoundError) else "refused"


class Lookout:
    """Notes obstacles as they are met, also those that the code catches and works around."""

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
        elif event == "open" and isinstance(arguments[0], str | Path):
            is_missing = not arguments[2] & os.O_CREAT and not os.access(arguments[0], os.F_OK)
            if is_missing and not str(arguments[0]).endswith(".pyc"):
                self._note("needs a file", str(arguments[0]))

    def _noting_variables(self, look_up: Callable[..., str]) -> Callable[..., str]:
        def noting(environ: Any, name: str) -> str:
            try:
                return look_up(environ, name)
            except KeyError:
                self._note("needs a variable", str(name))
                raise

        return noting

    def _noting_paths(self, test: Callable[..., bool]) -> Callable[..., bool]:
        @functools.wraps(test)
        def noting(path: Any, *arguments: Any, **named: Any) -> bool:
            if not (is_there := test(path, *arguments, **named)):
                self._note("needs a file", str(path))
            return is_there

        return noting

    def _note(self, kind: str, detail: str) -> None:
        """Only what the student's own line asks for: libraries look for much they don't need."""
        frame: Any = sys._getframe()
        while frame:
            module = str(frame.f_globals.get("__name__"))
            # IPython has a wrapper around `open`.
            is_wrapper = module == __name__ or frame.f_code.co_name == "_modified_open"
            if not is_wrapper and module.partition(".")[0] not in PLUMBING:
                if is_students(frame.f_code.co_filename, module):
                    self.met.append(Obstacle(kind, detail))
                return
            frame = frame.f_back
