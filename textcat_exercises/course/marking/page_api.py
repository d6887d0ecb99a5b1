"""What the served page can ask for, and what it is told."""

import secrets
import time

from ...errors import TextcatError
from ..ledger.work import THE_FILE, Work
from ..reports.copied_work import sharing_an_id
from .incoming import add_to_log
from .opening import Marking
from .packets import encoded
from .questions import Json, questions_for_page, to_be_marked
from .views import AnswerView

# A page that has not been heard of for this long has left its answer to the other markers.
HOLD_SECONDS = 30


class PageApi:
    def __init__(self, marking: Marking) -> None:
        self.marking, self.ledger = marking, marking.ledger
        self._version, self._stamp = -1, ""
        self._questions: list[Json] = []
        self._works: dict[tuple[str, str], Work] = {}
        self._same_id: dict[Work, list[Work]] = {}
        self._open_in: dict[str, tuple[str, float]] = {}

    def sync(self, request: Json) -> Json:
        """Store what the page has added, and tell it all that it has not heard yet."""
        foreign = self._store(request) if request["entries"] or request["items"] else 0
        self._catch_up()
        is_current = request["stamp"] == self._stamp
        entries, last = self.ledger.log.entries(request["last"] if is_current else 0)
        self._open_in[request["page"]] = request["answer"], time.monotonic()
        reply = {
            "stamp": self._stamp,
            "last": last,
            "foreign": foreign,
            "entries": [entry._asdict() for entry in entries],
            "items": [item._asdict() for item in self.ledger.log.rubric().values()],
            "taken": [
                answer
                for page, (answer, when) in self._open_in.items()
                if page != request["page"] and time.monotonic() - when < HOLD_SECONDS
            ],
        }
        names = {"folder": self.marking.disguised("folder"), "marker": self.marking.marker}
        return reply if is_current else reply | names | {"questions": self._questions}

    def view(self, request: Json) -> Json:
        self._catch_up()
        answer = self.ledger.log.answer(request["answer"])
        work = answer and self._works.get((answer.lesson, answer.student))
        if not answer or not work or work.logged(answer.cell).id != answer.id:
            raise TextcatError("This answer has been replaced or withdrawn.")
        same_id = self._same_id.get(work, [])
        return AnswerView(self.ledger, work, same_id, request["hidesNames"]).of(answer.cell)

    def document(self, request: Json) -> Json:
        return {"content": encoded(self.ledger.document(request["name"]))}

    def _store(self, request: Json) -> int:
        added = add_to_log(self.ledger, request)
        answers = filter(None, (self.ledger.log.answer(entry.answer) for entry in added.entries))
        if any(answer.cell == THE_FILE for answer in answers):
            # A confirmed file decides which of a group's notebooks is to be marked.
            self._version = -1
        return added.foreign

    def _catch_up(self) -> None:
        """Read the class anew if another program, such as `textcat grade`, has written."""
        if (version := self.ledger.version) == self._version:
            return
        self.ledger.folder.settings = self.ledger.folder.settings_in(self.ledger.database)
        works = to_be_marked(self.marking.everyone())
        self._works = {(work.lesson.name, work.owner.id): work for work in works}
        self._same_id = sharing_an_id(works)
        self._questions = questions_for_page(self.marking, works)
        self._version, self._stamp = version, secrets.token_hex(8)
