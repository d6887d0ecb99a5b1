"""Weights and late penalties."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from ..ledger.marks import DECIMALS
from ..ledger.work import Ruling, Work
from .policy_file import POLICY, Rules

NO_DAYS = (
    f"is late, but not known by how many days; in {POLICY}, set late_flat, or give an extension"
)


class Penalty(NamedTuple):
    lateness: str
    percent: float = 0
    words: str = ""
    problem: str = ""


def penalty_of(work: Work, rules: Rules, extension: datetime | None) -> Penalty:
    """The time decides where it and the due date are known, and otherwise the LMS's flag."""
    due, percent, by = extension or rules.due, rules.late_flat, ""
    if work.time and due:
        # No LMS tells the seconds to the student, so the whole minute counts as on time.
        days = math.ceil((work.time.replace(second=0, microsecond=0) - due) / timedelta(days=1))
        is_late = days > 0
        percent = rules.late_per_day * days or rules.late_flat
        by = f" by {days} day{'s' if days > 1 else ''} ({work.time:%Y-%m-%d %H:%M})"
    elif work.lateness == "unknown":
        return Penalty("unknown")
    else:
        is_late = work.lateness == "late" and not extension
    granted = f"extended to {extension:%Y-%m-%d %H:%M}" if extension else ""
    if not is_late:
        return Penalty("", words=f"Due date {granted}: no late penalty" if granted else "")
    if not percent:
        return Penalty("late", problem=NO_DAYS if rules.late_per_day else "")
    percent = min(percent, rules.late_at_most)
    words = ", ".join(filter(None, [f"Late{by}", granted and f"with the due date {granted}"]))
    return Penalty("late", percent, f"{words}: less {percent:g}% of the maximum")


def _earned(work: Work, role: str) -> float:
    """The share of these points, without extra credit: one extra point is one at any weight."""
    return sum((m.score or 0) - m.extra for m in work.marks_of(role)) / work.lesson.maximum(role)


def ruling_on(work: Work, rules: Rules, penalty: Penalty) -> Ruling:
    tests, written = work.lesson.maximum("test"), work.lesson.maximum("written")
    points, steps = work.total, []
    # Where a lesson lacks one kind of points, the other is all of its grade.
    if rules.automatic_weight is not None and tests and written:
        share = rules.automatic_weight / 100
        if points is not None:
            earned = share * _earned(work, "test") + (1 - share) * _earned(work, "written")
            extra = sum(mark.extra for mark in work.marks_of("test") + work.marks_of("written"))
            points = round(earned * work.lesson.points + extra, DECIMALS)
        words = f"exercises {rules.automatic_weight:g}%, written answers {rules.written_weight:g}%"
        steps.append((f"Weighted: {words}", points))
    if penalty.words:
        if points is not None:
            points = max(round(points - penalty.percent / 100 * work.lesson.points, DECIMALS), 0)
        steps.append((penalty.words, points))
    return Ruling(tuple(steps), penalty.lateness, penalty.problem)
