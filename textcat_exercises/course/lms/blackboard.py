"""Blackboard: `title_username_attempt_time_file` beside a receipt, and its export of grades."""

import contextlib
import re

from ..notebook.reading import Unreadable
from .download import File
from .owner import Owner, Owners, UnclearDownload
from .sheet import Line, Sheet
from .table import CsvTable, plain

# The word before the time is "attempt", in the site's language.
ATTEMPT = re.compile(r"(?P<who>.+?_.+?)_[^_\d]+_(?P<when>\d{4}(?:-\d\d){5})(?P<file>_.+|\.txt)")
RECEIPT = re.compile(r"[^:：\n]+[:：] *(?P<name>.*?) *[(（](?P<username>[^()（）\s]+)[)）]\s*")
COLUMN = re.compile(
    r"(?P<title>.*?)\s*\[[^\[\]:]*: *(?P<maximum>[\d.,]+)[^\[\]]*\]\s*\|(?P<id>\d+)"
)
WAITING = "needs grading", "needs marking", "in progress"


def owners(files: list[File], lessons: list[str]) -> Owners | None:
    attempts = {file: found for file in files if (found := ATTEMPT.fullmatch(file.path.name))}
    if 2 * len(attempts) <= len(files):
        return None
    # Titles and usernames both hold underscores, so only the receipt tells where one ends.
    people = {}
    for file, found in attempts.items():
        with contextlib.suppress(Unreadable):
            start = file.read(first=1000).decode("utf-8-sig", "replace") * is_receipt(file)
            person = RECEIPT.fullmatch(start.partition("\n")[0])
            if person and found["who"].endswith(f"_{person['username']}"):
                people[found["who"]] = Owner(
                    person["username"], person["name"], system="Blackboard"
                )
    if not people:
        if any(file.path.parent.parts for file in attempts):
            return None
        raise UnclearDownload(
            f"{next(iter(attempts)).path} is named as Blackboard does it, but the .txt receipts "
            "that say whose it is are missing or unreadable."
        )
    return dict.fromkeys(file.path for file in files) | {
        file.path: _at(found["when"], people[found["who"]])
        for file, found in attempts.items()
        if found["who"] in people
    }


def _at(when: str, person: Owner) -> Owner:
    time = "{}-{}-{}T{}:{}:{}".format(*when.split("-"))
    return person._replace(upload=int(when.replace("-", "")), time=time)


def is_receipt(file: File) -> bool:
    found = ATTEMPT.fullmatch(file.path.name)
    return found is not None and found["file"] == ".txt"


class BlackboardExport(Sheet):
    system = "Blackboard"

    @staticmethod
    def fits(table: CsvTable) -> bool:
        return any(re.search(r"\|\d+$", name) for name in table.names)

    def __init__(self, table: CsvTable, column: str | None) -> None:
        super().__init__(table)
        titles = {
            n: found for n, name in enumerate(table.names) if (found := COLUMN.fullmatch(name))
        }
        choices = {place: {*found.group(0, "title", "id")} for place, found in titles.items()}
        self.column = table.choose(choices, column)
        maximum = table.maximum(titles[self.column]["maximum"], "Total Pts", self.column)
        self._username = table.place("Username")
        self.lines = [
            Line(
                row[self._username].strip(),
                ", ".join(filter(None, (table.cell(row, f"{n} Name") for n in ("Last", "First")))),
                {table.cell(row, "Student ID")} - {""},
                row,
                maximum,
                row[self.column].strip() * (not plain(row[self.column]).startswith(WAITING)),
            )
            for row in table.rows
            if row[self._username].strip()
        ]

    def upload(self, grades: dict[Line, float]) -> str:
        rows = [[line.id, f"{grade:.2f}"] for line, grade in grades.items()]
        header = ["Username", self.table.header[self.column]]
        return self.table.text_of([header, *rows], quote_all=True)
