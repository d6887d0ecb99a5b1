"""Entries and rubric items as a page sends or saves them, checked and added to the log."""

from typing import Any, NamedTuple

from ...errors import TextcatError
from ..ledger.ledger import Ledger
from ..ledger.marks import Entry, Item

LONGEST_COMMENT, LONGEST_ITEM, LONGEST_NAME = 20_000, 1_000, 200
LARGEST = 1e11


class Added(NamedTuple):
    new: int
    entries: list[Entry]
    """All that are for answers of this folder, new or not."""
    foreign: int


def add_to_log(ledger: Ledger, sent: Any) -> Added:
    """All of it or, if any is damaged, nothing."""
    match sent:
        case {"entries": list(entries), "items": list(items)}:
            items, entries = list(map(_item, items)), list(map(_entry, entries))
        case _:
            raise TextcatError("it holds no marks.")
    with ledger.transaction():
        answers = {entry.id: ledger.log.answer(entry.answer) for entry in entries}
        ours = [entry for entry in entries if answers[entry.id]]
        if ours or not entries:
            ledger.log.add_items(items)
        rubric = ledger.log.rubric() if ours else {}
        if any(id not in rubric for entry in ours for id in entry.items):
            raise TextcatError("a mark in it has a rubric item that is missing.")
        return Added(ledger.log.add_entries(ours), ours, len(entries) - len(ours))


def _entry(fields: Any) -> Entry:
    entry = Entry(*_values(Entry, fields))
    lists = entry.replaces, entry.items
    _require(
        all(isinstance(ids, list) and all(map(_is_text, ids)) for ids in lists)
        and all(map(_is_text, (entry.id, entry.answer, entry.marker, entry.evidence)))
        and _is_text(entry.comment, LONGEST_COMMENT)
        and all(map(_is_number, (entry.time, entry.extra)))
        and (entry.adjustment is None or _is_number(entry.adjustment))
    )
    return entry._replace(replaces=tuple(entry.replaces), items=tuple(entry.items))


def _item(fields: Any) -> Item:
    item = Item(*_values(Item, fields))
    _require(
        all(map(_is_text, (item.id, item.lesson, item.cell, item.marker)))
        and _is_text(item.text, LONGEST_ITEM)
        and all(map(_is_number, (item.maximum, item.time, item.place)))
        and (item.points is None or _is_number(item.points))
        and isinstance(item.is_removed, bool)
    )
    return item


def _values(kind: type[Entry | Item], fields: Any) -> list[Any]:
    _require(isinstance(fields, dict) and fields.keys() == set(kind._fields))
    # A browser can cut a character in half, and UTF-8 has no form for the half.
    values = (fields[name] for name in kind._fields)
    return [v.encode(errors="replace").decode() if isinstance(v, str) else v for v in values]


def _is_text(value: Any, longest: int = LONGEST_NAME) -> bool:
    return isinstance(value, str) and len(value) <= longest


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise TextcatError("it is damaged. Save it from the marking page again.")
