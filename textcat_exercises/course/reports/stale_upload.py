"""Keeping an upload file whose grades have changed from being uploaded."""

from ..ledger.ledger import Ledger
from ..ledger.work import Work

UPLOAD, OUTDATED = "upload.csv", "upload-outdated.csv"


def retire_if_stale(ledger: Ledger) -> str:
    """Rename the file if a grade in it has changed or is held now, and say so."""
    folder = ledger.folder
    if not (folder.root / UPLOAD).exists():
        return ""
    # Format 1 did not note which lesson the file is for.
    names = folder.settings.get("upload") or ledger.lessons()
    works = (work for name in names for work in ledger.works(folder.lesson(name)).values())
    if not any(map(_is_stale, works)):
        return ""
    (folder.root / UPLOAD).replace(folder.root / OUTDATED)
    return f"{UPLOAD} had grades that have changed, and is {OUTDATED} now. Pass --gradebook again."


def _is_stale(work: Work) -> bool:
    if not work.entered:
        return work.reported.get("total") not in (None, work.total)
    grade, total = work.entered
    return bool(grade) and (total != work.total or bool(work.held))
