"""`textcat mark --packets`: the marking page as one file for each marker."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import TextcatError
from ...files import write_atomically
from ..ledger.folder import key_for
from ..ledger.ledger import EVERY_LESSON
from ..ledger.work import Work
from ..notebook.lessons import grade_id, whole_name
from ..reports.copied_work import sharing_an_id
from .incoming import LONGEST_NAME
from .opening import Marking
from .page_html import page_html
from .questions import questions_for_page, to_be_marked
from .shares import EVERYONE, ToMark, split
from .views import AnswerView

PACKETS = "packets"


class PacketOptions(NamedTuple):
    markers: list[str]
    by: str = "question"
    shared: int = 0
    hides_names: bool = False
    lesson: str | None = None


def write_packets(marking: Marking, options: PacketOptions) -> dict[str, tuple[Path | None, int]]:
    """By marker: the file, if there is anything for them, and the number of answers in it."""
    _check_names(options.markers)
    works = to_be_marked(marking.everyone())
    tasks = _unmarked(marking, _of_lesson(works, options.lesson))
    if not tasks:
        raise TextcatError("Every written answer is marked, so there is nothing to hand out.")
    shares, written = _remembered_split(marking, tasks, options), {}
    # An earlier packet may have another share, or the names that are now to be hidden.
    for path in (marking.ledger.folder.root / PACKETS).glob("*.html"):
        if b'id="packet"' in path.read_bytes():
            path.unlink()
    for marker in options.markers:
        own = {task for task, whose in shares.items() if whose in (marker, EVERYONE)}
        path = marking.ledger.folder.root / PACKETS / f"{key_for(marker)}.html"
        if own:
            write_atomically(path, page_html(_packet(marking, works, own, marker, options)))
        written[marker] = path if own else None, len(own)
    return written


def _check_names(markers: list[str]) -> None:
    is_named = all(0 < len(name) <= LONGEST_NAME and name != EVERYONE for name in markers)
    if not is_named or len(set(map(str.casefold, markers))) < len(markers):
        raise TextcatError("--packets takes different names between commas, as in ann,bo,cy.")


def _of_lesson(works: list[Work], start: str | None) -> list[Work]:
    name = start and whole_name(start, dict.fromkeys(work.lesson.name for work in works))
    return [work for work in works if not name or work.lesson.name == name]


def _task(marking: Marking, work: Work, cell: str) -> ToMark:
    return ToMark(work.lesson.name, cell, marking.disguised(work.key))


def _unmarked(marking: Marking, works: list[Work]) -> list[ToMark]:
    """Question by question. A disagreement is the instructor's to settle."""
    return [
        task
        for lesson in dict.fromkeys(work.lesson for work in works)
        for cell in map(grade_id, lesson.cells("written"))
        for task in sorted(
            _task(marking, work, cell)
            for work in works
            if work.lesson is lesson and work.needs_marking(cell) and not work.mark(cell).dispute
        )
    ]


def _remembered_split(
    marking: Marking, tasks: list[ToMark], options: PacketOptions
) -> dict[ToMark, str]:
    """For the same team, an answer stays with its marker, even if it is handed in anew."""
    note, team = marking.ledger.note(EVERY_LESSON, PACKETS), [sorted(options.markers), options.by]
    known = note["shares"] if note.get("team") == team else []
    earlier = {ToMark(*task): marker for task, marker in known}
    shares = split(tasks, options.markers, options.by, options.shared, earlier)
    note = {"team": team, "shares": list((earlier | shares).items())}
    marking.ledger.write_note(EVERY_LESSON, PACKETS, note)
    return shares


def _packet(
    marking: Marking, works: list[Work], own: set[ToMark], marker: str, options: PacketOptions
) -> dict[str, Any]:
    def is_wanted(work: Work, cell: str) -> bool:
        return _task(marking, work, cell) in own

    ledger, same_id = marking.ledger, sharing_an_id(works)
    questions = questions_for_page(marking, works, is_wanted, options.hides_names)
    # Most pictures are the same for the whole class, so each piece is stored once.
    pieces: dict[str, int] = {}
    views, documents = {}, dict[str, str | None]()
    for work in works:
        if cells := [c for c in map(grade_id, work.lesson.cells("written")) if is_wanted(work, c)]:
            viewer = AnswerView(ledger, work, same_id.get(work, []), options.hides_names)
        for cell in cells:
            view = viewer.of(cell)
            files = view.pop("documents")
            documents |= {stored: encoded(ledger.document(stored)) for stored, _ in files}
            views[work.logged(cell).id] = {"documents": files} | {
                name: [pieces.setdefault(html, len(pieces)) for html in part]
                for name, part in view.items()
            }
    asked = {(question["lesson"], question["cell"]) for question in questions}
    return {
        "folder": marking.disguised("folder"),
        "marker": marker,
        "hidesNames": options.hides_names,
        "questions": questions,
        "entries": [entry._asdict() for entry in ledger.log.entries()[0] if entry.answer in views],
        "items": [item._asdict() for item in ledger.log.rubric().values() if item[1:3] in asked],
        "views": views,
        "pieces": list(pieces),
        "documents": documents,
    }


def encoded(content: bytes | None) -> str | None:
    return None if content is None else base64.b64encode(content).decode()
