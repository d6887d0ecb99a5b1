"""The class report: what to go over, and with whom."""

from collections import Counter
from statistics import mean, median
from typing import Any, NamedTuple

from ...checking import Result
from ...display.pages import render
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.work import Work
from ..notebook.lessons import exercise_of, grade_id
from .copied_work import pairs_among, sharing_an_id
from .feedback import cards_of
from .markers import markers_of

SCORE_BINS = 10


class Group(NamedTuple):
    """Students who made one mistake, or whose answers behave alike."""

    example: Result
    works: list[Work]


def class_report(ledger: Ledger, works: list[Work]) -> str:
    folder, sections = ledger.folder, []
    for lesson in dict.fromkeys(work.lesson for work in works):
        own = [work for work in works if work.lesson is lesson]
        sections.append(_section(own) | {"pairs": pairs_among(ledger, own)})
    names = Counter({work.owner.id: work.name for work in works}.values())
    return render(
        "class_report.html",
        sections=sections,
        held=[work for work in works if work.held],
        markers=markers_of(ledger),
        skipped=list(ledger.note(EVERY_LESSON, "skipped").items()),
        cards_of=cards_of,
        name_of=lambda work: work.name if work.name and names[work.name] == 1 else str(work),
        page_of=lambda work: folder.feedback_page(work).relative_to(folder.root).as_posix(),
    )


def _section(works: list[Work]) -> dict[str, Any]:
    works = sorted(works, key=lambda work: (work.name or work.owner.id).casefold())
    lesson, graded = works[0].lesson, [work for work in works if work.is_graded]
    scores, maximum = [work.score or 0.0 for work in graded], lesson.maximum("test")
    ids, twins = {work: work.personal_id for work in graded}, sharing_an_id(graded)
    flagged = [(work, reasons) for work in works if (reasons := _reasons_to_look(work, twins))]
    groups = _groups(graded)
    return {
        "lesson": lesson,
        "works": works,
        "statuses": Counter("held" if work.held else work.status for work in works),
        "graded": len(graded),
        "unmarked": [work for work in graded if work.unmarked and work.is_own],
        "median": median(scores) if scores else 0,
        "spread": _spread(graded, maximum),
        "exercises": [_exercise(cell, graded) for cell in lesson.cells("test")],
        "mistakes": [group for group in groups if group.example.mistake],
        "undiagnosed": [group for group in groups if not group.example.mistake],
        "flagged": sorted(flagged, key=lambda found: found[0].status != "failed"),
        "missing": [work for work in works if work.status == "missing"],
        "personal_ids": ids if any(ids.values()) else {},
    }


def _groups(graded: list[Work]) -> list[Group]:
    groups: dict[tuple[Any, ...], Group] = {}
    for work in graded:
        for result in work.results.values():
            # An answer that fails only through an earlier one is counted there.
            if result.status not in ("right", "not attempted") and not result.cause:
                key = result.name, result.mistake or _behaviour(result)
                groups.setdefault(key, Group(result, [])).works.append(work)
    return sorted(groups.values(), key=lambda group: -len(group.works))


def _behaviour(result: Result) -> tuple[Any, ...]:
    error = result.crash.rpartition("\n")[2].partition(":")[0]
    outcome = (*result.inputs.values(), result.actual) if result.actual else result.advice
    return result.status, *result.kinds.items(), error or outcome


def _exercise(cell: Any, graded: list[Work]) -> dict[str, Any]:
    name = grade_id(cell)
    points = {work: work.mark(name).score or 0 for work in graded}
    full = [work for work in graded if _is_full(work.results[name], points[work])]
    short = [work for work in graded if not _is_full(work.results[name], points[work])]
    blank = [w for w in short if w.results[name].status == "not attempted" and not points[w]]
    return {
        "id": name,
        "name": exercise_of(cell),
        "right": full,
        "wrong": [work for work in short if work not in blank],
        "blank": blank,
        "mean": mean(points.values()) if points else 0,
        "maximum": cell.metadata.nbgrader.points,
    }


def _is_full(result: Result, points: float) -> bool:
    return points >= result.max_points if result.max_points else result.status == "right"


def _spread(graded: list[Work], maximum: float) -> list[tuple[float, list[Work]]]:
    """From the top: each step's lowest score, and who has it. Full points are a step alone."""
    steps: dict[int, list[Work]] = {step: [] for step in range(SCORE_BINS, -1, -1)}
    for work in graded:
        step = int((work.score or 0) / (maximum or 1) * SCORE_BINS + 1e-9)
        steps[min(max(step, 0), SCORE_BINS)].append(work)
    return [(step * maximum / SCORE_BINS, works) for step, works in steps.items()]


def _reasons_to_look(work: Work, twins: dict[Work, list[Work]]) -> list[str]:
    reasons = work.notes + work.markers_notes + (["late"] if work.lateness == "late" else [])
    if others := "; ".join(map(str, twins.get(work, []))):
        reasons.append(f"entered the same id, {work.personal_id}, as {others}")
    return reasons
