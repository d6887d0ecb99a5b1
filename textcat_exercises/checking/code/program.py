"""An answer with its helpers, as syntax trees."""

import ast
import functools
import linecache
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..values import cut
from .copying import Copier, global_names, is_empty
from .instrumenting import Changes, Definition, Instrumenter
from .meter import STEPS_TO_COMPILE_A_NODE, STEPS_TO_COPY_AN_ENTRY, Meter

LONGEST_SOURCE = 20_000


class Place(NamedTuple):
    line: int
    source: str
    """The cell or file."""

    def quoted(self) -> str:
        """The line with its number; empty if the source is not known."""
        lines = self.source.split("\n")[self.line - 1 : self.line]
        text = "".join(lines).strip()
        return f"line {self.line}: {cut(text, 200)}" if text else ""

    def bounded(self) -> "Place":
        """In a long file, the lines far from this one are emptied, so that it keeps its number."""
        if len(self.source) <= LONGEST_SOURCE:
            return self
        lines = self.source.split("\n")[: self.line + 20]
        kept = (text[:200] * (self.line - n <= 40) for n, text in enumerate(lines, 1))
        source = "\n".join(kept)
        return Place(self.line, source if len(source) <= 2 * LONGEST_SOURCE else "")


@dataclass(eq=False)
class Unit:
    """A function or a method whose source is known."""

    function: FunctionType
    node: Definition
    source: str

    def place(self, node: Any) -> Place:
        return Place(node.lineno, self.source)

    @functools.cached_property
    def nodes(self) -> list[Any]:
        """Everything in the body, in the order of the source."""
        body = self.node.body if isinstance(self.node.body, list) else [self.node.body]
        return [node for top in body for node in descend(top)]

    @functools.cached_property
    def parents(self) -> dict[ast.AST, Any]:
        nodes = (self.node, *self.nodes)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}


class Program:
    """`stand_ins` take the place of the helpers of the same names."""

    def __init__(self, answer: Any, stand_ins: Mapping[str, Any] | None = None) -> None:
        self.answer, self.stand_ins = answer, dict(stand_ins or {})
        copier = Copier({}, self.stand_ins)
        try:
            copier.copy(answer)
        except Exception:
            # What can't be copied is judged by its results alone.
            copier.functions.clear()
        self.functions = copier.functions
        units = {id(function.__code__): _unit(function) for function in self.functions}
        self.units = [unit for unit in units.values() if unit]
        self.editable = self.units
        self.fields: dict[str, tuple[str, ...]] = {}
        """For each field of a named tuple that the code has handled, all that tuple's fields."""
        self.sorts: dict[int, str] = {}
        """From the id of a node to the sort of value that it had when the answer ran."""
        self._instrumenters: dict[tuple[Unit, bool], Instrumenter] = {}

    @functools.cached_property
    def globals(self) -> dict[str, Any]:
        """The notebook's names that the code reads, with their values."""
        return {
            name: function.__globals__[name]
            for function in self.functions
            for name in global_names(function.__code__)
            if name in function.__globals__
        }

    def nodes(self, *kinds: Any) -> Iterator[tuple[Unit, Any]]:
        for unit in self.units:
            yield from ((unit, node) for node in unit.nodes if isinstance(node, kinds))

    def helpers(self) -> dict[str, Any]:
        """The globals, and the variables of the functions in which the code was defined."""
        cells = (
            pair
            for function in self.functions
            for pair in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        )
        return self.globals | {name: c.cell_contents for name, c in cells if not is_empty(c)}

    def runnable(self) -> Any:
        """The answer itself, or a copy of it that calls the stand-ins."""
        return Copier({}, self.stand_ins).copy(self.answer) if self.stand_ins else self.answer

    def metered(self, meter: Meter, changes: Changes | None = None) -> Any:
        """A private copy, with these changes, that reports its every step to the meter."""
        return self.copy(meter, self.compiled(meter, changes or {}))

    def compiled(self, meter: Meter, changes: Changes) -> dict[int, CodeType]:
        codes = {}
        for unit in self.units:
            key = unit, meter.sees_everything
            if key not in self._instrumenters:
                self._instrumenters[key] = Instrumenter(
                    unit.node,
                    unit.function.__code__,
                    unit.parents,
                    meter.sees_everything,
                    self.sorts,
                )
            if not unit.parents.keys().isdisjoint(changes):
                meter.steps += STEPS_TO_COMPILE_A_NODE * len(unit.nodes)
            codes[id(unit.function.__code__)] = self._instrumenters[key].compiled(changes)
        return codes

    def copy(self, meter: Meter, codes: Mapping[int, CodeType], **given: Any) -> Any:
        copier = Copier(codes, self.stand_ins | meter.hooks | given)
        duplicate = copier.copy(self.answer)
        meter.steps += STEPS_TO_COPY_AN_ENTRY * copier.entries
        return duplicate


def descend(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from descend(child)


def source_of(code: CodeType, namespace: dict[str, Any]) -> str:
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, namespace)
    return "".join(line if line.endswith("\n") else line + "\n" for line in lines)


@functools.lru_cache(maxsize=32)
def parsed(source: str) -> ast.Module:
    """Cached, so that two answers that share a helper share its nodes too."""
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def _unit(function: FunctionType) -> Unit | None:
    code = function.__code__
    source = source_of(code, function.__globals__)
    found: list[Any] = [node for node in ast.walk(parsed(source)) if _defines(node, code)]
    # Of several lambdas on a line, it is the one that spans the most of the code's instructions.
    best = max(found, key=lambda node: _instructions_within(node, code), default=None)
    return Unit(function, best, source) if best else None


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return (code.co_name, code.co_firstlineno) == (node.name, first)
    return False


def _instructions_within(node: Any, code: CodeType) -> tuple[int, int]:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    places = [(line, column) for line, _, column, _ in code.co_positions() if line and column]
    return sum(start <= place <= end for place in places), node.col_offset
