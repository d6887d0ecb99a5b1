"""Keeping an upload file whose grades have changed from being uploaded."""

from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.work import Work

UPLOAD, OUTDATED = "upload.csv", "upload-outdated.csv"


def retire_if_stale(ledger: Ledger, works: list[Work]) -> str:
    """Rename the file if a grade in it has changed or is held now, and say so."""
    root, in_upload = ledger.folder.root, ledger.note(EVERY_LESSON, "upload")
    grades = {(work.lesson.name, work.owner.id): work.grade for work in works}
    is_current = all(
        grades.get((lesson, student)) == grade
        for lesson, own in in_upload.items()
        for student, grade in own.items()
    )
    if is_current or not (root / UPLOAD).exists():
        return ""
    (root / UPLOAD).replace(root / OUTDATED)
    return f"{UPLOAD} had grades that have changed, and is {OUTDATED} now. Pass --gradebook again."
