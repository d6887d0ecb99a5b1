"""One student's lesson: what was handed in, its results, and the marks by hand."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple, Self

from ...checking import Result
from ..lms.owner import Owner
from ..notebook.lessons import Lesson, grade_id, points_of

# In place of a grade id, for a doubt about the file as a whole.
THE_FILE = ""
INTERRUPTED = "the lesson has changed, and grading it again was interrupted"


class Mark(NamedTuple):
    score: float | None = None
    """None for a written answer that nobody has marked."""
    by_hand: bool = False
    comment: str = ""
    items: tuple[tuple[str, float], ...] = ()
    """The text and points of the rubric items behind the score."""


class Answer(NamedTuple):
    """What a mark by hand is given to. The mark counts only while both parts are the same."""

    digest: str
    points: float


class SetAside(NamedTuple):
    """Hand work that was given to another answer than the present one."""

    number: int
    cell: str
    answer: Answer
    score: float | None
    extra_credit: float | None
    comment: str | None
    text: str
    """The start of the answer that it was given to."""

    def __str__(self) -> str:
        parts = [f"{self.score:g} of {self.answer.points:g}"] if self.score is not None else []
        parts += [f"{self.extra_credit:g} extra"] if self.extra_credit else []
        return f"{self.cell}: {', '.join(parts + ['a comment'] * bool(self.comment))}"


@dataclass(eq=False)
class Work:
    lesson: Lesson
    owner: Owner
    key: str
    """The student's name in paths and in nbgrader's tables."""
    listed_as: str = ""
    """The student's name in the LMS's export."""
    flags: list[str] = field(default_factory=list)
    """"late", "on time" and "draft", from the export."""
    file: str = ""
    doubts: list[str] = field(default_factory=list)
    """Why this may be the wrong file, or the wrong lesson."""
    problem: str = ""
    fingerprint: str = ""
    """Of everything that the results depend on; empty where there are none."""
    results: dict[str, Result] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    """The written questions that have no answer."""
    unsure: dict[str, str] = field(default_factory=dict)
    """By grade id, why its score may be too low."""
    loose: dict[str, str] = field(default_factory=dict)
    """The cells with prose that belongs to no question: their ids, and a digest of each."""
    documents: dict[str, str] = field(default_factory=dict)
    """The other documents that came with the notebook: the names of our copies, and their own."""
    answers: dict[str, Answer] = field(default_factory=dict)
    """By grade id, what the gradebook's present marks belong to."""
    texts: dict[str, str] = field(default_factory=dict)
    """By grade id, the start of that answer."""
    entered: list[Any] = field(default_factory=list)
    """The grade as it was last written for the LMS, and the total that it stood for."""
    reported: dict[str, Any] = field(default_factory=dict)
    """What the instructor was last told, so that the next run can say what changed."""
    marks: dict[str, Mark] = field(default_factory=dict)
    set_aside: list[SetAside] = field(default_factory=list)
    confirmed: dict[str, set[str]] = field(default_factory=dict)
    """By grade id, each `evidence` on which a person has settled a doubt."""

    def dumps(self) -> str:
        elsewhere = "lesson", "marks", "set_aside", "confirmed"
        stored = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in elsewhere}
        return json.dumps(stored, default=asdict)

    @classmethod
    def loads(cls, lesson: Lesson, text: str) -> Self:
        work = cls(lesson, **json.loads(text))
        stored: Any = work
        work.owner = Owner(*stored.owner)
        work.results = {cell: Result(**result) for cell, result in stored.results.items()}
        work.answers = {cell: Answer(*answer) for cell, answer in stored.answers.items()}
        graded = lesson.cells("test") + lesson.cells("written")
        points = {cell: answer.points for cell, answer in work.answers.items()}
        if work.fingerprint and any(points.get(grade_id(c)) != points_of(c) for c in graded):
            work.fingerprint, work.problem = "", INTERRUPTED
        return work

    @property
    def name(self) -> str:
        return self.listed_as or self.owner.name

    def __str__(self) -> str:
        return str(self.owner._replace(name=self.name))

    @property
    def lateness(self) -> str:
        """ "late", "unknown", or empty for work that is on time or missing."""
        if self.status == "missing":
            return ""
        if self.owner.late or "late" in self.flags:
            return "late"
        is_known = "on time" in self.flags or (
            self.owner.system == "Canvas" and self.owner.late is False
        )
        return "" if is_known else "unknown"

    @property
    def in_doubt(self) -> dict[str, str]:
        """By grade id, each reason that there is or was to hold the grade."""
        if not self.is_graded:
            return {}
        return ({THE_FILE: "; ".join(self.doubts)} if self.doubts else {}) | self.unsure

    @property
    def held(self) -> dict[str, str]:
        """The doubts that no person has settled. Any of them keeps the grade out of the upload."""
        return {cell: why for cell, why in self.in_doubt.items() if not self._is_settled(cell)}

    def evidence(self, cell: str) -> str:
        """A digest of what a person sees in settling a doubt. Their word holds while it does."""
        seen: list[Any] = [self.answers.get(cell)]
        if cell == THE_FILE:
            seen = [self.doubts, sorted(self.answers.items())]
        elif cell in self.results:
            seen.append(self.results[cell].points)
        else:
            seen += sorted([*self.loose.values(), *self.documents])
        return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]

    def _is_settled(self, cell: str) -> bool:
        confirmed = self.confirmed.get(cell, set())
        # A blank answer stays the same when its document changes, and so would its mark.
        is_outdated = bool(confirmed) and cell not in self.results
        is_overridden = self.marks.get(cell, Mark()).by_hand and not is_outdated
        return self.evidence(cell) in confirmed or is_overridden

    @property
    def status(self) -> str:
        if not self.fingerprint:
            return "failed" if self.problem else "missing"
        if any(result.status == "stopped" for result in self.results.values()):
            return "partial"
        return "repaired" if self.repairs else "ok"

    @property
    def is_graded(self) -> bool:
        return bool(self.fingerprint)

    @property
    def score(self) -> float | None:
        return self._sum("test")

    @property
    def written(self) -> float | None:
        """None until every written answer is marked."""
        return self._sum("written")

    @property
    def total(self) -> float | None:
        score, written = self.score, self.written
        return None if score is None or written is None else round(score + written, 4)

    @property
    def unmarked(self) -> int | None:
        marks = self.marks_of("written")
        return sum(mark.score is None for mark in marks) if self.is_graded else None

    @property
    def notes(self) -> list[str]:
        """For the student and the instructor alike."""
        if not self.is_graded:
            return [self.problem] if self.problem else []
        is_adjusted = any(mark.by_hand for mark in self.marks_of("test"))
        return [
            *["was left as a draft, and not submitted"] * ("draft" in self.flags),
            *(*self.in_doubt.values(), *self.remarks, *self.repairs),
            *["an automatic score was changed by hand"] * is_adjusted,
        ]

    @property
    def markers_notes(self) -> list[str]:
        """Hand work that was set aside, where the present answer has none."""
        live = {cell for cell, mark in self.marks.items() if mark.by_hand or mark.comment}
        return [f"set aside: {earlier}" for earlier in self.set_aside if earlier.cell not in live]

    @property
    def standing(self) -> dict[str, Any]:
        """What a run compares with `reported`."""
        aside = {str(earlier.number): str(earlier) for earlier in self.set_aside}
        standing = {"status": self.status, "score": self.score, "total": self.total, "aside": aside}
        return standing | ({"held": sorted(self.held)} if self.held else {})

    def marks_of(self, role: str) -> list[Mark]:
        return [self.marks.get(grade_id(cell), Mark()) for cell in self.lesson.cells(role)]

    def _sum(self, role: str) -> float | None:
        scores = [mark.score for mark in self.marks_of(role)]
        if not self.is_graded or None in scores:
            return None
        return round(sum(filter(None, scores)), 4)
