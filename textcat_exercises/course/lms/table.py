"""A CSV file as rows and columns, however a spreadsheet has saved it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...errors import TextcatError

MOST_BYTES = 20_000_000
Row = list[str]


class CsvTable:
    def __init__(self, path: Path) -> None:
        self.path, text = path, read_text(path)
        self.line_end = "\r\n" if "\r\n" in text else "\n"
        first = next((line for line in text.splitlines() if re.search(r"\w", line)), "")
        self.delimiter = max(",;\t", key=first.count)
        # Moodle puts a student's whole online text into one cell.
        csv.field_size_limit(MOST_BYTES)
        try:
            lines = io.StringIO(text, newline="")
            rows = list(csv.reader(lines, delimiter=self.delimiter, strict=True))
        except csv.Error as error:
            raise TextcatError(f"{path} is not a well-formed CSV file ({error}).") from error
        filled = [row for row in rows if any(cell.strip() for cell in row)]
        if filled and filled[0][0].lower().startswith("sep="):
            del filled[0]
        header, *body = filled or [[]]
        self.header = [name.strip() for name in header]
        if body and sum(map(bool, self.header)) == 1:
            raise TextcatError(
                f"{path} begins with {''.join(self.header)[:60]!r}, not with a row of column "
                "names. Delete any title above them."
            )
        for row in body:
            if any(cell.strip() for cell in row[len(header) :]):
                raise TextcatError(f"{path}: the row of {row[0]!r} has more cells than the header.")
        self.rows = [(row + [""] * len(header))[: len(header)] for row in body]
        self.names = [plain(name) for name in header]

    def cell(self, row: Row, name: str) -> str:
        """The row's text in the column of this name; empty if there is no such column."""
        return row[self.names.index(plain(name))].strip() if plain(name) in self.names else ""

    def place(self, name: str) -> int:
        if plain(name) not in self.names:
            raise TextcatError(f"{self.path} needs the column {name}, under that English name.")
        return self.names.index(plain(name))

    def choose(self, choices: dict[int, set[str]], wanted: str | None) -> int:
        """The one column that goes by the `wanted` name, given the names of each candidate."""
        found = [n for n, names in choices.items() if not wanted or plain(wanted) in names]
        if len(found) != 1:
            listed = "".join(f"\n  {self.header[place]}" for place in found or choices)
            raise TextcatError(
                f"Name the column of {self.path} to fill with --column. The candidates are:"
                + (listed or " none. Create the assignment in the LMS, and export again.")
            )
        return found[0]

    def maximum(self, text: str, where: str, column: int) -> float:
        maximum = number(text.strip())
        if not maximum or maximum < 0:
            raise TextcatError(
                f"{self.path} needs a number above 0 as the {where} of {self.header[column]!r}, "
                f"not {text!r}."
            )
        return maximum

    def text_of(
        self, rows: Iterable[Sequence[str]], delimiter: str = ",", quote_all: bool = False
    ) -> str:
        text = io.StringIO()
        quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
        writer = csv.writer(
            text, delimiter=delimiter, lineterminator=self.line_end, quoting=quoting
        )
        writer.writerows(rows)
        return text.getvalue()


def plain(name: str) -> str:
    return " ".join(name.split()).casefold()


def number(text: str) -> float | None:
    """With a decimal point or comma. "1,000" could be one or a thousand, and is neither."""
    is_ambiguous = re.fullmatch(r"[1-9]\d{0,2},\d{3}", text)
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?", text) and not is_ambiguous
    return float(text.replace(",", ".")) if is_number else None


def read_text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise TextcatError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB.")
    content = path.read_bytes()
    try:
        # Blackboard exports UTF-16.
        return content.decode(json.detect_encoding(content))
    except UnicodeError as error:
        raise TextcatError(f"{path} is not text in UTF-8. Save it as 'CSV UTF-8'.") from error
