"""Fitting feedback into a few lines. What doesn't fit is folded away."""

import itertools
import math
from typing import NamedTuple

from ..display.panels import bold, folded, paragraph, side_by_side

MOST_LINES = 25
COLUMNS, GAP = 92, 4
# Prose is set in a narrower font than listings are.
PROSE_COLUMNS = 100
FOLD = "More"

Block = tuple[str, str]
"""A label, and the text under it."""


class Section(NamedTuple):
    title: str
    blocks: list[Block]
    priority: int
    """Where room is short, the higher numbers are folded first."""

    def text(self) -> list[str]:
        lines = [line for row in _rows(self.blocks) for line in _as_text(row)]
        return [self.title, *lines] if self.title else lines

    def html(self) -> str:
        title = paragraph(bold(self.title)) if self.title else ""
        return title + "".join(map(side_by_side, _rows(self.blocks)))


class Arrangement(NamedTuple):
    shown: list[Section]
    hidden: list[Section]

    def text(self) -> list[str]:
        shown, hidden = ([line for one in some for line in one.text()] for some in self)
        return [*shown, f"{FOLD}:", *hidden] if hidden else shown

    def html(self) -> str:
        shown, hidden = ("".join(one.html() for one in some) for some in self)
        labels = ([one.title] if one.title else [*dict(one.blocks)] for one in self.hidden)
        names = ", ".join(label.partition(" (")[0].lower() for some in labels for label in some)
        return shown + (folded(bold(f"{FOLD}: {names}"), hidden) if hidden else "")


def laid_out(prose: list[str], sections: list[Section]) -> Arrangement:
    """`prose` holds the paragraphs above the sections."""
    sections = [
        one._replace(blocks=blocks)
        for one in sections
        if (blocks := [block for block in one.blocks if block[1]])
    ]
    # One line is kept for the fold's own label.
    room = MOST_LINES - 1 - sum(math.ceil(len(text) / PROSE_COLUMNS) for text in prose)
    shown = []
    for section in sorted(sections, key=lambda one: one.priority):
        height = sum(math.ceil((len(line) or 1) / COLUMNS) for line in section.text())
        if height <= room:
            shown.append(section)
            room -= height
    return Arrangement([s for s in sections if s in shown], [s for s in sections if s not in shown])


def _lines(block: Block) -> list[str]:
    label, text = block
    return [f"{label}:", *(f"  {line}" for line in text.split("\n"))]


def _width(block: Block) -> int:
    return max(map(len, _lines(block))) + GAP


def _rows(blocks: list[Block]) -> list[list[Block]]:
    rows: list[list[Block]] = []
    for block in blocks:
        if not rows or sum(map(_width, [*rows[-1], block])) > COLUMNS:
            rows.append([])
        rows[-1].append(block)
    return rows


def _as_text(row: list[Block]) -> list[str]:
    widths = list(map(_width, row))
    lines = itertools.zip_longest(*map(_lines, row), fillvalue="")
    return ["".join(map(str.ljust, pieces, widths)).rstrip() for pieces in lines]
