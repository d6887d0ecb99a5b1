"""Tying a spawned worker's life to the grader's, from outside: it may be stuck in C code."""

import contextlib
import ctypes
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import psutil

if sys.platform == "win32":
    CREATE_SUSPENDED = 0x4
    PROCESS_TERMINATE, PROCESS_SET_QUOTA = 0x1, 0x100
    LIMIT_PROCESS_MEMORY, DIE_ON_UNHANDLED_EXCEPTION, KILL_ON_JOB_CLOSE = 0x100, 0x400, 0x2000
    EXTENDED_LIMIT_INFORMATION = 9
    # A virtual environment's python.exe starts the real one, so it must not run before it is tied.
    # In a group of its own, it does not take the grader's Ctrl+C for an error in an answer.
    OPTIONS: dict[str, Any] = {
        "creationflags": CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
    }
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p

    class JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", ctypes.c_uint32),
            ("working_set", ctypes.c_size_t * 2),
            ("active_processes", ctypes.c_uint32),
            ("affinity", ctypes.c_size_t),
            ("classes", ctypes.c_uint32 * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("process_memory", ctypes.c_size_t),
            ("other_memory", ctypes.c_size_t * 3),
        )

    @contextlib.contextmanager
    def dying_with_grader(process: psutil.Process, most_bytes: int) -> Iterator[None]:
        """Windows ends every process of a job when the last handle to the job closes."""
        flags = KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION | LIMIT_PROCESS_MEMORY
        limits = JobLimits(flags=flags, process_memory=most_bytes)
        settings = EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        with _handle(kernel.CreateJobObjectW(None, None)) as job:
            _checked(kernel.SetInformationJobObject(job, *settings))
            rights = PROCESS_TERMINATE | PROCESS_SET_QUOTA
            with _handle(kernel.OpenProcess(rights, False, process.pid)) as worker:
                _checked(kernel.AssignProcessToJobObject(job, worker))
            process.resume()
            yield

    @contextlib.contextmanager
    def _handle(value: int | None) -> Iterator[ctypes.c_void_p]:
        handle = ctypes.c_void_p(_checked(value))
        try:
            yield handle
        finally:
            kernel.CloseHandle(handle)

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

else:
    OPTIONS: dict[str, Any] = {"start_new_session": True}

    @contextlib.contextmanager
    def dying_with_grader(process: psutil.Process, most_bytes: int) -> Iterator[None]:
        """A shell waits on a pipe that only the grader holds, and then ends the worker's group."""
        command = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, **OPTIONS):
            yield
