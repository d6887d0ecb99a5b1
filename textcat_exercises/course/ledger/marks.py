"""What people gave to an answer, and the mark that follows from it.

An entry is a whole mark, and names the entries that its marker saw and replaced. So logs merge in
any order, and two entries of which neither replaces the other show that two people were at work.
The page has the same rules, in `marking/page/marks.js`.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

DECIMALS = 4
ADJUSTED = "adjusted by the marker"
FROM_MASTER = "master-"


class Entry(NamedTuple):
    id: str
    answer: str
    marker: str
    time: float
    """In seconds since 1970. It orders what is shown, and decides no points."""
    replaces: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    adjustment: float | None = None
    """The points beside those of the items; None if no points are given."""
    extra: float = 0
    comment: str = ""
    evidence: str = ""
    """`Work.evidence` as the marker saw it."""


class Item(NamedTuple):
    """One version of a rubric item. The latest with its id counts, in every mark that has it."""

    id: str
    lesson: str
    cell: str
    maximum: float
    text: str
    points: float | None
    """None for a reusable comment."""
    marker: str
    time: float
    place: float
    is_removed: bool = False


Rubric = Mapping[str, Item]


class Mark(NamedTuple):
    given: float | None = None
    """By hand, without extra credit."""
    extra: float = 0
    comment: str = ""
    items: tuple[tuple[str, float], ...] = ()
    """The text and points of the rubric items behind `given`."""
    evidence: str = ""
    markers: tuple[str, ...] = ()
    dispute: str = ""
    """Why a person has to decide. Until then, nothing is given."""
    automatic: float | None = None

    @property
    def by_hand(self) -> bool:
        return self.given is not None or bool(self.extra)

    @property
    def score(self) -> float | None:
        points = self.automatic if self.given is None else self.given
        return None if points is None else round(points + self.extra, DECIMALS)

    def summary(self, maximum: float) -> str:
        """Empty if there is no hand work."""
        parts = [f"{self.given:g} of {maximum:g}"] if self.given is not None else []
        parts += [f"{self.extra:g} extra"] if self.extra else []
        parts += ["a comment"] if self.comment else []
        return ", ".join(filter(None, [self.dispute, *parts]))

    def told(self, maximum: float) -> str:
        return self.dispute or f"{', '.join(self.markers)} gave {self.summary(maximum)}"


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def unreplaced(entries: Sequence[Entry]) -> list[Entry]:
    replaced = {id for entry in entries for id in entry.replaces}
    return sorted((one for one in entries if one.id not in replaced), key=lambda e: (e.time, e.id))


def points_in(entry: Entry, rubric: Rubric) -> float | None:
    if entry.adjustment is None:
        return None
    return round(entry.adjustment + sum(rubric[id].points or 0 for id in entry.items), DECIMALS)


def merged(entries: Sequence[Entry], rubric: Rubric, maximum: float) -> tuple[Entry, str]:
    """(one entry that stands for all of an answer's, what is in dispute)."""
    latest = unreplaced(entries)
    opinions = [entry for entry in latest if entry.adjustment is not None or entry.extra]
    points = {(points_in(entry, rubric), entry.extra) for entry in opinions}
    is_in_range = all(0 <= (given or 0) <= maximum for given, _ in points)
    dispute, nothing = "", Entry("", "", "", 0)
    if len(points) > 1 or not is_in_range:
        told = (f"{one.marker} gave {_told(one, rubric)} of {maximum:g}" for one in opinions)
        dispute = " and ".join(told)
    base = (
        nothing if dispute else next(iter(opinions or [e for e in latest if e.evidence]), nothing)
    )
    scored = [id for id in base.items if rubric[id].points is not None]
    reused = (id for entry in latest for id in entry.items if rubric[id].points is None)
    comments = dict.fromkeys(entry.comment.strip() for entry in latest)
    whole = base._replace(
        replaces=tuple(entry.id for entry in latest),
        items=(*scored, *dict.fromkeys(reused)),
        comment="\n\n".join(filter(None, comments)),
    )
    return whole, dispute


def mark_of(entries: Sequence[Entry], rubric: Rubric, maximum: float) -> Mark:
    entry, dispute = merged(entries, rubric, maximum)
    chosen = sorted((rubric[id] for id in entry.items), key=lambda item: item.place)
    items = [(item.text, item.points) for item in chosen if item.points is not None]
    if items and entry.adjustment:
        items.append((ADJUSTED, entry.adjustment))
    reused = [item.text for item in chosen if item.points is None]
    return Mark(
        points_in(entry, rubric),
        entry.extra,
        "\n\n".join(filter(None, [*reused, entry.comment])),
        tuple(items),
        entry.evidence,
        tuple(dict.fromkeys(one.marker for one in unreplaced(entries))),
        dispute,
    )


def _told(entry: Entry, rubric: Rubric) -> str:
    given = points_in(entry, rubric)
    points = "the automatic points" if given is None else f"{given:g}"
    return f"{points} plus {entry.extra:g} extra" if entry.extra else points
