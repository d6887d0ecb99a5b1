"""Moodle: `Name_number_assignsubmission_file`, and one assignment's grading worksheet."""

import contextlib
import re
import unicodedata
from collections.abc import Collection
from datetime import datetime
from pathlib import PurePosixPath

from ...errors import TextcatError
from .download import File
from .owner import Owner, Owners
from .sheet import Line, Sheet, only
from .table import CsvTable, plain

FOLDER = re.compile(r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+", re.I)
IDENTIFIER = re.compile(r"(\D+?)(\d+)")
# The importer looks these up by their exact names.
NEEDED = {plain(name): name for name in ("Identifier", "Grade", "Last modified (grade)")}
STATUS_COLUMNS = "status", "statut", "estado"
FLAGS = {
    "late": r"\blate\b|zu spät|verspätet|en retard|\btarde\b|de retraso|\d+ \w+ después",
    "draft": r"\b(draft|entwurf|brouillon|borrador)\b",
}
ENGLISH_TIME = "%A, %d %B %Y, %I:%M %p"
# Under "Grade can be changed".
LOCKED = "no", "nein", "non", "nee", "não", "nie", "nej", "nei", "ei", "ne", "нет", "否", "いいえ"
# What a zip that is not in UTF-8 has in place of letters outside ASCII.
LOST = r"[\ufffd?]+"


def owners(files: list[File], lessons: list[str]) -> Owners | None:
    found = {file.path: _owner(file.path) for file in files}
    return found if any(found.values()) else None


def _owner(path: PurePosixPath) -> Owner | None:
    if not (found := FOLDER.search(str(path))):
        return None
    folder = "_".join(filter(None, (found["name"], found["id"], "assignsubmission_file_")))
    # The group of those who are in no group has no number.
    student = found["id"] or found["name"]
    return Owner(student, found["name"], return_as=f"{folder}/feedback.html", system="Moodle")


class MoodleExport(Sheet):
    system = "Moodle"

    @staticmethod
    def fits(table: CsvTable) -> bool:
        is_numbered = table.rows and all(IDENTIFIER.fullmatch(row[0].strip()) for row in table.rows)
        return len(table.names) > 2 and ("identifier" in table.names or bool(is_numbered))

    def __init__(self, table: CsvTable, column: str | None) -> None:
        super().__init__(table)
        self._is_english = "identifier" in table.names
        self._identifier = self._place("identifier", 0)
        choices = {place: {name} for place, name in enumerate(table.names)}
        english = {place: names for place, names in choices.items() if "grade" in names}
        self.column = table.choose(english or choices, column)
        # In another language, these are known only by where they stand.
        self._name, self._groups = self._place("full name", 1), self._place("group", -1)
        limit = self._place("maximum grade", self.column + 1)
        changeable = self._place(
            "grade can be changed", len(table.names) if self._is_english else limit + 1
        )
        self.lines = []
        for row in table.rows:
            if not (found := IDENTIFIER.fullmatch(row[self._identifier].strip())):
                raise TextcatError(
                    f"{table.path} has a row whose Identifier is {row[self._identifier][:60]!r}, "
                    "not one such as 'Participant 12'. Delete any row that is not a student's."
                )
            addresses = [
                cell.strip() for cell in row[: self.column] if re.fullmatch(r"\S+@\S+", cell)
            ]
            status = "".join(table.cell(row, name) for name in STATUS_COLUMNS)
            is_locked = plain("".join(row[changeable : changeable + 1])) in LOCKED
            line = Line(
                found[2],
                table.cell(row, "full name"),
                {*addresses[:1], *(address.partition("@")[0] for address in addresses[:1])},
                row,
                table.maximum("".join(row[limit : limit + 1]), "Maximum Grade", self.column),
                row[self.column].strip().removeprefix("-"),
                "is locked in the gradebook" if is_locked else "",
                _flags(status),
                _time(table.cell(row, "Last modified (submission)"), status),
            )
            self.lines.append(line)

    def _place(self, name: str, otherwise: int) -> int:
        return self.table.names.index(name) if name in self.table.names else otherwise

    def match(self, owners: Collection[Owner]) -> dict[str, list[Line]]:
        # A translated worksheet's column of groups is the one that holds the folders' names.
        if not self._is_english and not any(map(self._person, owners)):
            names = {_as_in_folder(owner.name) for owner in owners} - {""}
            counts = {
                place: len(names & {_as_in_folder(line.row[place]) for line in self.lines})
                for place in range(self._name + 1, self.column)
            }
            self._groups = max(filter(counts.get, counts), key=counts.__getitem__, default=-1)
        return super().match(owners)

    def lines_of(self, owner: Owner) -> list[Line]:
        name = _as_in_folder(owner.name)
        team = [line for line in self.lines if name and _as_in_folder(self._group(line)) == name]
        # Two groups' names may differ only in characters that folders lose.
        is_one_team = len({self._group(line) for line in team}) == 1
        return team if is_one_team else [] if team else self._person(owner)

    def _group(self, line: Line) -> str:
        return line.row[self._groups].strip() if self._groups >= 0 else ""

    def _person(self, owner: Owner) -> list[Line]:
        """A team's number can equal some participant's, so the name must agree too."""
        parts = re.split(LOST, _as_in_folder(owner.name))
        pattern = re.compile(r"[^\x00-\x3e\x40-\x7f]+".join(map(re.escape, parts)))

        def is_named(line: Line) -> bool:
            identifier = line.row[self._identifier].strip()
            # Under blind marking, a folder has the identifier, or just its word.
            names = line.row[self._name], identifier, identifier.removesuffix(line.id)
            is_sure = len(parts) == 1 or not self._group(line)
            return is_sure and any(pattern.fullmatch(_as_in_folder(name)) for name in names)

        return only([line for line in self.lines if line.id == owner.id and is_named(line)])

    def upload(self, grades: dict[Line, float]) -> str:
        # The importer skips an empty grade, and a row that has changed since the export.
        table = self.table
        rows = [[NEEDED.get(plain(name), name) for name in table.header]]
        samples = [cell for line in self.lines for cell in line.row[self.column : self.column + 2]]
        for line in self.lines:
            rows.append(line.row.copy())
            if line in grades:
                rows[-1][self.column] = self._localized(grades[line], samples)
        # It splits on commas, whatever a spreadsheet has made of the export.
        return table.text_of(rows)

    def advice(self, grades: dict[Line, float]) -> list[str]:
        advice = ["Upload the grades before the feedback zip, or Moodle skips them as stale."]
        if zeros := [str(line) for line, grade in grades.items() if not grade]:
            advice.append(f"Moodle may skip a grade of 0. Look afterwards at: {'; '.join(zeros)}.")
        return advice


def _flags(status: str) -> tuple[str, ...]:
    flags = [flag for flag, sign in FLAGS.items() if re.search(sign, status, re.I)]
    # In any language, lateness is a length of time.
    is_on_time = status and "late" not in flags and not re.search(r"\d", status)
    return (*flags, "on time") if is_on_time else tuple(flags)


def _time(text: str, status: str) -> str:
    """Under an extension that was granted in Moodle, its own word on lateness must decide."""
    with contextlib.suppress(ValueError):
        if "extension" not in status.casefold():
            return datetime.strptime(plain(text), ENGLISH_TIME).isoformat()
    return ""


def _as_in_folder(name: str) -> str:
    kept = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name[:300]))
    return plain(kept.replace("_", " "))
