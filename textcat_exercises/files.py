"""Where the package is; listing files, and writing them so that none is ever left half done."""

import uuid
from pathlib import Path

from .errors import TextcatError

PACKAGE = Path(__file__).resolve().parent


def files_in(folder: Path) -> list[Path]:
    """Paths relative to `folder`, without hidden files and caches."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(p for p in found if not any(part.startswith((".", "__")) for part in p.parts))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. Text is written as UTF-8, with its line ends untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except PermissionError as error:
        raise TextcatError(
            f"{path} cannot be written. If it is open in another program, such as Excel, close it "
            "and run this again. Nothing is lost."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
