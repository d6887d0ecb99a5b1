"""The file of grades to upload to the LMS."""

from ...files import write_atomically
from ..ledger.folder import GradingFolder
from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..lms.sheet import Sheet
from . import roster
from .plan import OUTDATED, UPLOAD, GradingPlan
from .summary import Summary


def update_upload(plan: GradingPlan, ledger: Ledger, summary: Summary) -> None:
    """Write it for the LMS's export. Without one, retire an earlier file that is now wrong."""
    if plan.request.sheet:
        ledger.remember(upload=plan.intake.lessons)
        _write(plan, plan.request.sheet, summary)
    elif (plan.folder.root / UPLOAD).exists():
        summary.notices.append(_earlier_upload(plan.folder, summary.works))


def _write(plan: GradingPlan, sheet: Sheet, summary: Summary) -> None:
    request, matches = plan.request, plan.matches
    works = {work.owner.id: work for work in summary.works}
    grades, summary.not_filled = roster.fill(sheet, works, matches, request.overwrite)
    for student, lines in matches.items():
        entered = (f"{grades[x]:g} of {x.maximum:g}" for x in lines if x in grades)
        works[student].entered = [next(entered, ""), works[student].total]
    write_atomically(request.out / UPLOAD, sheet.upload(grades))
    summary.filled = len(grades)


def _earlier_upload(folder: GradingFolder, works: list[Work]) -> str:
    lessons = folder.settings.get("upload") or [work.lesson.name for work in works]
    totals = [(w.reported.get("total"), w.total) for w in works if w.lesson.name in lessons]
    if all(old in (None, new) for old, new in totals):
        return f"{UPLOAD} is as an earlier run wrote it. Pass --gradebook to write it anew."
    (folder.root / UPLOAD).replace(folder.root / OUTDATED)
    return f"{UPLOAD} held grades that have changed, and is {OUTDATED} now. Pass --gradebook again."
