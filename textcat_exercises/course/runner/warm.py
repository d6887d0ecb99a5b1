"""A process that has imported everything, and forks a worker for each request. Linux only.

It never sees a submission. Its child, the usher, starts a new sandbox, enters it, forks the worker
there, and clears up after it. So each worker is confined just as a spawned one is.
"""

import contextlib
import ctypes
import fcntl
import gc
import json
import os
import select
import signal
import socket
import subprocess
import tempfile
import traceback
from pathlib import Path
from typing import Any

import psutil

from . import worker

NAMESPACES = "ipc", "uts", "net", "cgroup", "pid", "mnt", "user"
NS_GET_USERNS = 0xB701
PR_SET_DUMPABLE, PR_CAPBSET_DROP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 4, 24, 36, 38
CAPABILITY_VERSION = 0x20080522
libc = ctypes.CDLL(None, use_errno=True)


def main(descriptor: int, *preparation: Any) -> None:
    shell, requests = worker.prepare(*preparation), socket.socket(fileno=descriptor)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # A worker's collector would otherwise go through all that is loaded, and so copy its pages.
    gc.freeze()
    while True:
        message, descriptors, *_ = socket.recv_fds(requests, 1_000_000, 1)
        if not message:
            return
        if os.fork() == 0:
            requests.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for stream in range(3):
                os.dup2(descriptors[0], stream)
            os.close(descriptors[0])
            try:
                _usher(shell, *json.loads(message))
            except BaseException:
                traceback.print_exc()
            os._exit(0)
        os.close(descriptors[0])


def _usher(shell: Any, sandbox: list[str], environment: dict[str, str], limits: list[Any]) -> None:
    print(os.getpid(), flush=True)
    os.setsid()
    # Whatever runs away from the worker becomes a child of ours.
    _call(libc.prctl, PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.environ.update(environment)
    holder = _enter(sandbox) if sandbox else None
    if (pid := os.fork()) == 0:
        os.closerange(3, 1024)
        if holder:
            _drop_privileges()
        os.setsid()
        os.chdir(environment["HOME"])
        tempfile.tempdir = None
        worker.serve(shell, limits)
    # Wait until the grader hangs up or dies, or the worker ends.
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    while not hang_up.poll(50) and not os.waitpid(pid, os.WNOHANG)[0]:
        pass
    with contextlib.suppress(ChildProcessError):
        while True:
            # A sandbox takes all its processes with it.
            for process in [holder] if holder else psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    process.kill()
            os.wait()


def _enter(sandbox: list[str]) -> subprocess.Popen[bytes]:
    """Start a sandbox that only waits, and move into it. Our next child is then fully inside."""
    pipe = subprocess.PIPE
    holder = subprocess.Popen([*sandbox, "cat"], stdin=pipe, stdout=pipe, bufsize=0)
    assert holder.stdin and holder.stdout
    holder.stdin.write(b"\n")
    if not holder.stdout.read(1):
        raise OSError("the sandbox did not start")
    inside, own = (
        Path(f"/proc/{psutil.Process(holder.pid).children()[0].pid}/ns"),
        Path("/proc/self/ns"),
    )
    spaces = {kind: os.open(inside / kind, os.O_RDONLY) for kind in NAMESPACES}
    # bubblewrap may nest a second user namespace in the one that owns the others.
    owner = fcntl.ioctl(spaces["mnt"], NS_GET_USERNS)
    entered = {(own / kind).stat().st_ino for kind in NAMESPACES}
    for space in (owner, *spaces.values()):
        if (number := os.fstat(space).st_ino) not in entered:
            _call(libc.setns, space, 0)
            entered.add(number)
    return holder


def _drop_privileges() -> None:
    with contextlib.suppress(OSError):
        for capability in range(64):
            _call(libc.prctl, PR_CAPBSET_DROP, capability, 0, 0, 0)
    _call(libc.prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(libc.capset, (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    _call(libc.prctl, PR_SET_DUMPABLE, 1, 0, 0, 0)


def _call(function: Any, *arguments: Any) -> None:
    if function(*arguments):
        raise OSError(ctypes.get_errno(), f"{function.__name__} failed")
