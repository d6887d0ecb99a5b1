"""One student's lesson: what was handed in, its results, and the marks by hand."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import Any, NamedTuple, Self

from ...checking import Result
from ..lms.owner import Owner
from ..notebook.lessons import Lesson, grade_id, points_of
from .log import LoggedAnswer
from .marks import DECIMALS, Mark, short_digest

# In place of a grade id, for a doubt about the file as a whole, and for one of the policy's.
THE_FILE, THE_POLICY = "", " policy"
INTERRUPTED = "the lesson has changed, and grading it again was interrupted"
NOT_STORED = "lesson", "hand_work", "set_aside", "ruling"


class Answer(NamedTuple):
    """What a mark by hand is given to. The mark counts only while both parts are the same."""

    digest: str
    points: float


class SetAside(NamedTuple):
    """Hand work that was given to another answer than the present one."""

    answer: LoggedAnswer
    mark: Mark

    def __str__(self) -> str:
        return f"{self.answer.cell}: {self.mark.summary(self.answer.points)}"


class Ruling(NamedTuple):
    """What the instructor's policy makes of a work."""

    adjustments: tuple[tuple[str, float | None], ...] = ()
    """Each one's words, and the points after it."""
    lateness: str | None = None
    problem: str = ""
    """Why the policy gives no grade."""
    group: tuple[str, ...] = ()
    """The ids of all its members."""
    group_doubt: str = ""
    group_versions: tuple[str, ...] = ()
    """A digest of each different notebook that its members handed in."""
    author: "Work | None" = None
    """The member's work that this one stands for, if it is another's."""


@dataclass(eq=False)
class Work:
    lesson: Lesson
    owner: Owner
    key: str
    """The student's name in paths."""
    listed_as: str = ""
    """The student's name in the LMS's export."""
    logins: list[str] = field(default_factory=list)
    """The other ids that the export has for them."""
    flags: list[str] = field(default_factory=list)
    """"late", "on time" and "draft", from the export."""
    listed_time: str = ""
    """When it was handed in, from the export."""
    file: str = ""
    doubts: list[str] = field(default_factory=list)
    """Why this may be the wrong file, or the wrong lesson."""
    problem: str = ""
    fingerprint: str = ""
    """Of everything that the results depend on; empty where there are none."""
    results: dict[str, Result] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    """The written questions that have no answer."""
    unsure: dict[str, str] = field(default_factory=dict)
    """By grade id, why its score may be too low."""
    loose: dict[str, str] = field(default_factory=dict)
    """The cells with prose that belongs to no question: their ids, and a digest of each."""
    documents: dict[str, str] = field(default_factory=dict)
    """The other documents that came with the notebook: the names of our copies, and their own."""
    other_files: dict[str, str] = field(default_factory=dict)
    """Likewise for code and data."""
    answers: dict[str, Answer] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    """By grade id, the start of the answer."""
    hand_work: dict[str, Mark] = field(default_factory=dict)
    """By grade id, what the log has on the present answer."""
    set_aside: list[SetAside] = field(default_factory=list)
    ruling: Ruling = Ruling()  # noqa: RUF009

    def dumps(self) -> str:
        stored = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in NOT_STORED}
        return json.dumps(stored, default=asdict)

    @classmethod
    def loads(cls, lesson: Lesson, text: str) -> Self:
        work = cls(lesson, **json.loads(text))
        stored: Any = work
        work.owner = Owner(*stored.owner)
        work.results = {cell: Result(**result) for cell, result in stored.results.items()}
        work.answers = {cell: Answer(*answer) for cell, answer in stored.answers.items()}
        points = {cell: answer.points for cell, answer in work.answers.items()}
        if work.fingerprint and any(points.get(grade_id(c)) != points_of(c) for c in lesson.graded):
            work.fingerprint, work.problem = "", INTERRUPTED
        return work

    @property
    def name(self) -> str:
        return self.listed_as or self.owner.name

    def __str__(self) -> str:
        return str(self.owner._replace(name=self.name))

    def logged(self, cell: str) -> LoggedAnswer:
        answer, text = self.answers.get(cell, Answer("", 0)), self.texts.get(cell, "")
        return LoggedAnswer(self.lesson.name, self.owner.id, cell, *answer, text)

    @property
    def logged_answers(self) -> list[LoggedAnswer]:
        cells = [THE_FILE, *map(grade_id, self.lesson.graded)]
        return list(map(self.logged, cells)) if self.answers else []

    def mark(self, cell: str) -> Mark:
        automatic = self.results[cell].points if cell in self.results else None
        automatic = 0 if cell in self.blank else automatic
        mark = self.hand_work.get(cell, Mark())
        return mark._replace(automatic=automatic if self.is_graded else None)

    @property
    def time(self) -> datetime | None:
        """When it was handed in, if that is known."""
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(self.owner.time or self.listed_time)
        return None

    @property
    def lateness(self) -> str:
        """ "late", "unknown", or empty for work that is on time or missing."""
        if self.status == "missing":
            return ""
        if self.ruling.lateness is not None:
            return self.ruling.lateness
        if self.owner.late or "late" in self.flags:
            return "late"
        is_known = "on time" in self.flags or (
            self.owner.system == "Canvas" and self.owner.late is False
        )
        return "" if is_known else "unknown"

    @property
    def personal_id(self) -> str:
        return next(filter(None, (result.personal_id for result in self.results.values())), "")

    @property
    def in_doubt(self) -> dict[str, str]:
        """By grade id, each reason that there is or was to ask a person."""
        if not self.is_graded:
            return {}
        about_file = "; ".join(filter(None, [*self.doubts, self.ruling.group_doubt]))
        return ({THE_FILE: about_file} if about_file else {}) | self.unsure

    @property
    def held(self) -> dict[str, str]:
        """By grade id, all that keeps the grade out of the upload until a person has decided."""
        if not self.is_graded:
            return {}
        held = {cell: why for cell, why in self.in_doubt.items() if not self.is_settled(cell)}
        held |= {c: f"{c}: {mark.dispute}" for c, mark in self.hand_work.items() if mark.dispute}
        return held | ({THE_POLICY: self.ruling.problem} if self.ruling.problem else {})

    def evidence(self, cell: str) -> str:
        """A digest of what a doubt rests on, beside the answer. A word holds while that does."""
        if cell == THE_FILE:
            return short_digest(
                self.doubts, self.ruling.group_versions, sorted(self.answers.items())
            )
        if cell in self.results:
            return short_digest(self.results[cell].points)
        if cell in self.blank:
            return short_digest(sorted([*self.loose.values(), *self.documents]))
        return ""

    def is_settled(self, cell: str) -> bool:
        mark = self.mark(cell)
        # A blank answer stays the same when its document changes, and so would its mark.
        is_overridden = mark.given is not None and (cell in self.results or not mark.evidence)
        return is_overridden or mark.evidence == self.evidence(cell)

    def needs_marking(self, cell: str) -> bool:
        return self.is_graded and (self.mark(cell).score is None or cell in self.held)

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
    def is_own(self) -> bool:
        """Graded, and not another member's: a group's notebook is marked and compared once."""
        return self.is_graded and not self.ruling.author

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
        return None if score is None or written is None else round(score + written, DECIMALS)

    @property
    def grade(self) -> float | None:
        """The total under the policy. None while it cannot be uploaded."""
        adjustments = self.ruling.adjustments
        return None if self.held else adjustments[-1][1] if adjustments else self.total

    @property
    def unmarked(self) -> int | None:
        questions = map(grade_id, self.lesson.cells("written"))
        return sum(map(self.needs_marking, questions)) if self.is_graded else None

    @property
    def notes(self) -> list[str]:
        """For the student and the instructor alike."""
        if not self.is_graded:
            return [self.problem] if self.problem else []
        notes = ["was left as a draft, and not submitted"] if "draft" in self.flags else []
        notes += [why for cell, why in self.in_doubt.items() if not self.is_settled(cell)]
        stopped = (one for cell, one in self.results.items() if cell not in self.held)
        notes += [f"{one.name} was stopped" for one in stopped if one.status == "stopped"]
        notes += [*self.remarks, *self.repairs]
        if any(mark.by_hand for mark in self.marks_of("test")):
            notes.append("an automatic score was changed by hand")
        return notes

    @property
    def markers_notes(self) -> list[str]:
        """Hand work that was set aside, where the present answer has none."""
        live = {cell for cell, mark in self.hand_work.items() if mark.by_hand or mark.comment}
        return [f"set aside: {one}" for one in self.set_aside if one.answer.cell not in live]

    @property
    def standing(self) -> dict[str, Any]:
        """What a run compares with what the instructor was last told."""
        return {
            "status": self.status,
            "score": self.score,
            "total": self.total,
            "grade": self.grade,
            "aside": {earlier.answer.id: str(earlier) for earlier in self.set_aside},
        }

    def marks_of(self, role: str) -> list[Mark]:
        return [self.mark(grade_id(cell)) for cell in self.lesson.cells(role)]

    def _sum(self, role: str) -> float | None:
        scores = [mark.score for mark in self.marks_of(role)]
        if not self.is_graded or None in scores:
            return None
        return round(sum(filter(None, scores)), DECIMALS)
