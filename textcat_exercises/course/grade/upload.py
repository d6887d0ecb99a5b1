"""The file of grades to upload to the LMS."""

from ...files import write_atomically
from ..ledger.ledger import Ledger
from ..lms.sheet import Sheet
from ..reports.stale_upload import UPLOAD, retire_if_stale
from . import roster
from .plan import GradingPlan
from .summary import Summary


def update_upload(plan: GradingPlan, ledger: Ledger, summary: Summary) -> None:
    """Write it for the LMS's export. Without one, retire an earlier file that is now wrong."""
    if plan.request.sheet:
        ledger.remember(upload=plan.intake.lessons)
        _write(plan, plan.request.sheet, summary)
    elif (plan.folder.root / UPLOAD).exists():
        as_it_was = f"{UPLOAD} is as an earlier run wrote it. Pass --gradebook to write it anew."
        summary.notices.append(retire_if_stale(ledger) or as_it_was)


def _write(plan: GradingPlan, sheet: Sheet, summary: Summary) -> None:
    request, matches = plan.request, plan.matches
    works = {work.owner.id: work for work in summary.works}
    grades, summary.not_filled = roster.fill(sheet, works, matches, request.overwrite)
    for student, lines in matches.items():
        entered = (f"{grades[x]:g} of {x.maximum:g}" for x in lines if x in grades)
        works[student].entered = [next(entered, ""), works[student].total]
    write_atomically(request.out / UPLOAD, sheet.upload(grades))
    summary.filled = len(grades)
    summary.notices += sheet.advice(grades)
