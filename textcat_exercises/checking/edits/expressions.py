"""Edits within an expression: something replaced, reordered, dropped or added."""

import ast
from collections.abc import Iterator
from typing import Any

from . import calls
from .edit import (
    ARRAYS,
    NUMBERS,
    About,
    Option,
    Proposal,
    Rank,
    Scope,
    altered,
    filled,
    swapped,
    where,
)

COMMON, USUAL, RARE, REMOTE = Rank

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult, ast.BitOr),
    ast.Sub: (ast.Add, ast.Mult, ast.Div),
    ast.Mult: (ast.Div, ast.Add, ast.Pow, ast.MatMult, ast.Sub),
    ast.Div: (ast.Mult, ast.FloorDiv, ast.Sub),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv, ast.Div),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr, ast.Mult),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.Pow, ast.BitAnd, ast.BitOr),
}
TIGHTER: dict[type, type] = {ast.Add: ast.Mult, ast.Sub: ast.Mult, ast.Mult: ast.Pow}
ORDERINGS = (ast.Gt, ast.GtE, ast.Lt, ast.LtE, ast.Eq, ast.NotEq)
COMPARISONS: dict[type, tuple[type, ...]] = dict.fromkeys(ORDERINGS, ORDERINGS) | {
    ast.In: (ast.NotIn, ast.Eq),
    ast.NotIn: (ast.In, ast.NotEq),
    ast.Is: (ast.IsNot, ast.Eq),
    ast.IsNot: (ast.Is, ast.NotEq),
}
OPPOSITE_WORDS = {"left": "right", "right": "left", "F": "C", "csc": "csr"}
NUMERIC, MATRICES, LISTS = (*NUMBERS, *ARRAYS), ("table", "sparse"), ("list", "tuple")
# What may be missing around a value of these sorts.
WRAPPERS: list[tuple[Rank, About, tuple[str, ...], list[str]]] = [
    (USUAL, About.OFF_BY_ONE, ("int",), ["_0 + 1", "_0 - 1"]),
    (RARE, About.MISSING, ("float", *ARRAYS), ["_0 + 1", "_0 - 1"]),
    (USUAL, About.SIGN, ("float", *ARRAYS), ["-_0"]),
    (USUAL, About.AXIS, MATRICES, ["_0.T"]),
    (USUAL, About.AXIS, ("vector",), ["_0[:, None]"]),
    (USUAL, About.DIRECTION, ("vector", *LISTS), ["_0[::-1]"]),
    (USUAL, About.MISSING, ("sparse",), ["(_0 > 0).astype(int)"]),
    (USUAL, About.TYPE, ("sparse",), ["_0.toarray()", "_0.astype(float)"]),
    (RARE, About.TYPE, ARRAYS, ["_0.astype(float)", "_0.astype(int)", "_0.astype(bool)"]),
    (RARE, About.MISSING, NUMERIC, ["_0 ** 2", "np.sqrt(_0)", "abs(_0)", "1 - _0", "2 * _0"]),
    (RARE, About.MISSING, ("int", *ARRAYS), ["(_0 > 0) * 1"]),
    (REMOTE, About.MISSING, ("int", *ARRAYS), ["(2.0 * _0 - 1)"]),
    (RARE, About.MISSING, ("sparse",), ["_0.power(2)"]),
    (RARE, About.EDGE, NUMERIC, ["np.maximum(_0, 1)", "np.maximum(_0, 0)"]),
    (RARE, About.AXIS, ("table",), ["np.asarray(_0).ravel()", "np.asarray(_0)", "_0[:, :, None]"]),
    (RARE, About.DIRECTION, ("table",), ["_0[:, ::-1]"]),
    (RARE, About.COPY, (*ARRAYS, "sparse", "list", "dict", "set"), ["_0.copy()"]),
    (RARE, About.TYPE, ("float", "int", "bool"), ["int(_0)", "float(_0)"]),
    (RARE, About.MISSING, ("float",), ["round(_0)"]),
    (RARE, About.SIGN, ("int",), ["-_0"]),
    (RARE, About.CONDITION, ("bool",), ["not _0"]),
    (RARE, About.MISSING, ("vector", *LISTS), ["len(_0)", "sum(_0)", "_0[0]", "_0[1]", "_0[-1]"]),
    (RARE, About.MISSING, (*LISTS, "set"), ["sorted(_0)", "range(len(_0))", "np.array(_0)"]),
    (RARE, About.MISSING, ("str",), ["_0.lower()", "_0.strip()", "_0.split()"]),
    (RARE, About.MISSING, ("dict",), ["list(_0.values())", "_0.items()"]),
    (RARE, About.TYPE, ("tuple", "set", "other", "dict"), ["list(_0)"]),
    (REMOTE, About.TYPE, ("list", "other"), ["tuple(_0)", "set(_0)", "dict(_0)"]),
    (REMOTE, About.TYPE, (*NUMBERS, *LISTS, "str"), ["[_0]", "(_0,)"]),
    (REMOTE, About.MISSING, NUMERIC, ["np.log(_0)", "np.log2(_0)", "1 / _0", "_0 / 2"]),
    (REMOTE, About.MISSING, ARRAYS, ["_0.sum()", "_0.mean()", "_0.cumsum()", "_0.any()"]),
    (
        REMOTE,
        About.MISSING,
        ("vector",),
        ["_0 / _0.sum()", "np.unique(_0)", "np.sort(_0)", "_0[_0 > 0]"],
    ),
    (REMOTE, About.MISSING, ("table",), ["_0.sum(axis=0)", "_0.sum(axis=1)", "_0.mean(axis=0)"]),
    (REMOTE, About.EDGE, ("float", *ARRAYS), ["np.nan_to_num(_0, posinf=0, neginf=0)"]),
    (REMOTE, About.EDGE, ("float", *ARRAYS), ["np.where(_0 == 0, 1, _0)"]),
    (REMOTE, About.INDEX, ("vector", *LISTS), ["_0[1:]", "_0[:-1]"]),
]


def proposals(node: Any, scope: Scope) -> Iterator[Proposal]:
    if not isinstance(node, ast.expr) or scope.is_docstring(node):
        return
    options = list(BY_TYPE.get(type(node), lambda *_: ())(node, scope))
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not scope.is_callee(node):
        options += [*_wrapped(node, scope), *_unwrapped(node, scope)]
    for rank, about, new in options:
        yield rank, about, {node: new}


def _operation(node: ast.BinOp, scope: Scope) -> Iterator[Option]:
    left, op, right = node.left, node.op, node.right
    for other in OPERATORS.get(type(op), ()):
        yield COMMON, About.OPERATOR, altered(node, op=other())
    if isinstance(left, ast.BinOp) and (tighter := TIGHTER.get(type(op))):
        # Typed in the place of this operator, it would take only the nearest operand.
        yield USUAL, About.OPERATOR, altered(left, right=ast.BinOp(left.right, tighter(), right))
    if isinstance(op, ast.Mult) and "sparse" in (scope.sort(left), scope.sort(right)):
        yield COMMON, About.OPERATOR, filled("_0.multiply(_1)", left, right)
    if not isinstance(op, ast.Add | ast.Mult) or scope.sort(node) not in NUMERIC:
        yield COMMON, About.ORDER, altered(node, left=right, right=left)
    for kept in (left, right):
        yield COMMON, About.EXTRA, kept
    if isinstance(op, ast.Add) and {scope.sort(left), scope.sort(right)} == {"list", "vector"}:
        yield USUAL, About.OPERATOR, filled("np.append(_0, _1)", left, right)
    for regrouped in _regrouped(node):
        yield COMMON, About.PARENTHESES, regrouped
    if isinstance(op, ast.Div):
        guarded = "np.where(_1 != 0, _0 / np.where(_1 != 0, _1, 1), 0)[()]"
        yield RARE, About.EDGE, filled(guarded, left, right)


def _regrouped(node: ast.BinOp) -> Iterator[ast.expr]:
    """The same operands and operators in the same order, with one pair of parentheses moved."""
    left, op, right = node.left, node.op, node.right
    if isinstance(left, ast.BinOp):
        inner = ast.BinOp(left.right, op, right)
        yield ast.BinOp(left.left, left.op, inner)
        if isinstance(left.right, ast.BinOp | ast.Call):
            yield from (ast.BinOp(left.left, left.op, deeper) for deeper in _regrouped(inner))
        if isinstance(call := left.left, ast.Call) and call.args:
            # sqrt(a) * b * c: the bracket closes two factors early.
            whole = altered(node, left=altered(left, left=call.args[0]))
            yield altered(call, args=[whole, *call.args[1:]])
    if isinstance(right, ast.BinOp):
        inner = ast.BinOp(left, op, right.left)
        yield ast.BinOp(inner, right.op, right.right)
        if isinstance(right.left, ast.BinOp | ast.Call):
            yield from (ast.BinOp(deeper, right.op, right.right) for deeper in _regrouped(inner))
        if isinstance(left, ast.BinOp):
            # a + b / (c + d) and a * b - c * d / e: both sides belong together.
            middle = ast.BinOp(left.right, op, right.left)
            yield ast.BinOp(left.left, left.op, ast.BinOp(middle, right.op, right.right))
    if isinstance(left, ast.UnaryOp):
        yield altered(left, operand=altered(node, left=left.operand))
    for side, other in (("left", left), ("right", right)):
        if isinstance(other, ast.Call) and other.args:
            yield altered(other, args=[altered(node, **{side: other.args[0]}), *other.args[1:]])
        if isinstance(other, ast.Call) and isinstance(method := other.func, ast.Attribute):
            receiver = altered(node, **{side: method.value})
            yield altered(other, func=altered(method, value=receiver))


def _comparison(node: ast.Compare, scope: Scope) -> Iterator[Option]:
    for place, op in enumerate(node.ops):
        for other in COMPARISONS[type(op)]:
            if other is not type(op):
                ops = [*node.ops[:place], other(), *node.ops[place + 1 :]]
                is_near = {other, type(op)} in ({ast.Gt, ast.GtE}, {ast.Lt, ast.LtE})
                yield COMMON if is_near else USUAL, About.COMPARISON, altered(node, ops=ops)
    yield RARE, About.EXTRA, node.left
    for side in (node.left, *node.comparators):
        if scope.sort(side) in NUMERIC and not isinstance(side, ast.Constant):
            about = About.CONDITION if isinstance(node.ops[0], ast.Eq) else About.EDGE
            yield RARE, about, filled("_0 & (_1 > 0)", node, side)


def _logic(node: ast.BoolOp, _: Scope) -> Iterator[Option]:
    other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
    yield COMMON, About.CONDITION, altered(node, op=other)
    yield RARE, About.CONDITION, altered(node, values=node.values[::-1])
    yield (
        RARE,
        About.OPERATOR,
        filled("_0 | _1" if isinstance(node.op, ast.Or) else "_0 & _1", *node.values),
    )
    for dropped in node.values:
        rest = [value for value in node.values if value is not dropped]
        yield USUAL, About.CONDITION, altered(node, values=rest) if rest[1:] else rest[0]


def _unary(node: ast.UnaryOp, _: Scope) -> Iterator[Option]:
    yield COMMON, About.SIGN if isinstance(node.op, ast.USub) else About.CONDITION, node.operand
    if isinstance(node.op, ast.Invert):
        yield COMMON, About.OPERATOR, filled("_0 == 0", node.operand)
    if isinstance(inner := node.operand, ast.BinOp):
        yield COMMON, About.PARENTHESES, altered(inner, left=altered(node, operand=inner.left))


def _choice(node: ast.IfExp, _: Scope) -> Iterator[Option]:
    yield COMMON, About.CONDITION, altered(node, body=node.orelse, orelse=node.body)
    yield USUAL, About.EXTRA, node.body
    yield USUAL, About.EXTRA, node.orelse
    yield RARE, About.CONDITION, where(node.test, node.body, node.orelse)


def _constant(node: ast.Constant, scope: Scope) -> Iterator[Option]:
    value, parent = node.value, scope.parents[node]
    is_axis = getattr(parent, "arg", "") in ("axis", "keepdims") or (
        getattr(getattr(parent, "value", None), "attr", "") == "shape"
    )
    about = About.AXIS if is_axis else About.INDEX if scope.is_index(node) else About.CONSTANT
    likely: list[Any] = []
    others: list[Any] = []
    if isinstance(value, bool):
        likely = [not value]
    elif isinstance(value, str):
        likely = [other for other in scope.constants if isinstance(other, str)]
        likely += [OPPOSITE_WORDS.get(value, value), value.lower(), "", " "]
    elif value is None:
        others = [0, 1, False]
    elif isinstance(value, int | float) and about is not About.CONSTANT:
        likely, others = [value + 1, value - 1], [0, 1, 2, -1]
    elif isinstance(value, int | float):
        likely = [value + 1, value - 1, type(value)(0), type(value)(1)]
        others = [-value, 2 * value, value / 2, 0.5, 2, float("inf"), -float("inf"), float(value)]
        others += [other for other in scope.constants if type(other) in (int, float)]
        if value not in (0, 1, 2):
            others += [10 * value, 100 * value, value / 10, value / 100, 100 - value, 1 - value]
            others += [(100 + value) / 2, (1 + value) / 2]
    tried = {repr(value)}
    for rank, candidates in ((COMMON, likely), (USUAL, others)):
        for other in candidates:
            if repr(other) not in tried:
                tried.add(repr(other))
                yield rank, about, ast.Constant(other)


def _subscript(node: ast.Subscript, scope: Scope) -> Iterator[Option]:
    if scope.sort(node.value) == "indexer":
        return
    index, everything = node.slice, ast.Slice(None, None, None)
    if isinstance(node.ctx, ast.Load):
        yield USUAL, About.INDEX, node.value
    if scope.sort(node.value) in (*MATRICES, ""):
        parts = index.elts if isinstance(index, ast.Tuple) else [index]
        shifted = [[everything, *parts], *([[part] for part in parts] if parts[1:] else [])]
        for elts in shifted:
            yield USUAL, About.INDEX, altered(node, slice=ast.Tuple(elts, ast.Load()))
    if scope.sort(index) == "int" and scope.sort(node.value) in (*LISTS, "vector", "str"):
        for with_colon in (ast.Slice(index, None, None), ast.Slice(None, index, None)):
            yield RARE, About.INDEX, altered(node, slice=with_colon)
    if isinstance(inner := node.value, ast.Subscript):
        other_way = altered(node, value=altered(inner, slice=index), slice=inner.slice)
        yield COMMON, About.INDEX, other_way
    if isinstance(call := node.value, ast.Call) and isinstance(node.ctx, ast.Load):
        # Indexed after the call, where it should be before.
        for first in call.args[:1]:
            indexed = altered(node, value=first)
            yield USUAL, About.PARENTHESES, altered(call, args=[indexed, *call.args[1:]])
        if isinstance(method := call.func, ast.Attribute) and scope.sort(method.value) != "other":
            receiver = altered(node, value=method.value)
            yield USUAL, About.PARENTHESES, altered(call, func=altered(method, value=receiver))
    if isinstance(node.ctx, ast.Load) and scope.sort(node.value) in (*LISTS, "vector"):
        yield RARE, About.INDEX, index


def _slice(node: ast.Slice, scope: Scope) -> Iterator[Option]:
    lower, upper, step = node.lower, node.upper, node.step
    slices = [(upper, lower, step), (None, upper, step), (lower, None, step), (lower, upper, None)]
    slices += [(lower, upper, filled("-1")), (lower or filled("1"), upper, step)]
    slices += [(lower, upper or filled("-1"), step)]
    if upper and not lower:
        slices += [(filled("-_0", upper), None, step), (None, filled("-_0", upper), step)]
    if lower and not upper:
        slices += [(None, filled("-_0", lower), step), (filled("-_0", lower), None, step)]
    if lower and upper:
        slices.append((lower, filled("_0 + _1", lower, upper), step))
        slices += [(filled(by, lower), filled(by, upper), step) for by in ("_0 + 1", "_0 - 1")]
    for parts in dict.fromkeys(slices):
        if parts != (lower, upper, step):
            yield USUAL, About.INDEX, ast.Slice(*parts)
    for bound in filter(None, (lower, upper)):
        yield RARE, About.INDEX, bound
    for name in scope.visible_at(node):
        if scope.variables[name] in ("int", "vector" if lower or upper else ""):
            yield RARE, About.INDEX, filled(name)


def _sequence(node: ast.Tuple | ast.List, scope: Scope) -> Iterator[Option]:
    # Swapping two names where they are set mends any later mix-up of them.
    rank = COMMON if isinstance(node.ctx, ast.Load) else RARE
    about = About.INDEX if scope.is_index(node) else About.ORDER
    for order in swapped(node.elts):
        yield rank, about, altered(node, elts=order)
    for dropped in node.elts if isinstance(node.ctx, ast.Load) else ():
        yield RARE, About.EXTRA, altered(node, elts=[e for e in node.elts if e is not dropped])
        yield RARE, About.EXTRA, dropped
    if isinstance(node, ast.Tuple) and not scope.is_index(node):
        yield RARE, About.TYPE, ast.List(node.elts, node.ctx)


def _comprehension(node: Any, _: Scope) -> Iterator[Option]:
    for order in swapped(node.generators):
        yield USUAL, About.ORDER, altered(node, generators=order)
    if any(loop.ifs for loop in node.generators):
        loops = [altered(loop, ifs=[]) for loop in node.generators]
        yield USUAL, About.EXTRA, altered(node, generators=loops)
    if isinstance(node, ast.DictComp):
        yield COMMON, About.ORDER, altered(node, key=node.value, value=node.key)


def _attribute(node: ast.Attribute, scope: Scope) -> Iterator[Option]:
    if isinstance(node.ctx, ast.Load) and not scope.is_callee(node):
        if node.attr == "T":
            yield COMMON, About.AXIS, node.value
        elif node.attr in ("inf", "nan"):
            yield COMMON, About.CONSTANT, ast.Constant(0.0)
        elif scope.sort(node) == "other" and not isinstance(scope.parents[node], ast.Attribute):
            yield USUAL, About.MISSING, filled("_0()", node)


def _wrapped(node: Any, scope: Scope) -> Iterator[Option]:
    sort, parent = scope.sort(node), scope.parents[node]
    is_module = sort == "other" and isinstance(parent, ast.Attribute)
    if isinstance(node, ast.Constant) or is_module or getattr(parent, "attr", "") == "shape":
        return
    # A whole right-hand side is wrapped first: a fix there does for every later use.
    is_whole = isinstance(parent, ast.stmt)
    if is_whole and sort in NUMERIC and any(map(_is_square, ast.walk(node))):
        yield USUAL, About.MISSING, filled("np.sqrt(_0)", node)
    for rank, about, sorts, templates in WRAPPERS:
        if sort in sorts:
            rank = Rank(
                min(rank + (not is_whole and rank > USUAL and _is_deep(node, scope)), REMOTE)
            )
            yield from ((rank, about, filled(template, node)) for template in templates)
    if sort in (*NUMERIC, "sparse", *LISTS):
        yield from _with_a_variable(node, scope)


def _with_a_variable(node: Any, scope: Scope) -> Iterator[Option]:
    sort, parent = scope.sort(node), scope.parents[node]
    is_whole = isinstance(parent, ast.stmt)
    is_passed_on = is_whole or isinstance(parent, ast.Call | ast.Subscript)
    may_be_position = sort == "int" and is_passed_on and isinstance(node, ast.Name | ast.Call)
    for name in scope.visible_at(node):
        other = scope.variables[name]
        rank = RARE if name in scope.unused else REMOTE
        templates = []
        if may_be_position and other in ("vector", "list"):
            yield RARE, About.INDEX, filled("_1[_0]", node, filled(name))
        if is_whole and sort in NUMERIC and name in scope.unused and other in (*ARRAYS, ""):
            for index in scope.indices:
                factor = ast.Subscript(filled(name), index, ast.Load())
                yield RARE, About.MISSING, filled("_0 * _1", node, factor)
        if is_whole and sort == "int" and other in ("vector", "list"):
            yield RARE, About.EDGE, filled("min(_0, len(_1))", node, filled(name))
        if is_whole and sort in ("float", *ARRAYS) and other == "int":
            yield RARE, About.MISSING, filled("_0 * _1", node, filled(name))
        if _is_sum(node) and not _is_sum(parent) and other == sort:
            for template in ("_0 + _1", "_0 - _1"):
                yield USUAL, About.MISSING, filled(template, node, filled(name))
        if sort in NUMERIC and other in (*NUMERIC, "") and (is_whole or rank is RARE):
            templates += ["_0 * _1", "_0 / _1", "_0 + _1", "_0 - _1"]
            templates += ["_0 ** _1"] * (other in (*NUMBERS, ""))
        if sort in ("float", *ARRAYS) and other in (*ARRAYS, "list") and is_whole:
            templates += ["_0 / len(_1)"]
        if sort not in NUMBERS and other in ("int", "vector", "") and isinstance(node, ast.Name):
            templates += ["_0[_1]", *["_0[:, :_1]"] * (sort == "table" and other != "vector")]
        if sort in ("vector", *LISTS) and other in ("int", "") and is_whole:
            templates += ["_0[:_1]"]
        yield from ((rank, About.MISSING, filled(t, node, filled(name))) for t in templates)


def _unwrapped(node: Any, scope: Scope) -> Iterator[Option]:
    """Two steps dropped at once, as in `(x > 0).astype(int)` or `np.log(1 + x)`."""
    if not isinstance(node, ast.Call | ast.BinOp | ast.Subscript):
        return
    for inner in (part for outer in _operands(node) for part in _operands(outer)):
        if not isinstance(inner, ast.Constant) and scope.sort(inner) == scope.sort(node) != "":
            is_whole = isinstance(scope.parents[node], ast.stmt)
            yield USUAL if is_whole else REMOTE, About.EXTRA, inner


def _operands(node: Any) -> list[Any]:
    if isinstance(node, ast.Call):
        return [
            *node.args[:1],
            *([node.func.value] if isinstance(node.func, ast.Attribute) else []),
        ]
    return [getattr(node, field) for field in ("left", "right", "operand") if hasattr(node, field)]


def _is_sum(node: Any) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _is_square(node: Any) -> bool:
    is_power = isinstance(getattr(node, "op", None), ast.Pow)
    return is_power or getattr(node, "attr", "") in ("power", "square", "multiply")


def _is_deep(node: Any, scope: Scope) -> bool:
    """A variable that is read just once: what it lacks can as well be added where it is set."""
    return (
        isinstance(node, ast.Name)
        and scope.readings[node.id] == 1
        and bool(scope.first_line.get(node.id))
    )


BY_TYPE: dict[type, Any] = {
    ast.BinOp: _operation,
    ast.Compare: _comparison,
    ast.BoolOp: _logic,
    ast.UnaryOp: _unary,
    ast.IfExp: _choice,
    ast.Constant: _constant,
    ast.Call: calls.options,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Attribute: _attribute,
    **dict.fromkeys((ast.Tuple, ast.List), _sequence),
    **dict.fromkeys((ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.SetComp), _comprehension),
}
