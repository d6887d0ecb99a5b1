"""Which lines of a function hand values to which."""

import ast
from collections import defaultdict

from .instrumenting import GROWING
from .program import Unit


class Flow:
    """It goes by names alone, so it errs on the side of too many links."""

    def __init__(self, unit: Unit) -> None:
        self._reads: dict[int, set[str]] = defaultdict(set)
        self._writes: dict[int, set[str]] = defaultdict(set)
        for node in unit.nodes:
            if isinstance(node, ast.Name):
                lines = self._writes if _is_written(node, unit) else self._reads
                lines[node.lineno].add(node.id)

    def _sources(self, line: int) -> list[int]:
        """The earlier lines that set what this one reads."""
        read = self._reads[line]
        return sorted(n for n, names in self._writes.items() if n < line and names & read)

    def _users(self, line: int) -> list[int]:
        """The later lines that read or update what this one sets."""
        written, lines = self._writes[line], {*self._reads, *self._writes}
        return sorted(n for n in lines if n > line and written & (self._reads[n] | self._writes[n]))

    def distances(self, line: int) -> dict[int, int]:
        """For each line that leads to this one or from it, the number of links between."""
        found = {line: 0}
        for linked in (self._sources, self._users):
            waiting = [line]
            for near in waiting:
                new = [other for other in linked(near) if other not in found]
                found |= dict.fromkeys(new, found[near] + 1)
                waiting += new
        return found


def listed(lines: list[int]) -> str:
    return f"{'lines' if lines[1:] else 'line'} {joined(list(map(str, lines)))}"


def joined(words: list[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _is_written(name: ast.Name, unit: Unit) -> bool:
    """Also as in `x[i] = …`, `x.data = …` and `x.append(…)`."""
    node: ast.expr = name
    while getattr(parent := unit.parents[node], "value", None) is node:
        if not isinstance(parent, ast.Subscript | ast.Attribute):
            break
        node = parent
    return getattr(node, "attr", "") in GROWING or isinstance(getattr(node, "ctx", 0), ast.Store)
