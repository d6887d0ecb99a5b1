"""What a student's code may use, and the watch on it from outside."""

import contextlib
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

MOST_PROCESSES = 16
MOST_DISK_BYTES = 200_000_000
# However busy the machine, a statement ends after this many times its limit.
WALL_FACTOR = 40
# Windows and macOS report a blocked process as running.
STATUS_IS_TRUE = sys.platform == "linux"
# There, one that gets less than this share of a core for a second counts as asleep.
WAKING_SHARE = 0.03


class Limits(NamedTuple):
    """For each exercise, and for each statement outside the tests."""

    cpu_seconds: float = 20
    memory_mb: int = 2000

    @property
    def most_reserved(self) -> int:
        """In bytes. Libraries reserve far more memory than they use."""
        return (self.memory_mb + 2000) * 10**6

    def impose(self) -> None:
        """On this process: a backstop for the watch. macOS does not reliably enforce RLIMIT_AS."""
        if sys.platform == "linux":
            import resource

            for kind, limit in (
                (resource.RLIMIT_AS, self.most_reserved),
                (resource.RLIMIT_FSIZE, MOST_DISK_BYTES),
                (resource.RLIMIT_CPU, int(30 * self.cpu_seconds) + 600),
                (resource.RLIMIT_CORE, 0),
            ):
                # It fails only where a lower limit is in force already.
                with contextlib.suppress(ValueError):
                    resource.setrlimit(kind, (limit, limit))


class Stopped(Exception):
    """The student's code broke a limit or ended its process. The message says which."""


class Watch:
    """Its clock counts computing and sleeping, but not waiting for a turn on a busy machine."""

    def __init__(self, scratch: Path, limits: Limits, family: list[psutil.Process]) -> None:
        """What the `family` has used so far, for its imports, is not the student's."""
        self._scratch, self._limits = scratch, limits
        self._cpu, self._looked = _usage(family)[0], time.monotonic()
        self.clock = self._used_lately = 0.0
        self.allow(limits.cpu_seconds)

    def allow(self, seconds: float) -> None:
        self._allowed, self._since, self._started = seconds, self.clock, time.monotonic()

    def look(self, family: list[psutil.Process]) -> None:
        """Raise Stopped if these processes have broken a limit."""
        cpu, memory, is_running = _usage(family)
        now = time.monotonic()
        if STATUS_IS_TRUE:
            self._count_by_status(now, cpu, is_running)
        else:
            self._count_by_use(now, cpu)
        is_late = now - self._started > WALL_FACTOR * self._allowed
        if self.clock - self._since > self._allowed or is_late:
            raise Stopped(f"it took more than {self._allowed:g} seconds")
        most_memory = self._limits.memory_mb * 10**6
        if memory > most_memory and sum(map(_own_memory, family)) > most_memory:
            raise Stopped(f"it used more than {self._limits.memory_mb} MB of memory")
        if len(family) > MOST_PROCESSES:
            raise Stopped(f"it started more than {MOST_PROCESSES} processes")
        with contextlib.suppress(OSError):
            if sum(path.lstat().st_size for path in self._scratch.rglob("*")) > MOST_DISK_BYTES:
                raise Stopped(f"it wrote more than {MOST_DISK_BYTES // 10**6} MB of files")

    def _count_by_status(self, now: float, cpu: float, is_running: bool) -> None:
        used = max(cpu - self._cpu, 0)
        is_asleep = used < (now - self._looked) / 4 and not is_running
        self.clock += now - self._looked if is_asleep else used
        self._cpu, self._looked = self._cpu + used, now

    def _count_by_use(self, now: float, cpu: float) -> None:
        # These systems forget the time of a child that has ended, so the sum can fall.
        used, self._cpu = max(cpu - self._cpu, 0), cpu
        self.clock += used
        self._used_lately += used
        if (passed := now - self._looked) >= 1:
            if self._used_lately < WAKING_SHARE * passed:
                self.clock += passed - self._used_lately
            self._looked, self._used_lately = now, 0


def _usage(family: list[psutil.Process]) -> tuple[float, int, bool]:
    """(seconds of CPU, bytes of memory, whether any of them is known to be running)."""
    cpu, memory, is_running = 0.0, 0, False
    for process in family:
        with contextlib.suppress(psutil.Error), process.oneshot():
            cpu += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
            if STATUS_IS_TRUE:
                is_running = is_running or _has_running_thread(process)
    return cpu, memory, is_running


def _has_running_thread(process: psutil.Process) -> bool:
    """A process has its first thread's status, and that one sleeps while a pool's threads work."""
    for thread in process.threads():
        with contextlib.suppress(psutil.Error):
            if psutil.Process(thread.id).status() in (
                psutil.STATUS_RUNNING,
                psutil.STATUS_DISK_SLEEP,
            ):
                return True
    return False


def _own_memory(process: psutil.Process) -> int:
    """Slower than the resident size, but it counts once the pages that a pool's processes share."""
    with contextlib.suppress(psutil.Error, AttributeError):
        return process.memory_full_info().pss
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0
