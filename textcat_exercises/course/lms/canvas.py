"""Canvas: `name[_LATE]_user_attachment_file`, and the export of the whole gradebook."""

import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath

from ...errors import TextcatError
from .download import File
from .owner import Owner, Owners, UnclearDownload
from .sheet import Line, Sheet
from .table import CsvTable, Row, plain

ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)_(?:(?P<upload>\d+)_)?.+")
QUIZ = re.compile(
    r"(?!.*_\d+_\d+_.*_question_)(?P<name>.*?[^\d_])(?P<id>[1-9]\d*)_question_\d+_(?P<upload>\d+)_.+"
)
IDS = re.compile(r"(?=_([1-9]\d*)_(?:([1-9]\d*)_.|(?:text|link)\.html$))")
NUMBERED_GROUP = re.compile(r"(^|_)(group|team)$")
# Canvas puts no date where its ids stand: 2026_10_15, 15_10_2026, 15_10_26 or 20261015_1430.
DATE = re.compile(
    r"_(20\d\d_1?\d_\d\d?|[1-3]?\d_[1-3]?\d_(20)?[2-9]\d|20\d\d[01]\d[0-3]\d_\d{3,6})(?!\d)"
)
# Canvas takes spaces and punctuation out of a name. A zip that is not in UTF-8 puts in "?".
NAME = re.compile(r"[^\s!-,./:->@\[-^`{-~]+")
ASSIGNMENT = re.compile(r"(.*\S)\s*\((\d+)\)")
# In the order and the spelling that the importer wants.
OPTIONAL = "SIS User ID", "SIS Login ID", "Integration ID", "Root Account"
BARRIERS = {"ex": "is excused", "n/a": "was not assigned this"}


def owners(files: list[File], lessons: list[str]) -> Owners | None:
    """A download is one folder, in which Canvas has named most files."""
    found = {file.path: _certain_owner(file.path) for file in files}
    folders = {path.parent for path, owner in found.items() if owner}
    if len(folders) != 1 or (folder := folders.pop()).name in lessons:
        return None
    notebooks = [path for path in found if path.suffix == ".ipynb"]
    named = [owner for owner in found.values() if owner]
    if len(named) <= sum(not found[path] for path in notebooks):
        return None
    if folder.parts and len({owner.id for owner in named}) == 1:
        if any(path.parent != folder for path in notebooks):
            return None
        raise UnclearDownload(
            f"{folder} may be one student's folder, or a download from Canvas with one student in "
            "it. If it is the download, grade that folder itself. If not, take the numbers out of "
            "the file's name."
        )
    # Once it is certainly Canvas's, an odd name must not lose anybody their grade.
    found = {path: owner_of(path) if path.parent == folder else None for path in found}
    uploads = Counter(
        (owner.id, owner.upload) for owner in found.values() if owner and owner.upload
    )
    if repeated := [pair for pair, count in uploads.items() if count > 1]:
        student, upload = repeated[0]
        raise UnclearDownload(
            f"Several files have _{student}_{upload}_ in their names. Canvas gives each file a "
            "number of its own, so these may be different students' files."
        )
    return found


def _certain_owner(path: PurePosixPath) -> Owner | None:
    if not (owner := owner_of(path)) or owner.id.startswith("anon_"):
        return owner
    rest = path.name.removeprefix(owner.name).removeprefix("_LATE")
    is_name = NAME.fullmatch(owner.name) and owner.name == owner.name.lower()
    return owner if is_name and not DATE.match(rest) else None


def owner_of(path: PurePosixPath) -> Owner | None:
    if hidden := ANONYMOUS.fullmatch(path.name):
        late, upload = bool(hidden["late"]), int(hidden["upload"] or 0)
        return Owner(hidden["id"], "", late, upload, path.name, "Canvas")
    if quiz := QUIZ.fullmatch(path.name):
        # A quiz's files say nothing of lateness, and Canvas takes no feedback for them.
        return Owner(quiz["id"], quiz["name"], upload=int(quiz["upload"]), system="Canvas")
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
        # In a quiz, digits that end a name run into the id.
        is_unsure = has_rival or not owner.return_as
        return [] if lines and is_unsure and not _is_named(lines[0], owner) else lines

    def remark(self, owner: Owner, lines: list[Line]) -> str:
        if owner.system != self.system or _is_named(lines[0], owner):
            return ""
        return (
            f"looks like a group. If so, its members other than {lines[0].name} get no grade "
            "until you list them in policy.toml"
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
