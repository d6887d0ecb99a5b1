"""Brightspace: `number-number - who - when`, and the export of grades."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from ...errors import TextcatError
from .download import File
from .owner import Owner, Owners
from .sheet import Line, Sheet, only
from .table import CsvTable, plain

ENTRY = re.compile(
    r"(?:^|/)(?P<id>\d+-\d+) ?- (?P<who>[^/]+?) ?- (?P<month>[A-Za-z]{3})[a-z]*\.? (?P<day>\d\d?), "
    r"(?P<year>\d{4}) (?P<hour>\d\d?)(?P<minute>\d\d)\s(?P<half>[AP])M"
)
MONTHS = "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"
COLUMN = re.compile(r"(?P<title>.*?) points grade <numeric maxpoints:(?P<maximum>[\d.,]+)[^<>]*>")
IDS, END = ("OrgDefinedId", "Username"), "End-of-Line Indicator"


def owners(files: list[File], lessons: list[str]) -> Owners | None:
    paths = [file.path for file in files if file.path.name != "index.html"]
    if 2 * sum(bool(re.search(r"(^|/)\d+-\d+ ?- ", str(path))) for path in paths) <= len(paths):
        return None
    found = {file.path: _owner(file.path) for file in files}
    if not any(found.values()):
        raise TextcatError(
            f"The date in {paths[0]} cannot be read, so resubmissions cannot be put in order. Set "
            "Brightspace's language to English (United States), and download again."
        )
    return found


def _owner(path: PurePosixPath) -> Owner | None:
    found = ENTRY.search(str(path))
    if not found or found["month"].lower() not in MONTHS:
        return None
    month, hour = MONTHS.index(found["month"].lower()), int(found["hour"]) % 12
    hour += 12 * (found["half"] == "P")
    time = f"{found['year']}-{month + 1:02}-{found['day']:0>2}T{hour:02}:{found['minute']}"
    upload = int(re.sub(r"\D", "", time))
    return Owner(found["id"], found["who"], upload=upload, system="Brightspace", time=time)


class BrightspaceExport(Sheet):
    system = "Brightspace"

    @staticmethod
    def fits(table: CsvTable) -> bool:
        return plain(END) in table.names

    def __init__(self, table: CsvTable, column: str | None) -> None:
        super().__init__(table)
        titles = {
            n: found for n, name in enumerate(table.names) if (found := COLUMN.fullmatch(name))
        }
        choices = {
            n: {*f.group(0, "title"), f"{f['title']} points grade"} for n, f in titles.items()
        }
        self.column = table.choose(choices, column)
        maximum = table.maximum(titles[self.column]["maximum"], "MaxPoints", self.column)
        self._ids = [name for name in IDS if plain(name) in table.names]
        if not self._ids:
            raise TextcatError(f"{table.path} needs the column {' or '.join(IDS)}. Export again.")
        self.lines = []
        for row in table.rows:
            ids = [text for name in IDS if (text := table.cell(row, name).removeprefix("#"))]
            name = ", ".join(
                filter(None, (table.cell(row, f"{n} Name") for n in ("Last", "First")))
            )
            aliases, present = {*ids, table.cell(row, "Email")} - {""}, row[self.column].strip()
            self.lines += [Line(ids[-1], name, aliases, row, maximum, present)] if ids else []
        self._by_words: dict[tuple[str, ...], list[Line]] = {}
        for line in self.lines:
            for form in self._forms(line):
                self._by_words.setdefault(_words(form), []).append(line)

    def _forms(self, line: Line) -> Iterator[str]:
        """Each way in which a site may write this student into a file's name."""
        last, first = (self.table.cell(line.row, f"{part} Name") for part in ("Last", "First"))
        for name in (f"{first} {last}", f"{last} {first}", ""):
            yield name
            for alias in line.aliases:
                yield from (f"{name} {alias}", f"{alias} {name}")

    def lines_of(self, owner: Owner) -> list[Line]:
        return only(self._by_words.get(_words(owner.name), [])) if _words(owner.name) else []

    def upload(self, grades: dict[Line, float]) -> str:
        # Imported grades are published at once, so only rows with a grade are there.
        rows = [
            [*(self.table.cell(line.row, name) for name in self._ids), f"{grade:.2f}", "#"]
            for line, grade in grades.items()
        ]
        return self.table.text_of([[*self._ids, self.table.header[self.column], END], *rows])


def _words(text: str) -> tuple[str, ...]:
    """In their order, without the signs that stand between a name's parts and an id."""
    return tuple(re.sub(r" - |[,()]", " ", unicodedata.normalize("NFC", text)).casefold().split())
