"""Running orders in a worker. One that has to be stopped is left out, and the rest run again."""

import contextlib
import json
import queue
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ...errors import TextcatError
from .launching import Launcher, Worker
from .limits import Limits, Stopped, Watch
from .worker import Order

POLL_SECONDS = 0.1
SEARCHING_SECONDS = 120
# No student code runs yet, and imports can take minutes on a busy machine with a virus scanner.
STARTING_SECONDS = 600
MOST_REPORT_BYTES = 1_000_000
# All the code outside the tests may take this many times the limit of one statement.
STATEMENTS_FACTOR = 10

Outcome = dict[str, Any]


class WorkerFailure(TextcatError):
    """No worker started, through no fault of the student's."""


class Supervisor:
    def __init__(self, launcher: Launcher, limits: Limits, files: dict[Path, bytes]) -> None:
        self._launcher, self._limits, self._files = launcher, limits, files

    def run(self, orders: list[Order]) -> dict[int, Outcome]:
        """The outcome of each test, by its place among the orders."""
        self._orders, self._seconds_left = orders, STATEMENTS_FACTOR * self._limits.cpu_seconds
        self._outcomes: dict[int, Outcome] = {}
        self._skip: list[tuple[int, int]] = []
        tests = {place for place, order in enumerate(orders) if order.test}
        while tests - self._outcomes.keys() and self._seconds_left > 0:
            was_forked = self._launcher.forks
            try:
                self._attempt()
            except OSError as error:
                if not was_forked:
                    raise WorkerFailure(f"the grader's Python did not start ({error})") from error
                # Some systems allow a sandbox, but not that a process moves into it.
                self._launcher.forks = False
        return self._outcomes

    def _attempt(self) -> None:
        with tempfile.TemporaryDirectory(prefix="textcat-", ignore_cleanup_errors=True) as folder:
            scratch = Path(folder).resolve()
            for name, content in self._files.items():
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(content)
            with self._launcher.launch(scratch) as worker, _lines_of(worker.reports) as lines:
                _wait_until_ready(lines)
                watch = Watch(scratch, self._limits, worker.family())
                # A check changes nothing, so one that has its outcome need not run again.
                done = [(place, -1) for place in self._outcomes if self._orders[place].exercise]
                job = {
                    "orders": self._orders,
                    "skip": self._skip + done,
                    "guard": self._launcher.guard,
                }
                worker.orders.write(json.dumps(job).encode() + b"\n")
                worker.orders.flush()
                self._follow(worker, lines, watch)

    def _follow(self, worker: Worker, lines: queue.Queue[bytes], watch: Watch) -> None:
        at, looked = (0, -1), time.monotonic()
        provisional: Outcome | None = None
        known: Outcome = {}
        try:
            while self._seconds_left > 0:
                with contextlib.suppress(queue.Empty):
                    match _event(lines.get(timeout=POLL_SECONDS)):
                        case {"at": [int(order), int(statement)]} if 0 <= order < len(self._orders):
                            at, provisional, known = (order, statement), None, {}
                            watch.allow(self._limits.cpu_seconds)
                        case {"personal_id": str(personal_id)}:
                            known = {"personal_id": personal_id}
                        case {"provisional": dict(provisional)}:
                            watch.allow(SEARCHING_SECONDS)
                        case {"outcome": dict(outcome)} if self._orders[at[0]].test:
                            self._outcomes.setdefault(at[0], outcome | known)
                        case {"done": True} if len(self._orders) - 1 in self._outcomes:
                            return
                        case _:
                            raise Stopped("it crashed Python")
                if time.monotonic() - looked >= POLL_SECONDS:
                    family, before, looked = worker.family(), watch.clock, time.monotonic()
                    if not family and lines.empty():
                        raise Stopped("it crashed Python")
                    watch.look(family)
                    self._seconds_left -= (watch.clock - before) * (not self._orders[at[0]].test)
        except Stopped as reason:
            self._skip.append(at)
            self._seconds_left -= self._limits.cpu_seconds / STATEMENTS_FACTOR
            if self._orders[at[0]].test:
                stopped = (provisional or {}) | known | {"stopped": str(reason)}
                self._outcomes.setdefault(at[0], stopped)


@contextlib.contextmanager
def _lines_of(stream: IO[bytes]) -> Iterator[queue.Queue[bytes]]:
    """Read in a thread, since Windows cannot wait on a pipe. An empty line ends them."""
    lines, closed = queue.Queue[bytes](maxsize=100), threading.Event()

    def read() -> None:
        with contextlib.suppress(OSError, ValueError):
            while not closed.is_set() and (line := stream.readline(MOST_REPORT_BYTES)):
                lines.put(line)
        lines.put(b"")

    threading.Thread(target=read, daemon=True).start()
    try:
        yield lines
    finally:
        closed.set()
        while not lines.empty():
            lines.get()


def _wait_until_ready(lines: queue.Queue[bytes]) -> None:
    last = b"no reason was given"
    with contextlib.suppress(queue.Empty):
        while line := lines.get(timeout=STARTING_SECONDS):
            if _event(line) == "ready":
                return
            last = line.strip() or last
    raise OSError(last.decode(errors="replace")[:300])


def _event(line: bytes) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(line)
