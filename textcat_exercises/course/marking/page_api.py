"""What the marking page can ask for, and what it is told."""

import contextlib
import time
from collections import Counter
from pathlib import Path
from typing import Any

from ...display.markdown import markdown_html
from ...errors import TextcatError
from ..ledger.ledger import Ledger
from ..notebook.lessons import MASTERS, Lesson
from ..notebook.questions import ModelAnswer, model_answers, questions_of
from .answers import answer_view, loose_prose
from .marks import Entry, Marks, Outdated, paragraphs_of
from .rubric import Item, Rubric
from .similar import likeness_of

# A page that has not been heard of for this long has left its answer to the other markers.
HOLD_SECONDS = 30
NO_MASTER = (
    f"No model answer was found. It is in the course's {MASTERS}/ folder, which comes with the "
    "project's source and not with the installed package. To see it, start again with "
    "`textcat mark DIR --course FOLDER`, naming the folder that holds it. Or write your own items."
)

Message = dict[str, Any]


class PageApi:
    """Nothing that it keeps is a mark: `textcat grade` and the formgrader write beside it."""

    def __init__(self, ledger: Ledger, course: Path | None = None) -> None:
        self.ledger, self.course = ledger, course
        self._lessons: dict[str, tuple[bytes, Lesson]] = {}
        self._models: dict[Lesson, dict[str, ModelAnswer]] = {}
        self._held: dict[str, tuple[tuple[str, str], str, float]] = {}

    def questions(self) -> list[Message]:
        found = []
        for lesson in map(self._lesson, self.ledger.lessons()):
            for question in questions_of(lesson):
                marks = Marks(self.ledger, lesson, question)
                unmarked = sum(map(marks.is_unmarked, marks.graded()))
                names = {"lesson": lesson.name, "question": question.id, "title": question.title}
                found.append(names | {"unmarked": unmarked})
        return found

    def open(self, request: Message) -> Message:
        """The answer that is named or, with `next`, the unmarked one that follows it."""
        marks = self._marks(request)
        model = self._model(marks)
        with self.ledger.transaction():
            Rubric(marks).start_from(model.items if model else [])
        entries, twins = self._ordered(marks)
        entry = next((one for one in entries if one.handle == request.get("student")), None)
        if request.get("next") or not entry:
            following = self._next_unmarked(marks, entries, entry, request.get("page", ""))
            entry = following or entry or next(iter(entries), None)
        reply = self._sheet(marks, entries, twins)
        reply["question"] = {
            "title": marks.question.title,
            "points": marks.question.points,
            "html": markdown_html(marks.question.text),
            "model": markdown_html(model.text if model else NO_MASTER),
        }
        if entry is None:
            return reply | {"answer": None, "mark": None}
        self._hold(marks, request | {"student": entry.handle})
        answer = self._answer(marks, entry) | {"twins": twins[entry.handle]}
        return reply | {"answer": answer, "mark": _mark(marks, entry)}

    def look(self, request: Message) -> Message:
        """The class as it stands. The page asks every few seconds, which keeps its hold."""
        marks = self._marks(request)
        self._hold(marks, request)
        return self._sheet(marks, *self._ordered(marks))

    def mark(self, request: Message) -> Message:
        with self.ledger.transaction():
            marks = self._marks(request)
            rubric, entry = Rubric(marks), marks.as_seen(request["student"], request["version"])
            match request["change"]:
                case ["toggle", int(number)]:
                    rubric.toggle(entry, number)
                case ["full"]:
                    rubric.give_full_marks(entry)
                case ["nothing"]:
                    rubric.give_nothing(entry)
                case ["score", str(text)]:
                    rubric.type_score(entry, text)
                case ["note", str(text)]:
                    rubric.write_note(entry, text)
                case _:
                    raise TextcatError("This is no change to a mark.")
            if request["change"][0] != "note":
                self._settle_doubt(marks, entry)
            return self._after_change(self._marks(request), request)

    def rubric(self, request: Message) -> Message:
        with self.ledger.transaction():
            marks = self._marks(request)
            match request["change"]:
                case ["add", str(text), str(points)]:
                    Rubric(marks).add(text, points)
                case ["edit", [number, old_text, old_points], str(text), str(points)]:
                    Rubric(marks).edit(Item(number, old_text, old_points), text, points)
                case ["remove", [number, old_text, old_points]]:
                    Rubric(marks).remove(Item(number, old_text, old_points))
                case _:
                    raise TextcatError("This is no change to a rubric.")
        # The page opens its answer anew, since the mark may have changed.
        return {}

    def _settle_doubt(self, marks: Marks, before: Entry) -> None:
        """A mark is a person's word on a blank answer that was in doubt."""
        if marks.question.id in before.work.unsure:
            (after,) = (entry for entry in marks.graded() if entry.handle == before.handle)
            self.ledger.confirm(after.work, marks.question.id, after.hand.score is not None)

    def _after_change(self, marks: Marks, request: Message) -> Message:
        entries, twins = self._ordered(marks)
        (entry,) = (one for one in entries if one.handle == request["student"])
        return self._sheet(marks, entries, twins) | {"mark": _mark(marks, entry)}

    def _lesson(self, name: str) -> Lesson:
        """The same object for as long as no grading run changes the lesson."""
        stored = self.ledger.folder.lesson_path(name).read_bytes()
        if name not in self._lessons or self._lessons[name][0] != stored:
            self._lessons[name] = stored, self.ledger.folder.lesson(name)
        return self._lessons[name][1]

    def _marks(self, request: Message) -> Marks:
        if request["lesson"] in self.ledger.lessons():
            lesson = self._lesson(request["lesson"])
            for question in (one for one in questions_of(lesson) if one.id == request["question"]):
                return Marks(self.ledger, lesson, question)
        raise Outdated("This question is no longer in the grading folder. Load the page again.")

    def _model(self, marks: Marks) -> ModelAnswer | None:
        if marks.lesson not in self._models:
            self._models[marks.lesson] = {}
            # A course that has moved is no reason not to mark.
            with contextlib.suppress(TextcatError):
                course = self.ledger.folder.course(self.course)
                self._models[marks.lesson] = model_answers(course, marks.lesson.name)
        return self._models[marks.lesson].get(marks.question.id)

    def _ordered(self, marks: Marks) -> tuple[list[Entry], dict[str, list[str]]]:
        """The answers, like ones together and blank ones last, and each one's twins."""
        entries = sorted(marks.graded(), key=marks.is_blank)
        texts = ("" if marks.is_blank(e) else e.work.texts[marks.question.id] for e in entries)
        order, twins = likeness_of(tuple(texts))
        handles = [entry.handle for entry in entries]
        named = {handles[own]: [handles[other] for other in sorted(twins[own])] for own in order}
        return [entries[place] for place in order], named

    def _hold(self, marks: Marks, request: Message) -> None:
        held = marks.where, request.get("student") or "", time.monotonic()
        self._held[request.get("page", "")] = held

    def _next_unmarked(
        self, marks: Marks, entries: list[Entry], after: Entry | None, page: str
    ) -> Entry | None:
        taken = {
            handle
            for other, (where, handle, when) in self._held.items()
            if other != page and where == marks.where and time.monotonic() - when < HOLD_SECONDS
        }
        start = entries.index(after) + 1 if after else 0
        unmarked = filter(marks.is_unmarked, entries[start:] + entries[:start])
        return next((entry for entry in unmarked if entry.handle not in taken), None)

    def _sheet(self, marks: Marks, entries: list[Entry], twins: dict[str, list[str]]) -> Message:
        uses = Counter(
            part for entry in entries for part in (*entry.items, *paragraphs_of(entry.hand.comment))
        )
        return {
            "rubric": [
                item._asdict() | {"uses": uses[item.text if item.points is None else item.number]}
                for item in Rubric(marks).items()
            ],
            "rows": [
                {
                    "student": entry.handle,
                    "name": entry.work.name or entry.work.owner.id,
                    "score": entry.hand.score,
                    "blank": marks.is_blank(entry),
                    "twins": len(twins[entry.handle]),
                }
                for entry in entries
            ],
        }

    def _answer(self, marks: Marks, entry: Entry) -> Message:
        work, cell = entry.work, marks.question.id
        set_aside = [
            {
                "mark": str(earlier).removeprefix(f"{cell}: "),
                "comment": earlier.comment or "",
                "html": markdown_html(earlier.text),
            }
            for earlier in self.ledger.set_aside(work)
            if earlier.cell == cell
        ]
        repairs = [note.partition(": ")[2] for note in work.repairs if note.startswith(f"{cell}: ")]
        return answer_view(marks, entry) | {
            "student": entry.handle,
            "name": str(work),
            "notes": repairs + [remark for remark in work.remarks if "practice" in remark],
            "setAside": set_aside,
            "prose": loose_prose(self.ledger, work),
            "documents": work.documents,
        }


def _mark(marks: Marks, entry: Entry) -> Message:
    reused, note = Rubric(marks).split_comment(entry)
    return {
        "version": entry.version,
        "score": entry.hand.score,
        "extra": entry.hand.extra_credit or 0,
        "blank": marks.is_blank(entry),
        "items": [*entry.items, *(item.number for item in reused)],
        "note": note,
    }
