"""Carrying a student's work into another version of its lesson."""

import copy
import re
import textwrap
from collections import defaultdict
from typing import Any, NamedTuple

from nbformat import NotebookNode, from_dict

from ..notebook.lessons import Lesson, grade_id, is_as_released, role
from ..notebook.reading import Cell, part_of
from ..notebook.repair import match_cells
from ..notebook.stamp import Stamp, first_release, source_digest
from .definitions import Code, needed_by, reads_from

EARLIER = "Your version of the cell above, from before the lesson was updated."
SWITCHED_OFF = f"# {EARLIER} It may no longer\n# fit. To run it, select it all and press Ctrl+/."
CARRIED = "# From the earlier version of the lesson, since your code uses it."
# JupyterLab's Run All goes on after a cell with this tag has failed.
MAY_FAIL = "raises-exception"
BLANK = r"\s*($|# YOUR CODE HERE|raise NotImplementedError)"
NEW_STUB = "The update changed this exercise. Your answer above is kept. The exercise now reads:"


class Updated(NamedTuple):
    notebook: NotebookNode
    notes: list[str]
    """What the student should look at."""


def is_outdated(lesson: Lesson, cells: list[Cell], stamp: Stamp) -> bool:
    if stamp.released:
        return stamp.released != Stamp.found_in(lesson.template).released
    # Some editors drop the stamp. The lesson's prose then has to tell.
    sources = {cell.source.strip() for cell in cells}
    prose = (c for c in lesson.template.cells if c.cell_type == "markdown" and not role(c))
    return any(cell.source.strip() not in sources for cell in prose)


def update(lesson: Lesson, cells: list[Cell], stamp: Stamp) -> Updated:
    """The lesson, with the answers in place and each other cell after the one that it followed."""
    merge = _Merge(lesson, stamp.cells or first_release(), {cell.id for cell in cells})
    for cell, home in match_cells(lesson, cells):
        merge.take(cell, home)
    return merge.finish()


class _Merge:
    def __init__(self, lesson: Lesson, earlier: frozenset[str], ids: set[str]) -> None:
        """`earlier` has the digests of the version that the student got, and `ids` their cells'."""
        self.template, self.earlier, self.ids = lesson.template, earlier, ids
        self.cells = copy.deepcopy(self.template.cells)
        self.unmatched = {place for place, cell in enumerate(self.cells) if not role(cell)}
        self.added: defaultdict[int, list[Cell]] = defaultdict(list)
        self.seen: set[str] = set()
        self.place, self.notes, self.twice = -1, list[str](), 0
        self.own: list[Code] = []
        # Code that no longer runs. Each has an empty cell in `added`, for what is still needed.
        self.dropped: list[Code] = []

    def take(self, cell: Cell, home: Any) -> None:
        digest = source_digest(cell.source)
        # A second copy of a lesson's cell is one that the student made.
        is_lessons = (digest in self.earlier and digest not in self.seen) or is_as_released(cell)
        self.seen.add(digest)
        if home is not None:
            self.place = self.template.cells.index(home)
            if role(home) in ("answer", "written") and not self._is_blank(cell):
                self._take_answer(cell)
            else:
                self._drop(cell)
        elif (place := self._counterpart(cell)) is not None:
            self.place = place
            self.unmatched.remove(place)
            if self._is_blank(cell):
                self._drop(cell)
            else:
                self._take_edit(cell)
        elif is_lessons:
            self._drop(cell)
        elif cell.source.strip() or cell.attachments:
            self.added[self.place].append(cell)
            self._keep(cell)

    def _keep(self, cell: Cell) -> None:
        if cell.kind == "code":
            self.own.append(Code(self.place, cell.source, cell))

    def _drop(self, cell: Cell) -> None:
        is_new = self.place < 0 or cell.source != self.cells[self.place].source
        if cell.kind == "code" and is_new:
            self.added[self.place].append(room := Cell("code", ""))
            self.dropped.append(Code(self.place, cell.source, room))

    def _is_blank(self, cell: Cell) -> bool:
        is_same = cell.source.strip() == self.cells[self.place].source.strip()
        return is_same or source_digest(cell.source) in self.earlier or is_as_released(cell)

    def _is_unrevised(self) -> bool:
        return source_digest(self.cells[self.place].source) in self.earlier

    def _counterpart(self, cell: Cell) -> int | None:
        free = sorted(self.unmatched)
        by_id = [p for p in free if cell.id and cell.id == self.cells[p].get("id")]
        renamed = (p for p in free if self.cells[p].get("id") not in self.ids)
        by_text = [p for p in renamed if cell.source.strip() == self.cells[p].source.strip()]
        return next(iter(by_id + by_text), None)

    def _take_answer(self, cell: Cell) -> None:
        home = self.cells[self.place]
        # The docstring is the exercise's contract, and most answers still hold it.
        lines = {line.strip() for line in cell.source.splitlines()}
        is_held = all(
            line.strip() in lines for line in home.source.splitlines() if not re.match(BLANK, line)
        )
        if role(home) == "answer" and not is_held and not self._is_unrevised():
            stub = textwrap.indent(home.source, "    ")
            self.added[self.place].append(Cell("markdown", f"{NEW_STUB}\n\n{stub}"))
            self.notes.append(f"{grade_id(home)} has changed. Its new text is below your answer.")
        _fill(home, cell)
        self._keep(cell)

    def _take_edit(self, cell: Cell) -> None:
        if self._is_unrevised() and cell.kind == self.cells[self.place].cell_type:
            _fill(self.cells[self.place], cell)
            self._keep(cell)
            return
        self._drop(cell)
        # If it ran, it could fail, or undo what the cell above has defined for the later ones.
        if cell.kind == "code":
            cell.source = f"{SWITCHED_OFF}\n{textwrap.indent(cell.source, '# ')}"
        else:
            cell.source += f"\n\n*{EARLIER}*"
        self.added[self.place].append(cell)
        self.twice += 1

    def _carry_definitions(self) -> None:
        cells = enumerate(self.cells)
        present = [Code(n, cell.source, None) for n, cell in cells if cell.cell_type == "code"]
        needed = needed_by(self.own, present + self.own, self.dropped)
        for code, statements in needed.items():
            code.cell.source = "\n".join([CARRIED, *statements])
        for code in [*needed, *(one for one in self.own if reads_from(one, self.dropped))]:
            tags = part_of(code.cell.metadata, "tags", list)
            code.cell.metadata["tags"] = tags if MAY_FAIL in tags else [*tags, MAY_FAIL]
        if needed:
            self.notes.append('Your code keeps what it uses: search for "the earlier version".')

    def finish(self) -> Updated:
        self._carry_definitions()
        notebook = copy.deepcopy(self.template)
        notebook.cells, ids = [], {cell.get("id") for cell in self.cells}
        for place in range(-1, len(self.cells)):
            notebook.cells += self.cells[place : place + 1] if place >= 0 else []
            for cell in (cell for cell in self.added[place] if cell.source or cell.attachments):
                notebook.cells.append(node := _own_cell(cell))
                if notebook.nbformat_minor >= 5:
                    node.id = _free_id(cell.id, ids)
        if self.twice:
            self.notes.append(
                f"Cells that both you and the lesson changed: {self.twice}. Yours follows the new "
                'one; search for "Your version".'
            )
        return Updated(notebook, self.notes)


def _fill(node: NotebookNode, cell: Cell) -> None:
    node.source = cell.source
    if node.cell_type == "code":
        node.outputs = from_dict(cell.outputs)
    elif cell.attachments:
        node.attachments = from_dict(cell.attachments)


def _own_cell(cell: Cell) -> NotebookNode:
    """It may be a copy of a graded cell, or the answer to an exercise that was dropped."""
    locks = "nbgrader", "editable", "deletable"
    metadata = {key: value for key, value in cell.metadata.items() if key not in locks}
    kind = cell.kind if cell.kind in ("code", "raw") else "markdown"
    node = from_dict({"cell_type": kind, "metadata": metadata})
    if kind == "code":
        node.execution_count = None
    _fill(node, cell)
    return node


def _free_id(wanted: str, taken: set[str]) -> str:
    while wanted in taken or not re.fullmatch(r"[\w-]{1,64}", wanted, re.ASCII):
        wanted = source_digest(wanted)
    taken.add(wanted)
    return wanted
