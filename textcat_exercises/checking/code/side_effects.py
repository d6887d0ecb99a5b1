"""While a private copy runs, nothing outside the process can be changed from its thread."""

import contextlib
import functools
import logging
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

from ..guards import is_importing, own_randomness

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
REFUSED = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "tempfile.", "webbrowser.")
READ_ONLY = ("os.listdir", "os.scandir", "os.walk")

_guarded_threads: set[int] = set()


@contextlib.contextmanager
def without_side_effects() -> Iterator[None]:
    _install_hook()
    thread = threading.get_ident()
    was_guarded = thread in _guarded_threads
    logging_level = logging.root.manager.disable
    logging.disable()
    _guarded_threads.add(thread)
    try:
        with own_randomness():
            yield
    finally:
        if not was_guarded:
            _guarded_threads.discard(thread)
        logging.disable(logging_level)


@functools.cache
def _install_hook() -> None:
    """An audit hook can't be removed, so it waits for the first wrong answer."""
    sys.addaudithook(_refuse_changes)


def _refuse_changes(event: str, arguments: tuple[Any, ...]) -> None:
    # Every call of `id` is an event, and the search makes very many.
    if event == "builtins.id" or not _guarded_threads:
        return
    if event == "open":
        changes = bool(arguments[2] & WRITING)
    else:
        changes = event.startswith(REFUSED) and event not in READ_ONLY
    if changes and threading.get_ident() in _guarded_threads and not is_importing(sys._getframe()):
        raise PermissionError("A trial copy of an answer may not change anything outside itself.")
