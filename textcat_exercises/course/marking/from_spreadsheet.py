"""The rows of `marks.csv` that were edited, as entries of the log."""

import time
from collections import Counter
from pathlib import Path

from ...errors import TextcatError
from ...spreadsheets import as_typed
from ..ledger.log import LoggedAnswer
from ..ledger.marks import DECIMALS, Entry, mark_of, merged, short_digest, unreplaced
from ..lms.table import CsvTable, Row
from ..notebook.lessons import grade_id
from ..reports.marks_table import COLUMNS, RowVersion, content_digest
from .incoming import LONGEST_COMMENT, LONGEST_NAME
from .opening import Marking
from .points import read_points

NEEDED = COLUMNS[:5]
FROM_ROW = "row"


class EditedTable:
    def __init__(self, marking: Marking, path: Path) -> None:
        self.marking, self.log, self.table = marking, marking.ledger.log, CsvTable(path)
        for name in NEEDED:
            self.table.place(name)
        self.rubric = self.log.rubric()
        self.answers: dict[str, LoggedAnswer] = {}
        self.logged: dict[LoggedAnswer, list[Entry]] = {}
        for lesson in marking.ledger.lessons():
            written = set(map(grade_id, lesson.cells("written")))
            self.answers |= {a.id: a for a in self.log.answers(lesson.name) if a.cell in written}
            self.logged |= self.log.by_answer(lesson.name)
        self.by_place: dict[tuple[str, ...], list[LoggedAnswer]] = {}
        for answer in self.answers.values():
            place = answer.student, answer.lesson, answer.cell
            self.by_place.setdefault(place, []).append(answer)

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for row in self.table.rows:
            try:
                entries += filter(None, [self._entry(row)])
            except TextcatError as error:
                place = ", ".join(self._place(row))
                raise TextcatError(f"in the row of {place}: {error}") from error
        counts = Counter(entry.answer for entry in {entry.id: entry for entry in entries}.values())
        if twice := [self.answers[answer] for answer, count in counts.items() if count > 1]:
            student, cell = twice[0].student, twice[0].cell
            raise TextcatError(f"it has two different rows for {student} and {cell}.")
        return entries

    def _text(self, row: Row, name: str) -> str:
        return as_typed(self.table.cell(row, name)).replace("\r\n", "\n").strip()

    def _place(self, row: Row) -> tuple[str, ...]:
        return tuple(self._text(row, name) for name in NEEDED[:3])

    def _entry(self, row: Row) -> Entry | None:
        typed, comment = self._text(row, "points"), self._text(row, "comment")
        points, version = read_points(typed) if typed else None, self._version(row)
        written = version.content if version else content_digest(None, "")
        corrected = self._corrected(row, version)
        if content_digest(points, comment) == written and not corrected:
            return None
        answer = self._answer(row, version)
        if points is not None and not 0 <= points <= answer.points:
            raise TextcatError(f"the points must be from 0 to {answer.points:g}, not {points:g}.")
        if len(comment) > LONGEST_COMMENT:
            raise TextcatError(f"a comment can have {LONGEST_COMMENT:,} characters.")
        present = self.logged.get(answer, [])
        if not version and self._says(present, answer, points, comment):
            return None
        seen = _seen_in(present, version)
        if points is None and (dispute := merged(seen, self.rubric, answer.points)[1]):
            raise TextcatError(f"{dispute}. To settle that, give points as well as a comment.")
        entry = self._following(seen, answer, row, points)
        return entry._replace(
            replaces=(*entry.replaces, *(id for id in corrected if id != entry.id)),
            evidence=version.evidence if version and points is not None else "",
        )

    def _corrected(self, row: Row, version: RowVersion | None) -> list[str]:
        """What the marker who is named in the row has sent in it before."""
        if not version or version.answer not in self.answers:
            return []
        entries = self.logged.get(self.answers[version.answer], [])
        seen, named = _seen_in(entries, version), self._text(row, "marker")
        # A name that the row came with is in everybody's copy.
        if named in (one.marker for one in unreplaced(seen)):
            return []
        later = entries[len(seen) :]
        return [one.id for one in later if one.id.startswith(FROM_ROW) and one.marker == named]

    def _following(
        self, seen: list[Entry], answer: LoggedAnswer, row: Row, points: float | None
    ) -> Entry:
        """Rubric items stay with the points, and reusable comments while the text is the same."""
        before, _ = merged(seen, self.rubric, answer.points)
        mark, comment = mark_of(seen, self.rubric, answer.points), self._text(row, "comment")
        is_same_text = comment.split() == mark.comment.split()
        items = [
            self.rubric[id]
            for id in before.items
            if (is_same_text if self.rubric[id].points is None else points == mark.given)
        ]
        earned, named = sum(item.points or 0 for item in items), self._text(row, "marker")
        is_named = named and named != "; ".join(mark.markers)
        return before._replace(
            id=FROM_ROW + short_digest(answer.id, before.replaces, points, comment.split(), named),
            answer=answer.id,
            marker=named[:LONGEST_NAME] if is_named else self.marking.marker,
            time=time.time(),
            items=tuple(item.id for item in items),
            adjustment=None if points is None else round(points - earned, DECIMALS),
            comment=before.comment if is_same_text else comment,
        )

    def _says(
        self, entries: list[Entry], answer: LoggedAnswer, points: float | None, comment: str
    ) -> bool:
        mark = mark_of(entries, self.rubric, answer.points)
        return content_digest(mark.given, mark.comment) == content_digest(points, comment)

    def _version(self, row: Row) -> RowVersion | None:
        match self._text(row, "version").split("."):
            case [""]:
                return None
            case ["v", answer, last_entry, content, evidence]:
                return RowVersion(answer, last_entry, content, evidence)
        raise TextcatError("its version was changed. Leave that column as it is.")

    def _answer(self, row: Row, version: RowVersion | None) -> LoggedAnswer:
        named = self.by_place.get(self._place(row), [])
        if not version:
            if len(named) > 1:
                raise TextcatError(
                    "there has been more than one answer, so keep the column version, which says "
                    "which is meant."
                )
            if not named:
                raise TextcatError("this grading folder has no such written answer.")
            return named[0]
        if not (answer := self.answers.get(version.answer)):
            raise TextcatError("its answer is not in this grading folder.")
        # A spreadsheet may have made 7 of the id 007, so one that is nobody's is no contradiction.
        if named and answer not in named:
            raise TextcatError("its version is another row's. Were only some columns sorted?")
        return answer


def _seen_in(entries: list[Entry], version: RowVersion | None) -> list[Entry]:
    """Those that were there when the row was written."""
    ids = [entry.id for entry in entries]
    if not version or version.last_entry not in ids:
        return []
    return entries[: ids.index(version.last_entry) + 1]
