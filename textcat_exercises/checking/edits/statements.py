"""Edits of whole statements: dropped, moved, or turned into another kind."""

import ast
import copy
import itertools
from collections.abc import Iterator
from typing import Any

from .edit import About, Proposal, Rank, Scope, altered, filled, where
from .expressions import OPERATORS

COMMON, USUAL, RARE, REMOTE = Rank
LOOPS = (ast.For, ast.While)
BLOCKS = (*LOOPS, ast.If, ast.With, ast.Try)


def proposals(node: Any, scope: Scope) -> Iterator[Proposal]:
    if not isinstance(node, ast.stmt) or isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    # Before the moves, some of which only put a needless statement where it does no harm.
    yield COMMON if isinstance(node, ast.Raise) else USUAL, About.EXTRA, {node: [ast.Pass()]}
    yield from _moves(node, scope)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
        yield from _exchanges(node, scope)
    if isinstance(node, ast.AugAssign):
        yield from _starting_values(node, scope)
    if isinstance(node, ast.Assign):
        yield from _under_new_names(node, scope)
    for rank, about, statements in _rewritten(node, scope):
        yield rank, about, {node: [s if s is not node else altered(node) for s in statements]}


def _block_of(node: Any, scope: Scope) -> list[Any]:
    parent = scope.parents[node]
    return next(
        value for _, value in ast.iter_fields(parent) if isinstance(value, list) and node in value
    )


def _moves(node: Any, scope: Scope) -> Iterator[Proposal]:
    parent, block, moved = scope.parents[node], _block_of(node, scope), altered(node)
    place, gone = block.index(node), [ast.Pass()]
    outer, rank = parent, COMMON
    while isinstance(outer, BLOCKS):
        if place == len(block) - 1 or isinstance(node, ast.Return):
            yield rank, About.LEVEL, {node: gone, outer: [outer, moved]}
        if isinstance(node, ast.Assign):
            yield rank, About.LEVEL, {node: gone, outer: [moved, outer]}
        outer, rank = scope.parents[outer], USUAL
    if isinstance(parent, LOOPS) and not place:
        run = list(itertools.takewhile(lambda other: isinstance(other, ast.Assign), block))
        for count in range(2, min(len(run), 4) + 1):
            lifted = {parent: [*map(altered, run[:count]), parent]}
            yield USUAL, About.LEVEL, dict.fromkeys(run[:count], gone) | lifted
    if isinstance(parent, BLOCKS) and 0 < place < len(block) - 1:
        rest = block[place:]
        changes = {**dict.fromkeys(rest, gone), parent: [parent, *map(altered, rest)]}
        yield USUAL, About.LEVEL, changes
    if place and isinstance(before := block[place - 1], BLOCKS):
        while isinstance(before, BLOCKS):
            before = (getattr(before, "orelse", None) or before.body)[-1]
            yield COMMON, About.LEVEL, {node: gone, before: [before, moved]}
            for end in range(place + 2, min(place + 4, len(block))):
                taken_in = {before: [before, *map(altered, block[place:end])]}
                yield COMMON, About.LEVEL, dict.fromkeys(block[place:end], gone) | taken_in
    # Counters are set to 0 together, and end up in the wrong place together.
    run = list(itertools.takewhile(lambda other: isinstance(other, ast.Assign), block[place:]))
    for later in block[place + 1 :] if run else ():
        while isinstance(later, LOOPS):
            first = later.body[0]
            for count in range(1, min(len(run), 4) + 1):
                changes = {first: [*map(altered, run[:count]), first]}
                yield (
                    COMMON if count == 1 else USUAL,
                    About.LEVEL,
                    dict.fromkeys(run[:count], gone) | changes,
                )
            later = next((inner for inner in later.body if isinstance(inner, LOOPS)), None)
    for distance, later in enumerate(block[place + 1 : place + 4]):
        yield RARE if distance else USUAL, About.POSITION, {node: gone, later: [later, moved]}
    for earlier in block[max(place - 3, 0) : max(place - 1, 0)]:
        yield RARE, About.POSITION, {node: gone, earlier: [moved, earlier]}
    then = block[place + 1] if place + 1 < len(block) else None
    if isinstance(node, ast.If) and isinstance(then, ast.If) and not node.orelse:
        yield USUAL, About.FLOW, {node: [altered(node, orelse=[altered(then)])], then: gone}
    if isinstance(node, ast.For) and len(node.body) == 1 and isinstance(node.body[0], ast.For):
        inside_out = altered(node.body[0], body=[altered(node, body=node.body[0].body)])
        yield RARE, About.POSITION, {node: [inside_out]}


def _names(*nodes: Any) -> list[ast.Name]:
    return [part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)]


def _exchanges(node: Any, scope: Scope) -> Iterator[Proposal]:
    """Two variables of a line, or the values of two lines, each in the other's place."""
    read = [n for n in _names(node) if isinstance(n.ctx, ast.Load) and n.id in scope.variables]
    for one, other in itertools.combinations(dict.fromkeys(name.id for name in read), 2):
        if scope.variables[one] == scope.variables[other]:
            new = {one: other, other: one}
            yield USUAL, About.VARIABLE, {n: altered(n, id=new[n.id]) for n in read if n.id in new}
    block = _block_of(node, scope)
    for then in block[block.index(node) + 1 :][:1] if isinstance(node, ast.Assign) else ():
        if isinstance(then, ast.Assign) and scope.sort(then.value) == scope.sort(node.value):
            changes = {a: [altered(a, targets=b.targets)] for a, b in ((node, then), (then, node))}
            yield USUAL, About.VARIABLE, changes


def _starting_values(node: ast.AugAssign, scope: Scope) -> Iterator[Proposal]:
    """For `total += …`, where the function has never set `total`."""
    if not isinstance(node.target, ast.Name) or scope.first_line[node.target.id] != node.lineno:
        return
    outermost: Any = node
    while isinstance(scope.parents[outermost], BLOCKS):
        outermost = scope.parents[outermost]
    for value in ("0", "1", "[]"):
        start = ast.Assign([altered(node.target)], filled(value))
        yield COMMON, About.MISSING, {outermost: [start, altered(outermost)]}


def _under_new_names(node: ast.Assign, scope: Scope) -> Iterator[Proposal]:
    """`rows = rows[:k]` in a loop, where the next pass needs the whole again."""
    set_here = [name for name in _names(*node.targets) if isinstance(name.ctx, ast.Store)]
    reused = {name.id for name in set_here} & {name.id for name in _names(node.value)}
    if reused and isinstance(scope.parents[node], BLOCKS):
        block = _block_of(node, scope)
        uses = [*set_here, *_names(*block[block.index(node) + 1 :])]
        yield (
            USUAL,
            About.UPDATE,
            {n: altered(n, id=f"{n.id}_anew") for n in uses if n.id in reused},
        )


def _rewritten(node: Any, scope: Scope) -> Iterator[tuple[Rank, About, list[Any]]]:
    block = _block_of(node, scope)
    if isinstance(node, ast.AugAssign):
        for other in OPERATORS.get(type(node.op), ()):
            yield COMMON, About.OPERATOR, [altered(node, op=other())]
        yield COMMON, About.UPDATE, [ast.Assign([node.target], node.value)]
        anew = ast.BinOp(altered(node.target, ctx=ast.Load()), node.op, node.value)
        yield USUAL, About.COPY, [ast.Assign([node.target], anew)]
    elif isinstance(node, ast.Assign):
        yield from _assignment(node, scope)
    elif isinstance(node, ast.Expr):
        yield from _expression(node, scope)
    elif isinstance(node, ast.If):
        yield COMMON, About.CONDITION, [altered(node, test=filled("not _0", node.test))]
        yield USUAL, About.CONDITION, node.body
        yield from _entry_by_entry(node, block)
        if node.orelse:
            yield USUAL, About.CONDITION, node.orelse
            yield USUAL, About.FLOW, [altered(node, orelse=[]), *node.orelse]
            yield USUAL, About.FLOW, [altered(node, orelse=[])]
        else:
            yield RARE, About.FLOW, [ast.While(node.test, node.body, [])]
    elif isinstance(node, ast.Break | ast.Continue):
        yield COMMON, About.FLOW, [ast.Continue() if isinstance(node, ast.Break) else ast.Break()]
    elif isinstance(node, ast.Return) and node.value:
        for name in scope.visible_at(node):
            yield RARE, About.VARIABLE, [ast.Return(filled(name))]
        if isinstance(scope.parents[node], ast.If):
            yield USUAL, About.FLOW, [ast.Continue()]
    elif isinstance(node, ast.While):
        for name in dict.fromkeys(n.id for n in _names(node.test) if n.id in scope.variables):
            count = ast.AugAssign(ast.Name(name, ast.Store()), ast.Add(), filled("1"))
            # In `finally`, it also follows a `continue`.
            body = [ast.Try(node.body, [], [], [count])]
            yield USUAL, About.MISSING, [altered(node, body=body)]
    for flag in scope.unused if isinstance(node, ast.Assign | ast.AugAssign) else ():
        yield USUAL, About.CONDITION, [ast.If(filled(flag), [altered(node)], [])]
    if isinstance(node, LOOPS) and node.orelse:
        yield USUAL, About.FLOW, [altered(node, orelse=[]), *node.orelse]
    if node is block[-1] and not isinstance(node, ast.Return):
        if block is scope.unit.node.body:
            sizes = [f"len({name})" for name in scope.variables]
            for text in (*scope.variables, *sizes, "0", "False", "True", "[]"):
                yield USUAL, About.FLOW, [node, ast.Return(filled(text))]
        elif isinstance(scope.parents[node], ast.If):
            yield from _best_so_far(node, scope.parents[node].test)
            yield RARE, About.FLOW, [node, ast.Break()]
            yield RARE, About.FLOW, [node, ast.Continue()]


def _entry_by_entry(node: ast.If, block: list[Any]) -> Iterator[tuple[Rank, About, list[Any]]]:
    """An `if` that chooses between two values, as it must be written for an array."""
    match [*node.body, *(node.orelse or block[block.index(node) + 1 :][:1])]:
        case [ast.Return(value=ast.expr() as one), ast.Return(value=ast.expr() as other)]:
            yield RARE, About.CONDITION, [ast.Return(where(node.test, one, other))]
        case [ast.Assign([target], one), ast.Assign(_, other)] if node.orelse:
            yield RARE, About.CONDITION, [ast.Assign([target], where(node.test, one, other))]
        case [ast.Assign([ast.Name(name) as target], one), *_] if not node.body[1:]:
            chosen = where(node.test, one, filled(name))
            yield RARE, About.CONDITION, [ast.Assign([target], chosen)]


def _best_so_far(node: Any, test: ast.expr) -> Iterator[tuple[Rank, About, list[Any]]]:
    """`if value > best:` that never sets `best`."""
    sides = [test.left, test.comparators[0]] if isinstance(test, ast.Compare) else []
    for best, value in zip(sides, reversed(sides), strict=True):
        if isinstance(best, ast.Name):
            update = ast.Assign([ast.Name(best.id, ast.Store())], altered(value))
            yield USUAL, About.MISSING, [node, update]


def _assignment(node: ast.Assign, scope: Scope) -> Iterator[tuple[Rank, About, list[Any]]]:
    target, value = node.targets[0], node.value
    if node.targets[1:]:
        apart = [ast.Assign([one], copy.deepcopy(value)) for one in node.targets]
        yield COMMON, About.COPY, apart
    if isinstance(target, ast.Name | ast.Subscript | ast.Attribute):
        for rank, op in ((COMMON, ast.Add()), (RARE, ast.Sub()), (USUAL, ast.Mult())):
            yield rank, About.UPDATE, [ast.AugAssign(target, op, value)]
        if isinstance(value, ast.Call):
            yield USUAL, About.DISCARDED, [ast.Expr(value)]
    if isinstance(target, ast.Name):
        yield USUAL, About.UPDATE, [ast.Expr(filled(f"{target.id}.append(_0)", value))]
        if "self" in scope.variables:
            member = ast.Attribute(filled("self"), target.id, ast.Store())
            yield USUAL, About.VARIABLE, [altered(node, targets=[target, member])]
    if isinstance(value, ast.Constant) and value.value is None:
        yield RARE, About.CONSTANT, [altered(node, value=filled("[]"))]


def _expression(node: ast.Expr, scope: Scope) -> Iterator[tuple[Rank, About, list[Any]]]:
    value = node.value
    yield COMMON, About.DISCARDED, [ast.Return(value)]
    if isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print" and value.args:
        shown = value.args[0] if len(value.args) == 1 else ast.Tuple(value.args, ast.Load())
        yield COMMON, About.DISCARDED, [ast.Return(shown)]
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        target = altered(value.left, ctx=ast.Store())
        yield COMMON, About.OPERATOR, [ast.Assign([target], value.comparators[0])]
    mentioned = (part.id for part in ast.walk(value) if isinstance(part, ast.Name))
    for name in dict.fromkeys(name for name in mentioned if name in scope.variables):
        yield COMMON, About.DISCARDED, [ast.Assign([ast.Name(name, ast.Store())], value)]
