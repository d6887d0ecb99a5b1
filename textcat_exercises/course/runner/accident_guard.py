"""Where there is no sandbox: refusing what would touch the grader's files, network or programs.

It rests on Python's audit events. So it stops accidents, and not code that is written to get round
it, nor a library that does its own reading and writing in C.
"""

import errno
import multiprocessing.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from ...checking.code.side_effects import WRITING

# For each event that changes files, the places of the paths among its arguments.
CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.utime"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.chflags", "os.setxattr", "os.removexattr"), (0,)),
    **dict.fromkeys(("shutil.rmtree", "sqlite3.connect", "_winapi.CreateFile"), (0,)),
    **dict.fromkeys(("os.rename", "os.link", "shutil.move"), (0, 1)),
    **dict.fromkeys(("os.symlink", "shutil.copyfile", "_winapi.CopyFile2"), (1,)),
}
REFUSED = "textcat.refused"
LISTINGS = "os.listdir", "os.scandir"
PROGRAMS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.forkpty"),
    *("os.startfile", "pty.spawn", "webbrowser.open", "_winapi.CreateProcess"),
}
SOCKETS = "socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg"
LOOK_UPS = (
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "socket.gethostbyaddr",
    "socket.getnameinfo",
)


class AccidentGuard:
    def __init__(self, scratch: Path, visible: Iterable[str], private: Iterable[str]) -> None:
        """Of the `visible` and `private` folders that hold a file, the innermost decides."""
        self._scratch = _real(scratch)
        self._may_read = dict.fromkeys(map(_real, private), False)
        self._may_read |= dict.fromkeys([*map(_real, visible), self._scratch], True)

    def install(self) -> None:
        sys.addaudithook(self._audit)
        # This one starts a fresh Python, which would have no guard, and raises no event.
        vars(multiprocessing.util).update(spawnv_passfds=lambda *_: _refuse("start a program"))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "builtins.id":
            return
        if event == "open":
            (self._change if arguments[2] & WRITING else self._read)(arguments[0])
        elif event in CHANGES:
            for place in CHANGES[event]:
                self._change(arguments[place])
        elif event in LISTINGS:
            self._read(arguments[0] or ".")
        elif event in PROGRAMS:
            _refuse("start a program")
        elif event in LOOK_UPS or (event in SOCKETS and not self._is_inside(arguments[1])):
            raise OSError(errno.ENETUNREACH, "At grading, a notebook may not use the network")

    def _change(self, path: Any) -> None:
        if isinstance(path, int) or path in (os.devnull, ":memory:"):
            return
        if not _real(path).is_relative_to(self._scratch):
            _refuse(f"change {os.fsdecode(path)}, which is outside its own folder")

    def _read(self, path: Any) -> None:
        # Python lists each folder on its path, and a course's clone can be one of them.
        if isinstance(path, int) or _caller(3).startswith(("importlib", "_frozen_importlib")):
            return
        real = _real(path)
        holder = next((one for one in (real, *real.parents) if one in self._may_read), None)
        if holder and not self._may_read[holder]:
            _refuse(f"read {os.fsdecode(path)}")

    def _is_inside(self, address: Any) -> bool:
        """Whether a socket only links the notebook's own processes, or asyncio with itself."""
        if isinstance(address, str):
            return _real(address).is_relative_to(self._scratch)
        return address is None or sys._getframe(2).f_code.co_name.endswith("socketpair")


def _real(path: Any) -> Path:
    return Path(os.path.realpath(os.fsdecode(path)))


def _caller(depth: int) -> str:
    return str(sys._getframe(depth).f_globals.get("__name__"))


def _refuse(what: str) -> NoReturn:
    sys.audit(REFUSED, f"a notebook may not {what}")
    raise PermissionError(errno.EACCES, f"At grading, a notebook may not {what}")
