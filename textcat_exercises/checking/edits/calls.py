"""Edits of a call: its arguments and keywords, and what is computed before or after it."""

import ast
from collections.abc import Iterator

from .edit import ARRAYS, About, Option, Rank, Scope, altered, filled, swapped

COMMON, USUAL, RARE, REMOTE = Rank

# For a call of one of these functions, a keyword that may be missing.
KEYWORDS = [
    (
        "sum mean max min prod argmax argmin any all cumsum sort argsort norm count_nonzero "
        "concatenate stack getnnz average flip nanmean median percentile take argpartition",
        About.AXIS,
        ["axis=0", "axis=1", "axis=2", "keepdims=True"],
    ),
    ("sorted sort", About.DIRECTION, ["reverse=True"]),
    (
        "zeros ones empty full array asarray zeros_like full_like csr_matrix",
        About.TYPE,
        ["dtype=float", "dtype=int"],
    ),
    ("csr_matrix csr_array", About.COPY, ["copy=True"]),
    ("searchsorted", About.ARGUMENT, ["side='right'"]),
    ("enumerate", About.OFF_BY_ONE, ["start=1"]),
    ("nan_to_num", About.EDGE, ["posinf=0", "posinf=np.inf"]),
    ("bincount", About.EDGE, ["minlength=2"]),
    ("max min", About.EDGE, ["default=np.inf", "default=0"]),
]


def options(node: ast.Call, scope: Scope) -> Iterator[Option]:
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for order in swapped(node.args):
        # Swapping a value with its bound only turns `clip` off.
        if name != "clip" or order[0] is node.args[0]:
            yield COMMON, About.ORDER, altered(node, args=order)
    for argument in node.args[:3]:
        yield USUAL, About.EXTRA, argument
    if isinstance(node.func, ast.Attribute) and scope.sort(node.func.value) != "other":
        yield USUAL, About.EXTRA, node.func.value
    for dropped in (*node.keywords, *node.args):
        args, keywords = (
            [a for a in old if a is not dropped] for old in (node.args, node.keywords)
        )
        about = About.AXIS if getattr(dropped, "arg", "") == "axis" else About.ARGUMENT
        if dropped in node.keywords or len(node.args) > 1 or name == "pop":
            yield USUAL, about, altered(node, args=args, keywords=keywords)
    given = {keyword.arg for keyword in node.keywords}
    for functions, about, texts in KEYWORDS:
        for text in texts if name in functions.split() else ():
            (keyword,) = filled(f"f({text})").keywords
            if keyword.arg not in given:
                yield USUAL, about, altered(node, keywords=[*node.keywords, keyword])
    if "axis" in given and "keepdims" not in given:
        # Along the rows, a sum must keep its axis to fit the table that it came from.
        others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        by_rows = filled("f(axis=1, keepdims=True)").keywords
        yield RARE, About.AXIS, altered(node, keywords=[*others, *by_rows])
    if name in ("sorted", "sort", "max", "min") and "key" not in given and node.args:
        for key in ("lambda pair: pair[1]", "_0.get"):
            keywords = [*node.keywords, ast.keyword("key", filled(key, node.args[0]))]
            yield RARE, About.ARGUMENT, altered(node, keywords=keywords)
    if name[:1].isupper():
        for unused in (other for other in scope.unused if other not in given):
            keywords = [*node.keywords, ast.keyword(unused, filled(unused))]
            yield COMMON, About.ARGUMENT, altered(node, keywords=keywords)
    yield from _indexed_together(node, scope)
    if name in ("range", "arange") and node.args:
        yield from _range(node)
    if name == "abs" and node.args:
        yield USUAL, About.FUNCTION, filled("np.maximum(_0, 0)", node.args[0])
    if name == "reshape" and isinstance(node.func, ast.Attribute):
        for turned in ("_0.T", "np.moveaxis(_0, -1, 0)", "np.moveaxis(_0, 0, -1)"):
            yield USUAL, About.AXIS, filled(turned, node.func.value)
    indexed = next(iter(node.args), None)
    if isinstance(indexed, ast.Subscript) and scope.sort(indexed.value) != "indexer":
        # Indexed before the call, where it should be after.
        call = altered(node, args=[indexed.value, *node.args[1:]])
        yield USUAL, About.PARENTHESES, altered(indexed, value=call)
    if node.args and isinstance(inner := node.args[0], ast.BinOp):
        for side in ("left", "right"):
            call = altered(node, args=[getattr(inner, side), *node.args[1:]])
            yield USUAL, About.PARENTHESES, altered(inner, **{side: call})
    if isinstance(node.func, ast.Attribute) and isinstance(inner := node.func.value, ast.BinOp):
        for side in ("left", "right"):
            call = altered(node, func=altered(node.func, value=getattr(inner, side)))
            yield USUAL, About.PARENTHESES, altered(inner, **{side: call})


def _indexed_together(node: ast.Call, scope: Scope) -> Iterator[Option]:
    """Data and its labels need the same rows, so one slip takes two arguments."""
    for place in range(len(node.args) - 1):
        pair = node.args[place : place + 2]
        wholes = [part.value if isinstance(part, ast.Subscript) else part for part in pair]
        if not all(scope.sort(whole) in (*ARRAYS, "sparse", "list") for whole in wholes):
            continue
        indexed = [[filled("_0[_1]", w, index) for w in wholes] for index in scope.indices]
        for new in indexed if wholes == pair else [wholes, *indexed]:
            yield (
                USUAL,
                About.INDEX,
                altered(node, args=[*node.args[:place], *new, *node.args[place + 2 :]]),
            )


def _range(node: ast.Call) -> Iterator[Option]:
    start, stop = ([ast.Constant(0), *node.args] if len(node.args) == 1 else node.args)[:2]
    for step in ("_0 + 1", "_0 - 1"):
        first, last = filled(step, start), filled(step, stop)
        for ends in ([first, last], [first, stop]):
            yield USUAL, About.OFF_BY_ONE, altered(node, args=[*ends, *node.args[2:]])
