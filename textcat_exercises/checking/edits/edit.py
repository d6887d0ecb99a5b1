"""What an edit is, and what its makers know of the code around it."""

import ast
import copy
import functools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..code.instrumenting import Changes
from ..code.program import Place, Program, Unit, descend

NUMBERS, ARRAYS = ("int", "float"), ("vector", "table")
# Only for indexing. Anything that iterates over one of these never ends.
INDEXERS = ("r_", "c_", "s_", "index_exp", "mgrid", "ogrid")


class Rank(IntEnum):
    """How often a slip is of this kind. The search tries the common ones first."""

    COMMON = 0
    USUAL = 1
    RARE = 2
    REMOTE = 3


class About(Enum):
    """What an edit changes."""

    OPERATOR = auto()
    COMPARISON = auto()
    CONDITION = auto()
    SIGN = auto()
    CONSTANT = auto()
    AXIS = auto()
    TOTAL = auto()
    INDEX = auto()
    OFF_BY_ONE = auto()
    VARIABLE = auto()
    SPELLING = auto()
    FUNCTION = auto()
    ARGUMENT = auto()
    ORDER = auto()
    DIRECTION = auto()
    PARENTHESES = auto()
    MISSING = auto()
    EXTRA = auto()
    TYPE = auto()
    EDGE = auto()
    COPY = auto()
    UPDATE = auto()
    DISCARDED = auto()
    LEVEL = auto()
    POSITION = auto()
    FLOW = auto()


Proposal = tuple[Rank, About, Changes]
Option = tuple[Rank, About, Any]
"""With what could stand in the place of one expression."""


class Edit(NamedTuple):
    rank: Rank
    about: About
    changes: Changes
    unit: Unit
    node: Any

    @property
    def place(self) -> Place:
        return self.unit.place(self.node)

    @property
    def lines(self) -> list[int]:
        """Its own, or all those on which a slip is repeated. What is moved has only its own."""
        is_moved = self.about in (About.LEVEL, About.POSITION, About.FLOW, About.UPDATE)
        nodes: Any = [self.node] if is_moved else [self.node, *self.changes]
        return sorted({node.lineno for node in nodes})


def sort_of(value: Any) -> str:
    kind = type(value)
    if issubclass(kind, np.ndarray):
        return ("float", "vector", "table")[min(value.ndim, 2)]
    if issubclass(kind, sparse.spmatrix | sparse.sparray):
        return "sparse"
    if issubclass(kind, bool | np.bool_):
        return "bool"
    if issubclass(kind, int | float | np.number):
        return "int" if issubclass(kind, int | np.integer) else "float"
    containers = (list, tuple, dict, set, str)
    return next((c.__name__ for c in containers if issubclass(kind, c)), "other")


class Scope:
    """One function, with the names and constants that an edit of it can draw on."""

    def __init__(self, program: Program, unit: Unit) -> None:
        self.program, self.unit, self.parents = program, unit, unit.parents
        self.fields, self.sorts = program.fields, program.sorts
        self.variables: dict[str, str] = {
            node.arg: "" for node in descend(unit.node) if isinstance(node, ast.arg)
        }
        """Each local name, with its sort where that is known."""
        self.first_line = dict.fromkeys(self.variables, 0)
        names = [node for node in unit.nodes if isinstance(node, ast.Name)]
        for node in names:
            if isinstance(node.ctx, ast.Store):
                self.variables.setdefault(node.id, "")
                self.first_line.setdefault(node.id, self.statement_of(node).lineno)
        for node in names:
            if node.id in self.variables and id(node) in self.sorts:
                self.variables[node.id] = self.sorts[id(node)]
        self.readings = Counter(node.id for node in names if isinstance(node.ctx, ast.Load))
        self.unused = [name for name in self.variables if name not in {*self.readings, "_", "self"}]
        assigned = {node.id for node in names if isinstance(self.parents[node], ast.Assign)}
        self.wasted = assigned.intersection(self.unused)
        """Computed and never read, which points to a slip more than an unused parameter does."""
        indices = (node.slice for node in unit.nodes if isinstance(node, ast.Subscript))
        self.indices = [
            altered(index)
            for index in {ast.dump(index): index for index in indices}.values()
            if any(isinstance(part, ast.Name) for part in ast.walk(index))
        ]
        constants = (node for node in unit.nodes if isinstance(node, ast.Constant))
        values = (node.value for node in constants if not self.is_docstring(node))
        self.constants = list(dict.fromkeys(values))

    def sort(self, node: ast.AST) -> str:
        """Empty where the node never had a value, as at a crash."""
        if getattr(node, "attr", getattr(node, "id", "")) in INDEXERS:
            return "indexer"
        return (
            sort_of(node.value) if isinstance(node, ast.Constant) else self.sorts.get(id(node), "")
        )

    def is_docstring(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Constant) and isinstance(self.parents[node], ast.Expr)

    def is_callee(self, node: ast.AST) -> bool:
        return getattr(self.parents[node], "func", None) is node

    def is_index(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        if isinstance(parent, ast.Tuple | ast.Slice | ast.UnaryOp):
            return self.is_index(parent)
        return isinstance(parent, ast.Subscript) and parent.slice is node

    def statement_of(self, node: Any) -> Any:
        while not isinstance(node, ast.stmt) and node in self.parents:
            node = self.parents[node]
        return node

    def operations_on(self, name: ast.Name) -> list[Any]:
        """Such as `x ** p` and `x > 0`, where they stand elsewhere."""
        others = (n for n in self.unit.nodes if getattr(n, "id", "") == name.id and n is not name)
        uses = (self.parents[other] for other in others)
        found = {ast.dump(use): use for use in uses if isinstance(use, ast.BinOp | ast.Compare)}
        return [copy.deepcopy(use) for use in found.values() if len(list(ast.walk(use))) <= 6]

    def visible_at(self, node: Any) -> list[str]:
        line = self.statement_of(node).lineno
        return [name for name, first in self.first_line.items() if first <= line]


def altered(node: Any, **fields: Any) -> Any:
    duplicate = ast.AST.__new__(type(node))
    vars(duplicate).update(vars(node), **fields)
    return duplicate


def filled(template: str, *parts: Any) -> Any:
    """The template's expression, with `_0`, `_1`, … replaced. `np` is NumPy under any import."""
    return _template(template)(parts)


def where(condition: ast.expr, one: ast.expr, other: ast.expr) -> ast.Call:
    return ast.Call(filled("np.where"), [condition, one, other], [])


@functools.lru_cache(maxsize=2000)
def _template(text: str) -> Callable[[Any], Any]:
    return _filler(ast.parse(re.sub(r"\bnp\.", "__np__.", text), mode="eval").body)


def _filler(node: Any) -> Callable[[Any], Any]:
    """A function of the parts that builds only those nodes anew which hold one."""
    if not _has_gap(node):
        return lambda _: node
    if isinstance(node, ast.Name):
        return operator.itemgetter(int(node.id[1]))
    if isinstance(node, list):
        items = list(map(_filler, node))
        return lambda parts: [item(parts) for item in items]
    fields = [(name, _filler(value)) for name, value in ast.iter_fields(node) if _has_gap(value)]
    return lambda parts: altered(node, **{name: field(parts) for name, field in fields})


def _has_gap(node: Any) -> bool:
    if isinstance(node, list):
        return any(map(_has_gap, node))
    parts = ast.walk(node) if isinstance(node, ast.AST) else ()
    return any(getattr(part, "id", "") in ("_0", "_1") for part in parts)


def swapped(items: list[Any]) -> Iterator[list[Any]]:
    for first in range(len(items)):
        for second in range(first + 1, min(len(items), first + 4)):
            order = list(items)
            order[first], order[second] = order[second], order[first]
            yield order


def repeated(edits: list[Edit]) -> Iterator[Edit]:
    """A slip that was copied and pasted: the same edit at every place, or at each of one line."""
    nodes = dict.fromkeys(edit.node for edit in edits if not isinstance(edit.node, ast.stmt))
    texts = {node: _outline(node) for node in nodes}
    counts = Counter(texts.values())
    alike = defaultdict(list)
    for edit in edits:
        if edit.rank > Rank.USUAL or counts[texts.get(edit.node, "")] < 2:
            continue
        (new,) = edit.changes.values()
        key = texts[edit.node], edit.about, _outline(new)
        alike[key, None].append(edit)
        alike[key, edit.node.lineno].append(edit)
    groups = {tuple(map(id, group)): group for group in alike.values() if len(group) > 1}
    for group in groups.values():
        changes = {old: new for edit in reversed(group) for old, new in edit.changes.items()}
        if len(changes) > 1:
            yield group[0]._replace(rank=Rank(group[0].rank + 1), changes=changes)


def _outline(node: Any) -> str:
    """The node's text. Of an operation, only the operator, so that `a > 0` is like `b > 0`."""
    if isinstance(node, ast.Compare):
        return type(node.ops[0]).__name__
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
        return "~"
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    return ast.dump(node)
