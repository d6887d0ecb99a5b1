"""Opening a grading folder for `textcat mark`."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import TextcatError
from ..ledger.folder import GradingFolder
from ..ledger.ledger import Ledger
from ..ledger.marks import FROM_MASTER, Item, short_digest
from ..ledger.opening import open_ledger
from ..ledger.work import Work
from ..notebook.lessons import MASTERS, Course, Lesson
from ..notebook.questions import ModelAnswer, WrittenQuestion, model_answers, questions_of
from ..policy.applying import everyone_under
from ..policy.policy_file import Policy


@dataclass
class Marking:
    ledger: Ledger
    course: Course | None
    marker: str
    _models: dict[Lesson, dict[str, ModelAnswer]] = field(default_factory=dict)

    def everyone(self) -> list[Work]:
        return everyone_under(self.ledger, Policy(self.ledger.folder))

    def disguised(self, name: str) -> str:
        """The same for the same name all term, and of no use outside this folder."""
        return short_digest(self.ledger.folder.settings["secret"], name)

    def models(self, lesson: Lesson) -> dict[str, ModelAnswer]:
        """By grade id. The first look at a lesson also starts its rubrics."""
        if lesson not in self._models:
            models = model_answers(self.course, lesson.name) if self.course else {}
            with self.ledger.transaction():
                for question in questions_of(lesson):
                    model = models.get(question.id)
                    self._start_rubric(lesson.name, question, model.items if model else [])
            self._models[lesson] = models
        return self._models[lesson]

    def _start_rubric(
        self, lesson: str, question: WrittenQuestion, masters: list[tuple[str, float]]
    ) -> None:
        """Take the master's items, once. Without any, carry on those of the earlier points."""
        log, where = self.ledger.log, (lesson, question.id, question.points)
        scored = [i for i in log.rubric().values() if i[1:3] == where[:2] and i.points is not None]
        present = [item for item in scored if item.maximum == question.points]
        if masters and not any(item.id.startswith(FROM_MASTER) for item in present):
            log.add_items(
                Item(FROM_MASTER + short_digest(where, n, text), *where, text, points, "", 0, n)
                for n, (text, points) in enumerate(masters)
            )
        elif not present:
            latest = (item for item in scored if item.maximum == scored[-1].maximum)
            log.add_items(
                item._replace(id=item.id[:7] + short_digest(where, item.id), maximum=where[2])
                for item in latest
            )


@contextlib.contextmanager
def open_marking(root: Path, marker: str, masters: Path | None = None) -> Iterator[Marking]:
    """`masters` is a course that has them, where the one that the folder remembers has none."""
    if not (root / "gradebook.db").exists():
        raise TextcatError(
            f"{root} is not a grading folder. Name the folder that `textcat grade` was given as "
            "--out."
        )
    if masters and not (Course(masters).root / MASTERS).is_dir():
        raise TextcatError(f"{masters} has no {MASTERS}/ folder, where the rubrics would be.")
    folder, course = GradingFolder(root), None
    # A course that has moved is no reason not to mark.
    with contextlib.suppress(TextcatError):
        course = folder.course(masters)
    policy = Policy(folder)
    if "course" not in folder.settings and not course:
        # Once converted, a folder of format 1 could no longer tell that it has its own course.
        folder.course(masters)
    with open_ledger(folder, course) as ledger:
        if not ledger.lessons():
            raise TextcatError(f"Nothing has been graded in {root} yet.")
        if course:
            policy.require_lessons_among([*course.lessons, *(one.name for one in ledger.lessons())])
        policy.keep(ledger)
        marking = Marking(ledger, course, marker)
        for lesson in ledger.lessons():
            marking.models(lesson)
        yield marking
