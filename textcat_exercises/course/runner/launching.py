"""Starting a worker in a scratch folder: forked from a warm process, or else spawned."""

import contextlib
import json
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import psutil

from . import sandbox
from .die_with_grader import OPTIONS, dying_with_grader
from .limits import Limits
from .pools import CAN_FORK

FORKED = f"from {__package__} import warm; warm.main({{}}, *{{!r}})"
SPAWNED = f"from {__package__} import worker; worker.serve(worker.prepare(*{{!r}}), {{!r}})"


class Worker(NamedTuple):
    orders: IO[bytes]
    reports: IO[bytes]
    family: Callable[[], list[psutil.Process]]
    """Its living processes; none once it has ended."""


class Launcher:
    """`preparation` is what `worker.prepare` takes. `private` folders are hidden from workers."""

    def __init__(self, preparation: list[Any], limits: Limits, private: Sequence[Path]) -> None:
        self._preparation, self._limits, self._private = preparation, limits, private
        self._cleanup, self._starting = contextlib.ExitStack(), threading.Lock()
        self._requests: socket.socket | None = None
        self.forks = CAN_FORK
        self.guard = None if sandbox.can_confine() else sandbox.guarded_folders(private)
        """What a worker's `AccidentGuard` takes, where there is no sandbox."""

    def close(self) -> None:
        self._cleanup.close()

    def warm_up(self) -> None:
        with self._starting:
            if self._requests or not self.forks:
                return
            home = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
            self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            command = sandbox.python_command(FORKED.format(theirs.fileno(), self._preparation))
            with theirs:
                process = subprocess.Popen(
                    sandbox.with_read_only_python(command),
                    pass_fds=[theirs.fileno()],
                    **_options(home, subprocess.DEVNULL),
                )
            self._cleanup.callback(process.wait)
            self._cleanup.callback(self._requests.close)

    def launch(self, scratch: Path) -> contextlib.AbstractContextManager[Worker]:
        confinement = sandbox.bubblewrap(scratch, self._private) if sandbox.can_confine() else []
        return (self._forked if self.forks else self._spawned)(scratch, confinement)

    @contextlib.contextmanager
    def _forked(self, scratch: Path, confinement: list[str]) -> Iterator[Worker]:
        self.warm_up()
        assert self._requests
        request = confinement, sandbox.environment(scratch), self._limits
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as reports, ours.makefile("wb") as orders:
            with theirs:
                socket.send_fds(self._requests, [json.dumps(request).encode()], [theirs.fileno()])
            if not (pid := reports.readline().strip()).isdigit():
                raise OSError("the warm process has ended")
            usher = psutil.Process(int(pid))
            try:
                yield Worker(orders, reports, lambda: _descendants(usher))
            finally:
                ours.shutdown(socket.SHUT_RDWR)
                psutil.wait_procs([usher], timeout=10)

    @contextlib.contextmanager
    def _spawned(self, scratch: Path, confinement: list[str]) -> Iterator[Worker]:
        command = sandbox.python_command(SPAWNED.format(self._preparation, [*self._limits]))
        options = _options(scratch, subprocess.PIPE)
        with psutil.Popen([*confinement, *command], **options) as process:

            def family() -> list[psutil.Process]:
                return [process, *_descendants(process)] if process.poll() is None else []

            with contextlib.ExitStack() as cleanup:
                try:
                    cleanup.enter_context(dying_with_grader(process, self._limits.most_reserved))
                    yield Worker(process.stdin, process.stdout, family)
                finally:
                    # On Windows, none can run away from its job.
                    may_escape = not confinement and sys.platform != "win32"
                    for doomed in family() + (_runaways(scratch) if may_escape else []):
                        with contextlib.suppress(psutil.Error):
                            doomed.kill()


def _options(folder: Path, streams: int) -> dict[str, Any]:
    options = {"cwd": folder, "env": sandbox.environment(folder), **OPTIONS}
    return options | {"stdin": streams, "stdout": streams, "stderr": subprocess.STDOUT}


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return process.children(recursive=True)
    return []


def _runaways(scratch: Path) -> list[psutil.Process]:
    everyone = psutil.process_iter(["environ"])
    return [p for p in everyone if (p.info["environ"] or {}).get(sandbox.MARKER) == str(scratch)]
