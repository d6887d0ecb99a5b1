"""What surrounds a student's code while it runs: a time limit, quiet, and a watch on its calls."""

import contextlib
import ctypes
import io
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np

POLL_SECONDS = 0.02
KEPT_OUTPUT = 400
# Calls among the reference's own functions are not the student's.
TRUSTED_CALLERS = "textcat_exercises.reference"


class TooSlow(BaseException):
    """Not an Exception, so that `except Exception` in an endless loop doesn't swallow it."""


class Output(io.TextIOBase):
    """Keeps the start of what is written, and drops the rest."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= KEPT_OUTPUT:
            self.text += text[: KEPT_OUTPUT + 1]
        return len(text)


@contextlib.contextmanager
def quiet() -> Iterator[Output]:
    """nbgrader gives 0 for anything on stderr, even NumPy's warning about log(0)."""
    output = Output()
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield output


@contextlib.contextmanager
def time_limit(cpu_seconds: float, wall_seconds: float) -> Iterator[None]:
    """Raise TooSlow in this thread. Signals would not do on Windows, or off the main thread."""
    target, finished, firing = threading.get_ident(), threading.Event(), threading.Lock()

    def set_pending(error: Any) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(target), error)

    def watch() -> None:
        cpu_start, wall_start = time.process_time(), time.monotonic()
        while not finished.wait(POLL_SECONDS):
            cpu, wall = time.process_time(), time.monotonic()
            # An interrupted import would leave a library broken for the rest of the notebook.
            if _is_importing(sys._current_frames()[target]):
                cpu_start, wall_start = cpu, wall
            # Idle BLAS threads spin, so the process's CPU time can run ahead of the clock.
            elif min(cpu - cpu_start, wall - wall_start) > cpu_seconds or (
                wall - wall_start > wall_seconds
            ):
                with firing:
                    if not finished.is_set():
                        set_pending(ctypes.py_object(TooSlow))
                cpu_start, wall_start = cpu, wall

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with firing:
            finished.set()


def _is_importing(frame: FrameType) -> bool:
    files = (outer.f_code.co_filename for outer, _ in traceback.walk_stack(frame))
    return any(file.startswith("<frozen importlib") for file in files)


@contextlib.contextmanager
def watch_calls(banned: Sequence[str]) -> Iterator[list[str]]:
    """Collect the banned names that get called, under whatever alias."""
    by_name = {(name.split(".")[0], name.split(".")[-1]): name for name in banned}
    seen: list[str] = []

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and not seen:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            name = by_name.get((package, frame.f_code.co_qualname.partition(".")[0]))
            caller = frame.f_back.f_globals.get("__name__") if name and frame.f_back else ""
            if name and not str(caller).startswith(TRUSTED_CALLERS):
                seen.append(name)

    previous = sys.getprofile()
    sys.setprofile(on_event if banned else previous)
    try:
        yield seen
    finally:
        sys.setprofile(previous)
