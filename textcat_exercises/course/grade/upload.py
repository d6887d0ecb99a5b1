"""The file of grades to upload to the LMS, and what the folder remembers of it."""

from ...files import write_atomically
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.work import Work
from ..lms.sheet import Line, Sheet
from ..lms.table import number
from ..reports.stale_upload import OUTDATED, UPLOAD, retire_if_stale
from .plan import GradingPlan
from .roster import Matches
from .summary import Summary

UNMATCHED = "is not in the gradebook, or could be more than one of its students"

# What was written for a student, the oldest first: the LMS's grade, its maximum, and our grade.
History = list[list[float]]


def update_upload(plan: GradingPlan, ledger: Ledger, summary: Summary) -> None:
    """Write it for the LMS's export. Without one, retire an earlier file that is now wrong."""
    if plan.request.sheet:
        _write(plan, plan.request.sheet, ledger, summary)
    elif (plan.folder.root / UPLOAD).exists():
        as_it_was = f"{UPLOAD} is as an earlier run wrote it. Pass --gradebook to write it anew."
        summary.notices.append(retire_if_stale(ledger, summary.everyone) or as_it_was)


def _write(plan: GradingPlan, sheet: Sheet, ledger: Ledger, summary: Summary) -> None:
    lesson, works = plan.lessons[0].name, {work.owner.id: work for work in summary.works}
    claims, summary.not_filled = _claims(sheet, works, _with_groups(sheet, works, plan.matches))
    before, grades = ledger.note(lesson, "entered"), {}
    entered, renewed, in_upload = dict(before), dict[str, History](), {}
    for line in sheet.lines:
        own = claims.get(line.id, [])
        if reason := _why_no_grade(line, own):
            summary.not_filled.append(f"{own[0] if own and not line.name else line}: {reason}")
            continue
        work, student = own[0], own[0].owner.id
        grade = round((work.grade or 0) / work.lesson.points * line.maximum, 2)
        history = _since(line.present, before.get(student, []))
        if history is None and number(line.present) != grade and not plan.request.overwrite:
            entered.pop(student, None)
            summary.not_filled.append(
                f"{line}: keeps {line.present!r}, which somebody set by hand; --overwrite would "
                f"enter {grade:g}"
            )
            continue
        grades[line], in_upload[student] = grade, work.grade
        earlier = [one for one in history or [] if one[0] != grade]
        history = [*earlier, [grade, line.maximum, work.grade or 0]]
        # A Moodle team has a line for each member, and one history.
        renewed[student] = max(renewed.get(student, []), history, key=len)
    with ledger.transaction():
        ledger.write_note(lesson, "entered", entered | renewed)
        ledger.write_note(EVERY_LESSON, "upload", {lesson: in_upload})
        write_atomically(plan.request.out / UPLOAD, sheet.upload(grades))
    (plan.request.out / OUTDATED).unlink(missing_ok=True)
    summary.filled = len(grades)
    summary.notices += sheet.advice(grades)


def _since(present: str, history: History) -> History | None:
    """The grades of ours that the LMS may come to hold; None if the present one is not ours.

    Once the LMS has a later one, an earlier one can only come back by somebody's hand.
    """
    written = [grade for grade, _, _ in history]
    if (grade := number(present)) is not None and grade in written:
        return history[written.index(grade) :]
    return None if present else history


def _with_groups(sheet: Sheet, works: dict[str, Work], matches: Matches) -> Matches:
    members = {member for student in matches for member in works[student].ruling.group}
    owners = [works[member].owner for member in sorted(members - matches.keys())]
    found = sheet.match([owner for owner in owners if owner.system in ("folders", sheet.system)])
    for owner in (owner for owner in owners if not found.get(owner.id)):
        # One who has handed in nothing is known only from the export.
        found[owner.id] = [one for one in sheet.lines if (one.id, one.name) == owner[:2]]
    return matches | found


def _claims(
    sheet: Sheet, works: dict[str, Work], matches: Matches
) -> tuple[dict[str, list[Work]], list[str]]:
    """(by each line's id the works that match it, what the instructor must do for the others)."""
    claims, remarks = dict[str, list[Work]](), []
    for student, lines in matches.items():
        work = works[student]
        if work.status == "missing":
            continue
        if not lines:
            remarks.append(f"{work.owner}: {UNMATCHED}")
        elif not work.ruling.group and (remark := sheet.remark(work.owner, lines)):
            remarks.append(f"{work.owner}: {remark}")
        for line_id in {line.id for line in lines}:
            claims.setdefault(line_id, []).append(work)
    return claims, remarks


def _why_no_grade(line: Line, works: list[Work]) -> str:
    if line.barrier:
        return line.barrier
    if len(works) != 1:
        return "matches several submissions" if works else "has no submission in this download"
    (work,) = works
    if work.grade is None:
        reason = "has written answers to mark" if work.is_graded else f"failed: {work.problem}"
        reason = "is held" if work.held else reason
        return reason + (f"; the gradebook's {line.present!r} stays" if line.present else "")
    return "" if work.lesson.points else "gets no grade, since the lesson carries no points"
