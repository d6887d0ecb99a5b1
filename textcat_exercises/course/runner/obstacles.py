"""What a student's code meets at grading and not at home."""

import errno
import socket
import urllib.error
from typing import NamedTuple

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
    "needs a program": ("runs another program, which may not work at grading as at home", ""),
    "refused": ("was refused something at grading: {}", ""),
    "over a limit": ("met a limit of the grader's: {}", ""),
}
NETWORK_ERRORS = urllib.error.URLError, ConnectionError, socket.gaierror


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
    if isinstance(error, EOFError):
        return "needs typing"
    if not isinstance(error, OSError):
        return ""
    if isinstance(error, NETWORK_ERRORS) or error.errno == errno.ENETUNREACH:
        return "needs the network"
    # IPython and NumPy raise a bare OSError for a file that they cannot find.
    return "needs a file" if isinstance(error, FileNotFoundError) or not error.errno else "refused"
