"""What a student's code needs from the cells that an update drops."""

import ast
from dataclasses import dataclass
from typing import Any

from ..notebook.cell_code import as_python, bound_names, names_read


@dataclass(frozen=True, eq=False)
class Code:
    place: int
    """Of the cell in the new lesson that it is, or follows."""
    source: str
    cell: Any

    @property
    def statements(self) -> list[ast.stmt]:
        return as_python(self.source)[1]

    @property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in bound_names(statement)}

    @property
    def reads(self) -> set[str]:
        return {name for statement in self.statements for name in names_read(statement)}


def needed_by(own: list[Code], present: list[Code], dropped: list[Code]) -> dict[Code, list[str]]:
    """By dropped cell, the statements that define what `own` would lack, directly or not."""
    wanted = [(name, code.place) for code in own for name in code.reads]
    bound = [(code.place, code.binds) for code in present]
    taken: set[ast.stmt] = set()
    for name, place in wanted:
        if any(name in names for above, names in bound if above <= place):
            continue
        found = [(one, s) for one in dropped for s in one.statements if name in bound_names(s)]
        # A function may use what is defined below it.
        for code, statement in [pair for pair in found if pair[0].place <= place] or found:
            if statement not in taken:
                taken.add(statement)
                wanted += [(other, code.place) for other in names_read(statement)]
    return {
        code: texts
        for code in dropped
        if (texts := [_text(code, one) for one in code.statements if one in taken])
    }


def reads_from(code: Code, dropped: list[Code]) -> bool:
    reads = code.reads
    return any(reads & one.binds for one in dropped)


def _text(code: Code, statement: ast.stmt) -> str:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return "\n".join(as_python(code.source)[0].split("\n")[first - 1 : statement.end_lineno])
