"""Who marks harder, from the answers that several people marked unaware of each other."""

from dataclasses import dataclass, field
from statistics import mean

from ..ledger.ledger import Ledger
from ..ledger.marks import Entry, Rubric, points_in
from ..notebook.lessons import grade_id


@dataclass
class MarkerHabits:
    name: str
    shares: list[float] = field(default_factory=list)
    """For each written answer, the share of its points that they gave."""
    differences: list[float] = field(default_factory=list)
    """For each one that others marked too, that share less the others' mean."""

    @property
    def mean(self) -> float:
        return mean(self.shares)

    @property
    def leniency(self) -> float:
        return mean(self.differences)


def markers_of(ledger: Ledger) -> list[MarkerHabits]:
    found, rubric = dict[str, MarkerHabits](), ledger.log.rubric()
    for lesson in ledger.lessons():
        written = set(map(grade_id, lesson.cells("written")))
        for answer, entries in ledger.log.by_answer(lesson.name).items():
            given = _first_opinions(entries, rubric) if answer.cell in written else {}
            for name, points in given.items() if answer.points else []:
                habits = found.setdefault(name, MarkerHabits(name))
                habits.shares.append(points / answer.points)
                if others := [theirs for other, theirs in given.items() if other != name]:
                    habits.differences.append((points - mean(others)) / answer.points)
    return sorted(found.values(), key=lambda habits: habits.name)


def _first_opinions(entries: list[Entry], rubric: Rubric) -> dict[str, float]:
    """Each marker's last points from before they saw anybody else's."""
    seen: dict[str, set[str]] = {}
    given: dict[str, float | None] = {}
    for entry in entries:
        before = set().union(*(seen.get(id, ()) for id in entry.replaces))
        points = points_in(entry, rubric)
        seen[entry.id] = before if points is None else before | {entry.marker}
        if before <= {entry.marker}:
            given[entry.marker] = points
    return {name: points for name, points in given.items() if points is not None}
