"""What surrounds a student's code while it runs: a time limit, quiet, and a watch on its calls."""

import builtins
import contextlib
import ctypes
import io
import math
import os
import random
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import sleep as _sleep
from types import FrameType, FunctionType
from typing import Any

import numpy as np

POLL_SECONDS = 0.05
KEPT_OUTPUT = 400
# How many calls and returns a watched answer makes in a second, on a laptop.
EVENTS_PER_SECOND = 1_500_000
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
        _displays_held_back(),
        _new_figures_closed(),
    ):
        yield output


def ipython_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


class _AsText:
    """Stands in for IPython's publisher, so that `display` does no more than `print`."""

    is_publishing = False

    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        print(data.get("text/plain", ""))

    def clear_output(self, *_: Any, **__: Any) -> None:
        pass

    def set_parent(self, _: Any) -> None:
        pass


@contextlib.contextmanager
def _displays_held_back() -> Iterator[None]:
    if not (shell := ipython_shell()):
        yield
        return
    formatter = shell.display_formatter
    before = shell.display_pub, formatter.format
    # Drawing each figure, only to drop it, would take most of a check's time.
    shell.display_pub, formatter.format = _AsText(), _as_text
    try:
        yield
    finally:
        shell.display_pub, formatter.format = before


def _as_text(value: Any, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
    return {"text/plain": repr(value)}, {}


@contextlib.contextmanager
def _new_figures_closed() -> Iterator[None]:
    """A notebook shows every figure that is open when the cell ends."""

    def numbers() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = numbers()
    try:
        yield
    finally:
        for number in numbers() - before:
            sys.modules["matplotlib.pyplot"].close(number)


@contextlib.contextmanager
def own_randomness() -> Iterator[None]:
    """The notebook's global generators are afterwards as they were.

    Meanwhile a generator that is made without a seed, as in `svds`, takes one from `random`.
    """
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    seeding = vars(np.random.bit_generator)
    entropy, seeding["randbits"] = seeding["randbits"], random.getrandbits
    try:
        yield
    finally:
        seeding["randbits"] = entropy
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


def reseed(seed: int) -> None:
    """A solver that shuffles, as `LinearSVC` does, then gives the same result at grading."""
    random.seed(seed)
    np.random.seed(0)  # noqa: NPY002


@contextlib.contextmanager
def staying_alive(answer: Any) -> Iterator[None]:
    """In a notebook, `exit()` would end the kernel, and `input()` would wait for ever."""
    swaps = {"exit": sys.exit, "quit": sys.exit, "input": _no_input}
    members = [answer, *(vars(answer).values() if issubclass(type(answer), type) else ())]
    notebooks = [member.__globals__ for member in members if type(member) is FunctionType]
    saved = [
        (names, name, names[name])
        for names in (vars(builtins), *notebooks)
        for name in swaps
        if name in names and (names is vars(builtins) or _is_ipythons(names[name]))
    ]
    for names, name, _ in saved:
        names[name] = swaps[name]
    try:
        yield
    finally:
        for names, name, value in saved:
            names[name] = value


def _is_ipythons(value: Any) -> bool:
    return type(value).__module__.startswith("IPython")


def _no_input(*_: Any) -> str:
    raise EOFError("A check types nothing. Take the data from the parameters, not from input().")


@dataclass(eq=False)
class _Limit:
    cpu_seconds: float
    wall_seconds: float
    thread: int = field(default_factory=threading.get_ident)
    cpu_start: float = field(default_factory=time.process_time)
    wall_start: float = field(default_factory=time.monotonic)

    def enforce(self) -> None:
        now = time.process_time(), time.monotonic()
        cpu, wall = now[0] - self.cpu_start, now[1] - self.wall_start
        # An interrupted import would leave a library broken for the rest of the notebook.
        if is_importing(sys._current_frames().get(self.thread)):
            self.cpu_start, self.wall_start = now
        # Idle BLAS threads spin, so the process's CPU time can run ahead of the clock.
        elif min(cpu, wall) > self.cpu_seconds or wall > self.wall_seconds:
            self.cpu_start, self.wall_start = now
            thread, error = ctypes.c_ulong(self.thread), ctypes.py_object(TooSlow)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


class _Watchdog:
    """One thread for all the calls of a check. It ends when it finds nothing to watch."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.limits: set[_Limit] = set()
        self.lock, self.is_running = threading.Lock(), False

    def add(self, limit: _Limit) -> None:
        with self.lock:
            self.limits.add(limit)
            if not self.is_running:
                threading.Thread(target=self._watch, daemon=True).start()
                self.is_running = True

    def _watch(self) -> None:
        while True:
            _sleep(POLL_SECONDS)
            with self.lock:
                if not self.limits:
                    self.is_running = False
                    return
                for limit in list(self.limits):
                    limit.enforce()


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watchdog.reset)


@contextlib.contextmanager
def time_limit(cpu_seconds: float, wall_seconds: float) -> Iterator[None]:
    """Raise TooSlow in this thread. Signals would not do on Windows, or off the main thread."""
    limit = _Limit(cpu_seconds, wall_seconds)
    try:
        _watchdog.add(limit)
        yield
    finally:
        _watchdog.limits.discard(limit)
        # The watchdog may be about to fire. If so, it does that here and no later.
        with _watchdog.lock:
            pass


def is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


@contextlib.contextmanager
def watch_calls(banned: Sequence[str], patience: float | None = None) -> Iterator[list[str]]:
    """Collect the banned names that get called, under whatever alias.

    Patience is counted in calls, not by the clock, so that a busy machine has no less of it.
    """
    by_name = {(name.split(".")[0], name.split(".")[-1]): name for name in banned}
    packages = {package for package, _ in by_name}
    seen: list[str] = []
    events_left = (patience or math.inf) * EVENTS_PER_SECOND

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        nonlocal events_left
        events_left -= 1
        if event != "call":
            return
        if events_left < 0 and not is_importing(frame):
            raise TooSlow
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in packages and not seen:
            name = by_name.get((package, frame.f_code.co_qualname.partition(".")[0]))
            caller = frame.f_back.f_globals.get("__name__") if name and frame.f_back else ""
            if name and not str(caller).startswith(TRUSTED_CALLERS):
                seen.append(name)

    previous = sys.getprofile()
    sys.setprofile(on_event if banned or patience else previous)
    try:
        yield seen
    finally:
        sys.setprofile(previous)
