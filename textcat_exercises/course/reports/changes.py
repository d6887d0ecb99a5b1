"""What a run has changed since the instructor was last told."""

from collections.abc import Iterator
from typing import Any

from ..ledger.ledger import Ledger
from ..ledger.work import Work


def changes_in(ledger: Ledger, works: list[Work]) -> Iterator[str]:
    told = {name: ledger.note(name, "reported") for name in {work.lesson.name for work in works}}
    for work in works:
        if old := told[work.lesson.name].get(work.owner.id):
            yield from _changes(old, work.standing, f"{work}, {work.lesson.name}")


def note_as_told(ledger: Ledger, works: list[Work]) -> None:
    for name in {work.lesson.name for work in works}:
        standings = {work.owner.id: work.standing for work in works if work.lesson.name == name}
        ledger.write_note(name, "reported", standings)


def _changes(old: dict[str, Any], new: dict[str, Any], who: str) -> Iterator[str]:
    parts = []
    if old["score"] != new["score"]:
        parts.append(f"automatic points {_points(old, 'score')} -> {_points(new, 'score')}")
    if old["total"] not in (None, new["total"]):
        parts.append(f"total {_points(old, 'total')} -> {_points(new, 'total')}")
    is_adjusted = old["grade"] != old["total"] or new["grade"] != new["total"]
    if is_adjusted and None not in (old["grade"], new["grade"]) and old["grade"] != new["grade"]:
        parts.append(f"grade {old['grade']:g} -> {new['grade']:g}")
    if parts:
        yield f"{who}: {'; '.join(parts)}"
    for answer, mark in new["aside"].items():
        if answer not in old["aside"]:
            yield f"{who}: set aside, since the answer or its points changed: {mark}"
    for answer, mark in old["aside"].items():
        if answer not in new["aside"]:
            yield f"{who}: restored with its answer: {mark}"


def _points(standing: dict, name: str) -> str:
    if standing[name] is not None:
        return f"{standing[name]:g}"
    return standing["status"] if standing["score"] is None else "to be marked"
