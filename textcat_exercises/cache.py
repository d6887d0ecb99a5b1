"""A disk cache whose entries are keyed by their inputs and by the code that made them."""

import contextlib
import functools
import hashlib
import os
import pickle
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import platformdirs

from .files import PACKAGE, write_atomically

T = TypeVar("T")
DIGEST_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("TEXTCAT_CACHE") or platformdirs.user_cache_dir("textcat-exercises"))


@functools.cache
def code_version() -> str:
    """A digest of the package's source and of the versions of the numerical libraries."""
    digest = hashlib.sha256(repr([version(n) for n in ("numpy", "scipy", "scikit-learn")]).encode())
    for module in sorted(PACKAGE.rglob("*.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()


def cached(key: tuple[object, ...], compute: Callable[[], T]) -> T:
    """The stored result for `key`; a missing, damaged or unwritable entry costs only time."""
    path = cache_folder() / hashlib.sha256(repr((code_version(), key)).encode()).hexdigest()
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return pickle.loads(stored[DIGEST_BYTES:])
    result = compute()
    payload = pickle.dumps(result)
    with contextlib.suppress(OSError):
        write_atomically(path, hashlib.sha256(payload).digest() + payload)
    return result
