"""Compiling all the edits of one expression at once, with a switch to choose among them.

Compiling a function costs several times as much as running it on a tiny input.
"""

import ast
from collections import defaultdict
from types import CodeType, SimpleNamespace
from typing import Any

from ..code.instrumenting import Changes
from ..code.meter import Meter
from ..code.program import Program
from .edit import Edit, Rank

MOST_IN_A_BATCH = 30


class Batches:
    """`base` holds changes that are made beside each of the edits."""

    def __init__(
        self, program: Program, edits: list[Edit], meter: Meter, base: Changes | None = None
    ) -> None:
        self.program, self.meter, self.base = program, meter, dict(base or {})
        groups = defaultdict(list)
        for edit in filter(_can_share, edits):
            (node,) = edit.changes
            groups[node, max(edit.rank, Rank.USUAL)].append(edit)
        self._places = {
            id(edit): (batch, place)
            for group in groups.values()
            for start in range(0, len(group), MOST_IN_A_BATCH)
            for batch in [group[start : start + MOST_IN_A_BATCH]]
            for place, edit in enumerate(batch)
        }
        self._codes: dict[int, dict[int, CodeType] | None] = {}

    def edited(self, edit: Edit) -> Any:
        """A metered copy of the answer with this edit."""
        if id(edit) in self._places:
            batch, chosen = self._places[id(edit)]
            if codes := self._compiled(batch):
                switch = SimpleNamespace(**{f"n{n}": n == chosen for n in range(len(batch))})
                return self.program.copy(self.meter, codes, __switch__=switch)
        return self.program.metered(self.meter, {**self.base, **edit.changes})

    def _compiled(self, batch: list[Edit]) -> dict[int, CodeType] | None:
        if id(batch) not in self._codes:
            (node,) = batch[0].changes
            chain: Any = node
            for number, edit in enumerate(batch):
                test = ast.Attribute(ast.Name("__switch__", ast.Load()), f"n{number}", ast.Load())
                chain = ast.IfExp(test, edit.changes[node], chain)
            try:
                self._codes[id(batch)] = self.program.compiled(
                    self.meter, self.base | {node: chain}
                )
            except (SyntaxError, ValueError, TypeError):
                # One of them is no valid Python. The others are compiled one by one.
                self._codes[id(batch)] = None
        return self._codes[id(batch)]


def _can_share(edit: Edit) -> bool:
    node = next(iter(edit.changes))
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_value = isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Starred)
    return len(edit.changes) == 1 and is_value
