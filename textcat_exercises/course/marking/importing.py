"""`textcat mark --import`: merging the marks that others send back."""

import json
from pathlib import Path
from typing import NamedTuple

from ...errors import TextcatError
from ..ledger.marks import Entry
from ..ledger.work import SetAside, Work
from ..lms.table import read_text
from ..reports.marks_table import note_as_imported
from .from_spreadsheet import EditedTable
from .incoming import Added, add_to_log
from .opening import Marking


class Imported(NamedTuple):
    lines: list[str]
    """One for each file."""
    answers: set[str]


def import_files(marking: Marking, paths: list[Path]) -> Imported:
    """All of them or, if one is refused, none."""
    imported = Imported([], set())
    with marking.ledger.transaction():
        for path in paths:
            try:
                new, entries, foreign = _import(marking, path)
            except TextcatError as error:
                reason = str(error) if str(path) in str(error) else f"{path}: {error}"
                raise TextcatError(f"Nothing was imported. {reason}") from error
            imported.answers.update(entry.answer for entry in entries)
            imported.lines.append(_described(path, new, entries, foreign))
    return imported


def _import(marking: Marking, path: Path) -> Added:
    if path.suffix.lower() in (".html", ".htm"):
        raise TextcatError("it is a packet. Its marker opens it, and presses “Save marks”.")
    if not (text := read_text(path).lstrip()).startswith("{"):
        entries = EditedTable(marking, path).entries()
        note_as_imported(marking.ledger, path.read_bytes())
        return Added(marking.ledger.log.add_entries(entries), entries, 0)
    try:
        taken = add_to_log(marking.ledger, json.loads(text))
    except (ValueError, RecursionError) as error:
        raise TextcatError("it is cut short or damaged. Have it sent again.") from error
    if taken.foreign and not taken.entries:
        raise TextcatError("its marks are for the answers of another grading folder.")
    return taken


def _described(path: Path, new: int, entries: list[Entry], foreign: int) -> str:
    line = f"{path}: hand work on {len({entry.answer for entry in entries})} answers"
    line += "." if new or not entries else ", all of which was in already."
    return f"{line} Left out, as for answers that are not here: {foreign}." if foreign else line


def disagreements(works: list[Work]) -> list[str]:
    return [
        f"{work}, {work.lesson.name}, {cell}: {mark.dispute}"
        for work in works
        for cell, mark in work.hand_work.items()
        if mark.dispute
    ]


def for_earlier_answers(marking: Marking, works: list[Work], answers: set[str]) -> list[str]:
    """Those of these answers whose marks do not count, since something else has been graded."""
    earlier = answers - {answer.id for work in works for answer in work.logged_answers}
    lines = []
    for lesson in marking.ledger.lessons():
        for work in marking.ledger.works(lesson).values():
            anew = {cell for cell, mark in work.hand_work.items() if mark.by_hand}
            marks = [one for one in work.set_aside if one.answer.cell not in anew]
            marks += [SetAside(work.logged(cell), mark) for cell, mark in work.hand_work.items()]
            lines += [
                f"{work}, {lesson.name}, {answer.cell}: {mark.told(answer.points)}"
                for answer, mark in marks
                if answer.id in earlier and mark.summary(answer.points)
            ]
    return lines
