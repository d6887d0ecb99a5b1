"""Which of a notebook's names rest on a statement that met an obstacle."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

from ..notebook.cell_code import bound_names
from .obstacles import Obstacle

# A statement that uses one of these functions or magics can set any name.
OPAQUE = {"exec", "globals"}
OPAQUE_MAGIC = re.compile(r"_magic\('(run|load|store|aimport)'")


class Dependencies:
    """It goes by names alone, so it errs on the side of too many."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self._sources: dict[str, set[str]] = {}
        self._changed_by: dict[str, set[str]] = {}
        """For each function of the notebook, the names that a call of it may change."""
        self._obstacles: dict[str, Obstacle] = {}
        self._of_unknown_names: Obstacle | None = None

    def record(self, statement: ast.stmt, read: set[str], obstacle: Obstacle | None) -> None:
        bound = bound_names(statement)
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self._changed_by[statement.name], changed = set(_changed_in(statement)), set[str]()
        else:
            changed = set(_changed_in(statement)).union(
                *(self._changed_by.get(n, ()) for n in read)
            )
            changed = {name for name in changed if self._is_data(name)}
        # IPython turns a magic into a call of `get_ipython`, with the magic's code as text.
        magic = ast.unparse(statement) if obstacle and "get_ipython" in read else ""
        changed |= {*re.findall(r"(\w+) *=(?!=)", magic.replace("\\n", " "))}
        if obstacle:
            changed |= self._containers_passed(statement)
        self.assign(bound - read, read, obstacle)
        self.amend(changed | (bound & read), read, obstacle)
        if obstacle and ("*" in bound or read & OPAQUE or OPAQUE_MAGIC.search(magic)):
            self._of_unknown_names = obstacle

    def assign(self, names: set[str], read: set[str], obstacle: Obstacle | None) -> None:
        for name in names:
            self._sources.pop(name, None)
            self._obstacles.pop(name, None)
        self.amend(names, read, obstacle)

    def amend(self, names: set[str], read: set[str], obstacle: Obstacle | None) -> None:
        for name in names:
            self._sources.setdefault(name, set()).update(read)
            if obstacle:
                self._obstacles[name] = obstacle

    def obstacle_behind(self, names: Iterable[str]) -> Obstacle | None:
        needed = sorted(names)
        for name in needed:
            if name in self._obstacles:
                return self._obstacles[name]
            needed += sorted(self._sources.get(name, set()).difference(needed))
        has_unknown = any(n not in self._values and n not in vars(builtins) for n in needed)
        return self._of_unknown_names if has_unknown else None

    def _containers_passed(self, statement: ast.stmt) -> set[str]:
        """Those that one of the notebook's functions may have been about to fill."""
        match statement:
            case ast.Expr(ast.Call(ast.Name(function), arguments)) if function in self._changed_by:
                names = (one.id for one in arguments if isinstance(one, ast.Name))
                return {name for name in names if type(self._values.get(name)) in (dict, list, set)}
        return set()

    def _is_data(self, name: str) -> bool:
        """`np.save(…)` does not change `np`."""
        return not issubclass(type(self._values.get(name)), ModuleType)


def _changed_in(statement: ast.stmt) -> Iterator[str]:
    """As in `x[i] = …`, `x.a = …`, `x.update(…)` and `global x`."""
    local = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        local |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for node in ast.walk(statement):
        if isinstance(node, ast.Global):
            yield from node.names
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        is_store = isinstance(getattr(node, "ctx", None), ast.Store)
        target: Any = node.value.func if is_call else node if is_store else None  # type: ignore[attr-defined]
        if isinstance(target, ast.Attribute | ast.Subscript):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name) and target.id not in local:
                yield target.id
