"""`textcat release`: from solutions/ to notebooks/."""

from collections.abc import Callable
from pathlib import Path

import nbformat

from ...errors import TextcatError
from ...files import files_in, write_atomically
from ..notebook.companions import has_content
from ..notebook.lessons import MASTERS, RELEASED, read_course_notebook
from ..notebook.reading import has_conflict_markers
from ..notebook.stamp import Stamp
from .master import TRIED, Master
from .try_master import try_master


def release(root: Path, masters: list[Master], tell: Callable[[str], None]) -> None:
    """Write what is stale, unless a copy holds work or a master fails."""
    stale, exposed = stale_files(root, masters), _exposed(masters)
    changed = stale | {path: data for path, data in exposed.items() if not has_content(path, data)}
    if worked := [str(path) for path, new in changed.items() if _holds_work(path, new, root)]:
        raise TextcatError(
            "Nothing was released, since this would overwrite changes made in "
            f"{', '.join(worked)}. Move or delete that, and make lasting changes in {MASTERS}/."
        )
    for master in masters:
        if not master.was_tried:
            tell(f"Running {master.path}")
            try_master(master, stale)
            master.note_as_tried()
    for path, content in stale.items():
        write_atomically(path, content)
        tell(f"Wrote {path}")
    for path in exposed:
        path.unlink()
        tell(f"Took back {path}, which only a hidden test reads. It is still in {MASTERS}/.")


def out_of_date(root: Path, masters: list[Master]) -> list[Path]:
    """Also a student copy whose master has changed only where students don't see it."""
    changed = (one for one in masters if (one.target / TRIED).exists() and not one.was_tried)
    copies = (one.target / one.path.name for one in changed)
    return sorted({*stale_files(root, masters), *_exposed(masters), *copies})


def orphans(root: Path) -> list[Path]:
    """Released lessons whose master is gone."""
    folders = (path.parent for path in (root / RELEASED).glob("*/*.ipynb"))
    return sorted({folder for folder in folders if not (root / MASTERS / folder.name).exists()})


def stale_files(root: Path, masters: list[Master]) -> dict[Path, bytes]:
    """What should be in notebooks/ and is not."""
    wanted = {one.target / name: data for one in masters for name, data in one.files.items()}
    # A folder of data, with no master in it, is kept current once it has been handed out.
    for name in files_in(root / MASTERS):
        if len(name.parts) > 1 and (root / RELEASED / name).exists():
            wanted.setdefault(root / RELEASED / name, (root / MASTERS / name).read_bytes())
    stale = (path for path, data in wanted.items() if not has_content(path, data))
    exposed = _exposed(masters)
    return {path: wanted[path] for path in stale if path not in exposed}


def _exposed(masters: list[Master]) -> dict[Path, bytes]:
    hidden = {one.target / name: data for one in masters for name, data in one.hidden_files.items()}
    return {path: data for path, data in hidden.items() if path.exists()}


def _holds_work(path: Path, new: bytes, root: Path) -> bool:
    # Git has both sides of a conflict.
    if not path.exists() or has_conflict_markers(path.read_bytes()):
        return False
    if path.suffix != ".ipynb":
        master = root / MASTERS / path.relative_to(root / RELEASED)
        return path.stat().st_mtime > master.stat().st_mtime
    notebook = read_course_notebook(path)
    # After a merge that was resolved by hand, the cells may be the new ones under an old stamp.
    stamps = Stamp.found_in(notebook), Stamp.found_in(nbformat.reads(new.decode(), 4))
    return Stamp.of(notebook).released not in {stamp.released for stamp in stamps}
