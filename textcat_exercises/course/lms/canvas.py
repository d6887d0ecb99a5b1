"""Canvas: `name[_LATE]_user_attachment_file`, and the export of the whole gradebook."""

import re
import unicodedata
from pathlib import PurePosixPath

from ...errors import TextcatError
from .download import File
from .owner import Owner, Owners
from .sheet import Line, Sheet
from .table import CsvTable, Row, plain

ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)_(?:(?P<upload>\d+)_)?.+")
IDS = re.compile(r"(?=_([1-9]\d*)_(?:([1-9]\d*)_.|(?:text|link)\.html$))")
NUMBERED_GROUP = re.compile(r"(^|_)(group|team)$")
ASSIGNMENT = re.compile(r"(.*\S)\s*\((\d+)\)")
# In the order and the spelling that the importer wants.
OPTIONAL = "SIS User ID", "SIS Login ID", "Integration ID", "Root Account"
BARRIERS = {"ex": "is excused", "n/a": "was not assigned this"}


def owners(files: list[File], lessons: list[str]) -> Owners | None:
    found = {file.path: owner_of(file.path) for file in files}
    folders = {path.parent for path, owner in found.items() if owner}
    is_flat = len(folders) == 1 and not any(folder.name in lessons for folder in folders)
    others = [path for path in found if path.suffix == ".ipynb" and path.parent not in folders]
    return found if is_flat and len(others) < sum(map(bool, found.values())) else None


def owner_of(path: PurePosixPath) -> Owner | None:
    if hidden := ANONYMOUS.fullmatch(path.name):
        late, upload = bool(hidden["late"]), int(hidden["upload"] or 0)
        return Owner(hidden["id"], "", late, upload, path.name, "Canvas")
    # The first two numbers count. Any later ones are in the student's own name for the file.
    splits = list(IDS.finditer(path.name))
    if len(splits) > 1 and NUMBERED_GROUP.search(path.name[: splits[0].start()]):
        del splits[0]
    if not splits:
        return None
    name = path.name[: splits[0].start()]
    late, upload = name.endswith("_LATE"), int(splits[0][2] or 0)
    return Owner(splits[0][1], name.removesuffix("_LATE"), late, upload, path.name, "Canvas")


class CanvasExport(Sheet):
    system = "Canvas"

    @staticmethod
    def fits(table: CsvTable) -> bool:
        return "id" in table.names and bool({"student", "lastname"} & set(table.names))

    def __init__(self, table: CsvTable, column: str | None) -> None:
        super().__init__(table)
        titles = {place: ASSIGNMENT.fullmatch(name) for place, name in enumerate(table.names)}
        choices = {place: {*found.group(0, 1, 2)} for place, found in titles.items() if found}
        self.column = table.choose(choices, column)
        possible = (row[self.column] for row in table.rows if "points possible" in map(plain, row))
        self._possible = next(possible, "").strip()
        maximum = table.maximum(self._possible, "Points Possible", self.column)
        lines = (self._line(row, maximum) for row in table.rows if table.cell(row, "ID"))
        self.lines = [line for line in lines if plain(line.name) != "student, test"]

    def _line(self, row: Row, maximum: float) -> Line:
        cell, present = self.table.cell, row[self.column].strip()
        student = cell(row, "ID")
        name = ", ".join(filter(None, (cell(row, n) for n in ("Student", "LastName", "FirstName"))))
        if not student.isdecimal():
            problem = f"the ID of {name} is {student!r}, not a whole number"
            raise TextcatError(f"{self.table.path}: {problem}.")
        aliases = {cell(row, "SIS User ID"), cell(row, "SIS Login ID")} - {""}
        return Line(student, name, aliases, row, maximum, present, BARRIERS.get(plain(present), ""))

    def lines_of(self, owner: Owner) -> list[Line]:
        if owner.id.startswith("anon_"):
            raise TextcatError(
                "These submissions are anonymous, and Canvas's export has no anonymous ids to "
                "match them with. Grade without --gradebook, and enter the totals from grades.csv "
                "in SpeedGrader."
            )
        lines = super().lines_of(owner)
        # A group's name may end in a number, which then reads as somebody's id.
        rivals = {split[1] for split in IDS.finditer(owner.return_as)} - {owner.id}
        has_rival = any(line.id in rivals for line in self.lines)
        return [] if lines and has_rival and not _is_named(lines[0], owner) else lines

    def remark(self, owner: Owner, lines: list[Line]) -> str:
        if owner.system != self.system or _is_named(lines[0], owner):
            return ""
        return (
            f"looks like a group. Canvas's files name only {lines[0].name}, so enter the other "
            "members' grades yourself"
        )

    def upload(self, grades: dict[Line, float]) -> str:
        # The importer takes each cell for a change, so nobody else's row may be there.
        table = self.table
        kept = [*(name for name in OPTIONAL if plain(name) in table.names), "Section"]
        rows = [
            ["Student", "ID", *kept, table.header[self.column]],
            ["    Points Possible", "", *[""] * len(kept), self._possible],
        ]
        for line, grade in grades.items():
            known = (table.cell(line.row, name) for name in kept)
            rows.append([line.name, line.id, *known, self._localized(grade, [self._possible])])
        return table.text_of(rows, ";" if table.delimiter == ";" else ",")


def _is_named(line: Line, owner: Owner) -> bool:
    """A file is named after the person, surname first, without spaces and punctuation."""
    given, _, surname = line.name.rpartition(" ")
    return _squashed(owner.name) in (_squashed(line.name), _squashed(surname + given))


def _squashed(name: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFC", name).casefold())
