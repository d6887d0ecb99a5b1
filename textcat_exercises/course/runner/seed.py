"""The secret from which the hidden inputs are drawn."""

import hashlib
import secrets
from pathlib import Path

from filelock import FileLock

from ...files import write_atomically

SEED_FILE = ".grading-seed"


def grading_seed(folder: Path, chosen: str | None = None) -> int:
    return int.from_bytes(hashlib.sha256(seed_text(folder, chosen).encode()).digest()[:8])


def seed_text(folder: Path, chosen: str | None = None) -> str:
    """The folder's seed, which is made once unless one is `chosen`."""
    path = folder / SEED_FILE
    # Several `nbgrader autograde` processes may start at the same moment.
    with FileLock(folder / f"{SEED_FILE}.lock"):
        if chosen is not None or not path.exists():
            write_atomically(path, (secrets.token_hex(16) if chosen is None else chosen) + "\n")
        return path.read_text("utf-8-sig", "replace").strip()
