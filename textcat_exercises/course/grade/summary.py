"""What the instructor is told of a run."""

from dataclasses import dataclass, field

from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..reports.changes import changes_of
from .plan import GradingPlan


@dataclass
class Summary:
    works: list[Work] = field(default_factory=list)
    """Of the lessons in this download."""
    regraded: int = 0
    renewed: list[Work] = field(default_factory=list)
    """Those, and the works of each other lesson in which a grade has changed since its last run."""
    untouched: list[Work] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Without the files that a failed row names already."""
    changes: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    filled: int = 0
    not_filled: list[str] = field(default_factory=list)


def summarize(plan: GradingPlan, ledger: Ledger, regraded: int) -> Summary:
    works = [work for lesson in plan.lessons for work in ledger.works(lesson).values()]
    summary, intake = Summary(works, regraded, works.copy()), plan.intake
    for name in (name for name in ledger.lessons() if name not in intake.lessons):
        others = list(ledger.works(plan.folder.lesson(name)).values())
        has_changed = any(work.reported != work.standing for work in others)
        (summary.renewed if has_changed else summary.untouched).extend(others)
    if not plan.request.course and plan.folder.settings["course"]:
        summary.notices.append(f"Graded by the course in {plan.course.root}, as before.")
    failed = {str(one.path) for one in intake.submissions if one.problem}
    summary.skipped = [(path, reason) for path, reason in intake.skipped if path not in failed]
    summary.changes = [change for work in summary.renewed for change in changes_of(work)]
    present = {(one.lesson, one.owner.id) for one in intake.submissions}
    kept = [w for w in summary.works if w.is_graded and (w.lesson.name, w.owner.id) not in present]
    if kept:
        summary.notices.append(f"Not in this download, and kept from an earlier one: {len(kept)}.")
    return summary
