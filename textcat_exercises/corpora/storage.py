"""Where the corpora are kept, and what is said when they cannot be had."""

import hashlib
import os
import sys
from pathlib import Path

from ..errors import TextcatError


class CorpusError(TextcatError):
    """A corpus file is damaged, or is not the corpus."""


class CorpusMissing(CorpusError):
    """A corpus is not on this machine and could not be downloaded."""


def data_folder() -> Path:
    """TEXTCAT_DATA, or scikit-learn's data home (which `get_data_home` would also create)."""
    named = os.environ.get("TEXTCAT_DATA") or os.environ.get("SCIKIT_LEARN_DATA")
    return Path(named or "~/scikit_learn_data").expanduser()


def refuse_at_grading() -> None:
    """A grade never depends on a corpus, so the grader spends no time on loading one."""
    if os.environ.get("TEXTCAT_GRADING"):
        sys.audit("textcat.withheld", "corpus")
        raise CorpusMissing("No corpus is available at grading.")


def damaged(path: Path, reason: str) -> CorpusError:
    return CorpusError(f"{path} {reason}. Delete it and run `textcat data` to download it again.")


def digest_of(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise CorpusError(f"{path} cannot be read ({error.strerror}).") from error
