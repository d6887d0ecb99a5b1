"""Edits of which variable, function or attribute is meant."""

import ast
import builtins
import difflib
import sys
from collections.abc import Iterator
from typing import Any

from .edit import ARRAYS, NUMBERS, About, Proposal, Rank, Scope, altered, filled

# Each is mistaken for the others of its group.
CONFUSED = [
    group.split()
    for group in (
        "sum mean max min prod",
        "sum cumsum",
        "sum len count_nonzero any",
        "mean median average nanmean",
        "sum nansum",
        "max argmax maximum",
        "min argmin minimum",
        "argmax argmin",
        "maximum minimum",
        "sort argsort",
        "sort unique",
        "argpartition argsort",
        "log log2 log10 log1p",
        "exp expm1 log",
        "sqrt square abs",
        "round int ceil floor",
        "int float bool",
        "int8 int64",
        "uint8 int64",
        "int16 int64",
        "any all",
        "zeros ones empty",
        "zeros_like ones_like empty_like",
        "vstack hstack concatenate column_stack stack",
        "percentile quantile",
        "logical_and logical_or logical_xor",
        "dot multiply outer",
        "divide multiply",
        "add subtract",
        "repeat tile",
        "take take_along_axis",
        "append extend",
        "keys values items",
        "data indices indptr",
        "row col",
        "size ndim nnz",
        "getnnz sum",
        "tocsr tocsc",
        "csr_matrix csc_matrix",
        "todense toarray",
        "array asarray",
        "list set sorted tuple reversed",
        "predict decision_function",
        "fit_transform transform",
        "pop remove",
        "sort reverse",
        "index count",
        "lower upper",
        "strip lstrip rstrip",
        "startswith endswith",
        "isalpha isalnum",
        "union intersection difference",
        "inf nan",
    )
]
ALIKE = (NUMBERS, ARRAYS, ("table", "sparse"), ("list", "tuple", "vector"))


def proposals(node: Any, scope: Scope) -> Iterator[Proposal]:
    if isinstance(node, ast.Attribute):
        yield from _attributes(node, scope)
    elif isinstance(node, ast.Name) and node.id not in scope.variables:
        yield from _outer_names(node, scope)
    if isinstance(node, ast.Name) and not scope.is_callee(node):
        yield from _variables(node, scope)
        yield from _as_elsewhere(node, scope)
    if isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.BinOp | ast.Constant):
        yield from _a_variable_instead(node, scope)
    is_whole = isinstance(node, ast.BinOp) and isinstance(scope.parents[node], ast.Assign)
    if (is_whole or isinstance(node, ast.Call | ast.Subscript | ast.Name)) and scope.sort(
        node
    ) == "int":
        yield from _other_sizes(node, scope)
    if isinstance(node, ast.Call | ast.Subscript):
        yield from _other_totals(node, scope)


def _confused_with(name: str) -> list[str]:
    others = (other for group in CONFUSED if name in group for other in group if other != name)
    return list(dict.fromkeys(others))


def _attributes(node: ast.Attribute, scope: Scope) -> Iterator[Proposal]:
    owner = getattr(node.value, "id", "")
    others = _confused_with(node.attr)
    if owner == "self":
        attributes = (other for _, other in scope.program.nodes(ast.Attribute))
        others = [other.attr for other in attributes if getattr(other.value, "id", "") == "self"]
    elif type(module := scope.program.globals.get(owner)) is type(sys):
        members = [name for name in vars(module) if not name.startswith("_")]
        is_small = len(members) < 100
        if is_small or node.attr not in members:
            others += difflib.get_close_matches(node.attr, members, 3, 0.75)
        others = [name for name in others if name in members]
    others += scope.fields.get(node.attr, ())
    for name in dict.fromkeys(others):
        if name != node.attr:
            yield Rank.COMMON, About.FUNCTION, {node: altered(node, attr=name)}
    if owner == "self" and isinstance(node.ctx, ast.Load):
        yield Rank.RARE, About.VARIABLE, {node: ast.Name(node.attr, ast.Load())}
    if owner and owner != "self" and "self" in scope.variables and owner not in scope.variables:
        yield Rank.RARE, About.VARIABLE, {node.value: filled("self")}


def _outer_names(node: ast.Name, scope: Scope) -> Iterator[Proposal]:
    notebook = scope.program.globals
    if scope.is_callee(node) or node.id in vars(builtins):
        for name in _confused_with(node.id):
            text = name if name in vars(builtins) else f"np.{name}"
            yield Rank.COMMON, About.FUNCTION, {node: filled(text)}
        if node.id == "zip":
            yield Rank.USUAL, About.FUNCTION, {node: filled("__import__('itertools').product")}
        for name, value in notebook.items():
            if name != node.id and name != scope.unit.function.__name__ and callable(value):
                yield Rank.USUAL, About.FUNCTION, {node: filled(name)}
    if node.id not in notebook and node.id not in vars(builtins):
        known = [*notebook, *vars(builtins)]
        for text in (*difflib.get_close_matches(node.id, known), f"np.{node.id}", repr(node.id)):
            yield Rank.COMMON, About.VARIABLE, {node: filled(text)}
        if node.id in ("math", "itertools", "collections", "re", "heapq", "string"):
            yield Rank.COMMON, About.VARIABLE, {node: filled(f"__import__({node.id!r})")}


def _variables(node: ast.Name, scope: Scope) -> Iterator[Proposal]:
    sort, is_local = scope.sort(node), node.id in scope.variables
    if not is_local and sort == "other":
        return
    is_read = isinstance(node.ctx, ast.Load)
    if "self" in scope.variables and node.id != "self":
        member = ast.Attribute(filled("self"), node.id, node.ctx)
        yield Rank.USUAL, About.VARIABLE, {node: member}
    if not is_read:
        sort = scope.variables.get(node.id, "")
    for name in scope.visible_at(node):
        other = scope.variables[name]
        if name == node.id:
            continue
        if node.id in scope.wasted and difflib.get_close_matches(node.id, [name], cutoff=0.75):
            yield Rank.COMMON, About.SPELLING, {node: altered(node, id=name)}
            continue
        if name in scope.unused or not is_local:
            is_likely = name in scope.wasted or not scope.first_line.get(node.id)
            rank = Rank.COMMON if is_likely else Rank.USUAL
        elif sort == other or not sort or name.lower().strip("_") == node.id.lower().strip("_"):
            rank = Rank.USUAL
        elif not other or any(sort in group and other in group for group in ALIKE):
            rank = Rank.RARE
        else:
            rank = Rank.REMOTE
        is_update = isinstance(scope.parents[node], ast.AugAssign)
        rank = rank if is_read or is_update else max(rank, Rank.RARE)
        yield rank, About.VARIABLE, {node: altered(node, id=name)}


def _as_elsewhere(node: ast.Name, scope: Scope) -> Iterator[Proposal]:
    """The variable indexed or computed with as is done elsewhere in the function."""
    if isinstance(node.ctx, ast.Load) and scope.sort(node) in (*ARRAYS, "sparse", "list"):
        for index in scope.indices:
            yield Rank.RARE, About.INDEX, {node: ast.Subscript(node, index, ast.Load())}
        for use in scope.operations_on(node):
            yield Rank.RARE, About.MISSING, {node: use}


def _a_variable_instead(node: Any, scope: Scope) -> Iterator[Proposal]:
    sort = scope.sort(node)
    if sort in ("other", "") or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    if scope.is_docstring(node):
        return
    for name in scope.visible_at(node):
        if name in scope.unused:
            parent = scope.parents[node]
            is_its_place = isinstance(parent, ast.stmt) or getattr(parent, "arg", "") == name
            yield Rank.COMMON if is_its_place else Rank.USUAL, About.VARIABLE, {node: filled(name)}
        elif scope.variables[name] == sort:
            rank = Rank.RARE if isinstance(node, ast.Constant) else Rank.REMOTE
            yield rank, About.VARIABLE, {node: filled(name)}
    if sort == "int" and "self" in scope.variables:
        for _, other in scope.program.nodes(ast.Attribute):
            if getattr(other.value, "id", "") == "self":
                yield Rank.RARE, About.VARIABLE, {node: filled(f"self.{other.attr}")}


def _other_totals(node: Any, scope: Scope) -> Iterator[Proposal]:
    """Where something is counted, the count of another thing."""
    called = getattr(node, "func", None)
    is_total = getattr(called, "attr", getattr(called, "id", "")) in ("len", "sum", "count_nonzero")
    if not is_total and getattr(getattr(node, "value", None), "attr", "") != "shape":
        return
    for name in scope.visible_at(node):
        sort = scope.variables[name]
        totals = ["_0.sum()"] * (sort in (*ARRAYS, "sparse"))
        totals += ["len(_0)"] * (sort in (*ARRAYS, "list") and is_total)
        if sort in ("table", "sparse"):
            totals += [f"np.asarray(_0.sum(axis={axis})).ravel()" for axis in (0, 1)]
        for total in totals:
            yield Rank.RARE, About.TOTAL, {node: filled(total, filled(name))}


def _other_sizes(node: Any, scope: Scope) -> Iterator[Proposal]:
    """The length of another thing, or of another axis."""
    text = ast.unparse(node)
    is_size = text.startswith("len(") or ".shape[" in text
    is_divisor = isinstance(getattr(scope.parents[node], "op", None), ast.Div)
    if not is_size and not is_divisor and not isinstance(node, ast.Name | ast.BinOp):
        return
    for mask in (index for index in scope.indices if isinstance(index, ast.Compare)):
        yield Rank.RARE, About.TOTAL, {node: filled("np.count_nonzero(_0)", mask)}
    for name in scope.visible_at(node):
        sort = scope.variables[name]
        sizes = ["_0.shape[0]", "_0.shape[1]"] * (sort in ("table", "sparse"))
        sizes += ["len(_0)"] * (sort in ("vector", "list", "tuple"))
        for size in sizes:
            rank = Rank.USUAL if is_size and name in text else Rank.RARE if is_size else Rank.REMOTE
            yield rank, About.AXIS, {node: filled(size, filled(name))}
