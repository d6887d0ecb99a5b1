"""What a student's code needs from the cells that an update drops."""

import ast
from dataclasses import dataclass
from typing import Any

from ..notebook.cell_code import Definition, as_python, bound_names, names_read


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
    """By dropped cell, the statements that make what `own` would lack, directly or not."""
    wanted = [(name, code.place) for code in own for name in code.reads]
    bound = [(code.place, code.binds) for code in present]
    taken: set[ast.stmt] = set()

    def bound_at(place: int) -> set[str]:
        return {name for above, names in bound if above <= place for name in names}

    for name, place in wanted:
        making = [] if name in bound_at(place) else _making(name, place, dropped)
        # The new lesson's names come first, and half of a value would be worse than none.
        if any(_assigned(statement) & bound_at(code.place) for code, statement in making):
            continue
        for code, statement in (pair for pair in making if pair[1] not in taken):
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


def _making(name: str, place: int, dropped: list[Code]) -> list[tuple[Code, ast.stmt]]:
    """The statements that define it and, for a variable, those that fill it."""
    every = [(code, statement) for code in dropped for statement in code.statements]
    is_variable = any(name in _assigned(s) and not isinstance(s, Definition) for _, s in every)
    found = [
        (code, statement)
        for code, statement in every
        if name in bound_names(statement) or (is_variable and _fills(statement, name))
    ]
    # A function may use what is defined below it.
    return [pair for pair in found if pair[0].place <= place] or found


def _assigned(statement: ast.stmt) -> set[str]:
    return set() if isinstance(statement, ast.Import | ast.ImportFrom) else bound_names(statement)


def _fills(statement: ast.stmt, name: str) -> bool:
    """As `scores.append(1)` and `scores[k] = 1` do."""
    for node in [] if isinstance(statement, Definition) else ast.walk(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(id))))
                | ast.Subscript(ast.Name(id), ctx=ast.Store())
                | ast.Attribute(ast.Name(id), ctx=ast.Store())
            ) if id == name:
                return True
    return False


def _text(code: Code, statement: ast.stmt) -> str:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return "\n".join(as_python(code.source)[0].split("\n")[first - 1 : statement.end_lineno])
