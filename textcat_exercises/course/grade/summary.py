"""What the instructor is told of a run."""

from dataclasses import dataclass, field

from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..policy.applying import everyone_under, unknown_students
from ..reports.changes import changes_in
from .plan import GradingPlan


@dataclass
class Summary:
    everyone: list[Work]
    """Of all lessons, under the policy."""
    works: list[Work]
    """Those of the lessons in this download."""
    regraded: int
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Without the files that a failed row names already."""
    changes: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    filled: int = 0
    not_filled: list[str] = field(default_factory=list)


def summarize(plan: GradingPlan, ledger: Ledger, regraded: int) -> Summary:
    everyone, intake = everyone_under(ledger, plan.policy), plan.intake
    works = [work for work in everyone if work.lesson.name in intake.lessons]
    summary = Summary(everyone, works, regraded, changes=list(changes_in(ledger, everyone)))
    if not plan.request.course and plan.folder.settings["course"]:
        summary.notices.append(f"Graded by the course in {plan.course.root}, as before.")
    failed = {str(one.path) for one in intake.submissions if one.problem}
    summary.skipped = [(path, reason) for path, reason in intake.skipped if path not in failed]
    present = {(one.lesson, one.owner.id) for one in intake.submissions}
    own = (work for work in works if work.is_own)
    if kept := sum((work.lesson.name, work.owner.id) not in present for work in own):
        summary.notices.append(f"Not in this download, and kept from an earlier one: {kept}.")
    summary.notices += _on_the_policy(plan, ledger, works)
    return summary


def _on_the_policy(plan: GradingPlan, ledger: Ledger, works: list[Work]) -> list[str]:
    unknown = [
        one for lesson in plan.lessons for one in unknown_students(ledger, plan.policy, lesson)
    ]
    # Without the export, it may be a student who has handed in nothing yet.
    if unknown and plan.request.sheet:
        raise unknown[0]
    notices = [f"{one} If they have handed in nothing, pass --gradebook." for one in unknown]
    if plan.policy.is_restored:
        notices.append(f"{plan.policy.path} was missing, and is restored. For no policy, empty it.")
    rules = {lesson.name: plan.policy.rules(lesson.name) for lesson in plan.lessons}
    strict = {name for name, own in rules.items() if own.late_per_day or own.late_flat}
    if count := sum(work.lateness == "unknown" for work in works if work.lesson.name in strict):
        notices.append(
            f"No late penalty for {count} of the students, since the download does not say when "
            "they handed in, or the policy has no `due` for the lesson."
        )
    return notices
