"""Edits of a habit: whoever writes one of these once writes it every time."""

import ast
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .edit import About, Edit, Rank, Scope, altered, filled


def edits(scope: Scope) -> Iterator[Edit]:
    habits = {
        About.PARENTHESES: _bracketed,
        About.TYPE: _list_made_an_array,
        About.FUNCTION: _numpy_for_math,
    }
    for about, mended in habits.items():
        changes = {node: new for node in scope.unit.nodes if (new := mended(node, scope))}
        if changes:
            yield Edit(Rank.USUAL, about, changes, scope.unit, next(iter(changes)))


def _bracketed(node: Any, _: Scope) -> ast.expr | None:
    """For `a == 1 & b == 0`."""
    match node:
        case ast.Compare(
            left, [one, other], [ast.BinOp(op=ast.BitAnd() | ast.BitOr()) as both, last]
        ):
            first = ast.Compare(left, [one], [both.left])
            return ast.BinOp(first, both.op, ast.Compare(both.right, [other], [last]))
    return None


def _numpy_for_math(node: Any, scope: Scope) -> ast.expr | None:
    """For `sqrt(array)` after `from math import sqrt`."""
    name = getattr(node, "id", "")
    is_from_math = name in vars(math) and scope.program.globals.get(name) is vars(math)[name]
    return filled(f"np.{name}") if is_from_math and name in vars(np) else None


def _list_made_an_array(node: Any, scope: Scope) -> ast.expr | None:
    """For `texts[mask]`. Where the code crashed first, the index has no known sort."""
    match node:
        case ast.Subscript(ast.Name(name), index, ast.Load()) if not isinstance(index, ast.Slice):
            if scope.variables.get(name) == "list" and scope.sort(index) in ("vector", ""):
                return altered(node, value=filled("np.array(_0)", node.value))
    return None
