"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import Any

FORMULA_SIGNS = "=", "+", "-", "@"


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    # Without the byte order mark, Excel reads UTF-8 as the system's code page.
    return "\ufeff" + text.getvalue()


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_risky = isinstance(value, str) and value.lstrip().startswith(FORMULA_SIGNS)
    return f"'{value}" if is_risky else value


def as_typed(text: str) -> str:
    """A cell's text without the guard that `csv_text` gave it."""
    return (
        text[1:] if text.startswith("'") and text[1:].lstrip().startswith(FORMULA_SIGNS) else text
    )
