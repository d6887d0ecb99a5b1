"""The class report: what to go over, and with whom."""

from collections import Counter
from statistics import mean, median
from typing import Any, NamedTuple

from ...checking import Result
from ...display.pages import render
from ..ledger.folder import GradingFolder
from ..ledger.work import Work
from ..notebook.lessons import exercise_of, grade_id
from .feedback import cards_of

SCORE_BINS = 10


class Group(NamedTuple):
    """Students who made one mistake, or whose answers behave alike."""

    example: Result
    works: list[Work]


def class_report(folder: GradingFolder, works: list[Work], skipped: list[tuple[str, str]]) -> str:
    lessons = dict.fromkeys(work.lesson for work in works)
    return render(
        "class_report.html",
        sections=[_section([work for work in works if work.lesson is one]) for one in lessons],
        held=[work for work in works if work.held],
        skipped=skipped,
        cards_of=cards_of,
        page_of=lambda work: folder.feedback_page(work).relative_to(folder.root).as_posix(),
    )


def _section(works: list[Work]) -> dict[str, Any]:
    works = sorted(works, key=lambda work: (work.name or work.owner.id).casefold())
    lesson, graded = works[0].lesson, [work for work in works if work.is_graded]
    scores, maximum = [work.score or 0.0 for work in graded], lesson.maximum("test")
    ids = {work: _personal_id(work) for work in graded}
    flagged = [(work, reasons) for work in works if (reasons := _reasons_to_look(work, ids))]
    groups = _groups(graded)
    return {
        "lesson": lesson,
        "works": works,
        "statuses": Counter("held" if work.held else work.status for work in works),
        "graded": len(graded),
        "unmarked": [work for work in graded if work.unmarked],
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
    points = {work: work.marks[name].score or 0 for work in graded}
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


def _personal_id(work: Work) -> str:
    return next((result.personal_id for result in work.results.values() if result.personal_id), "")


def _reasons_to_look(work: Work, ids: dict[Work, str]) -> list[str]:
    own = ids.get(work)
    twins = (
        [str(other) for other, same in ids.items() if same == own and other is not work]
        if own
        else []
    )
    return [
        *(work.notes + work.markers_notes),
        *(["late"] if work.lateness == "late" else []),
        *(f"{name} is a near-verbatim copy of the reference" for name in work.copies),
        *[f"entered the same id, {own}, as {'; '.join(twins)}"] * bool(twins),
    ]
