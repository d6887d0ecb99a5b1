"""Compiling a function with some of its nodes changed, and with calls to a meter put in."""

import ast
from collections.abc import Mapping
from types import CodeType
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
Changes: TypeAlias = Mapping[ast.AST, Any]
"""From a node to its replacement: an expression, or a list of statements."""

FILE = "<edited copy>"
# The compiler wants a position on every node. Nobody reads these.
POSITION: dict[str, Any] = {"lineno": 1, "col_offset": 0}
LOAD = ast.Load()
COMPUTED = (ast.Call, ast.BinOp, ast.Compare)
LEFT_ALONE = (ast.expr_context, ast.operator, ast.cmpop, ast.unaryop, ast.boolop, ast.pattern)
NOT_VALUES = (ast.Starred, ast.Slice, ast.FormattedValue, ast.JoinedStr, ast.Constant)
# One of these can make a huge number or list from small ones, in a step that can't be interrupted.
EXPLOSIVE: dict[type, str] = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
OPERATORS: dict[type, str] = {
    **EXPLOSIVE,
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Div: "truediv",
    ast.MatMult: "matmul",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
GROWING = ("append", "extend", "insert")
SPARSE_PARTS = ("data", "indices", "indptr", "row", "col", "coords", "rows", "offsets")


class Instrumenter:
    """Only the path from the root to a change is built anew, since thousands of edits are tried."""

    def __init__(
        self,
        root: Definition,
        code: CodeType,
        parents: Mapping[ast.AST, Any],
        everything: bool,
        sorts: Mapping[int, str],
    ) -> None:
        self.sorts = sorts
        self.root, self.code, self.parents, self.everything = root, code, parents, everything
        self._built: dict[ast.AST, Any] = {}
        self._stale: set[ast.AST] = set()
        self._unchanged: CodeType | None = None

    def compiled(self, changes: Changes) -> CodeType:
        self._stale = set()
        for node in changes:
            while node in self.parents:
                self._stale.add(node)
                node = self.parents[node]
        if self._stale:
            return self._compile(changes)
        self._unchanged = self._unchanged or self._compile({})
        return self._unchanged

    def _compile(self, changes: Changes) -> CodeType:
        old = self.root.args
        parameters = _arguments(
            [a.arg for a in old.args],
            posonlyargs=[_parameter(a.arg) for a in old.posonlyargs],
            kwonlyargs=[_parameter(a.arg) for a in old.kwonlyargs],
            kw_defaults=[None] * len(old.kwonlyargs),
            vararg=old.vararg and _parameter(old.vararg.arg),
            kwarg=old.kwarg and _parameter(old.kwarg.arg),
        )
        body = self._field(self.root.body, changes)
        body = body if isinstance(body, list) else [ast.Return(body, **POSITION)]
        # The class mangles private names as the student's did, and the outer function supplies
        # the free variables.
        owner = ["_", *self.code.co_qualname.split(".")][-2]
        inner = _function(self.code.co_name, parameters, body)
        holder = ast.ClassDef(
            name=owner, bases=[], keywords=[], body=[inner], decorator_list=[], **POSITION
        )  # type: ignore[call-arg, unused-ignore]
        outer = _function("outer", _arguments(list(self.code.co_freevars)), [holder])
        code = compile(ast.Module([outer], []), FILE, "exec", dont_inherit=True)
        for _ in range(3):
            code = next(item for item in code.co_consts if isinstance(item, CodeType))
        return code

    def _field(self, value: Any, changes: Changes) -> Any:
        if isinstance(value, list):
            built = [self._field(item, changes) for item in value]
            return [part for item in built for part in (item if isinstance(item, list) else [item])]
        if not isinstance(value, ast.AST) or isinstance(value, LEFT_ALONE):
            return value
        if value in changes:
            # The replacement may hold the node itself, as abs(x) holds x.
            others = {node: new for node, new in changes.items() if node is not value}
            return self._field(changes[value], others)
        if value in self._stale or value not in self.parents:
            return self._build(value, changes)
        if value not in self._built:
            self._built[value] = self._build(value, changes)
        return self._built[value]

    def _build(self, old: Any, changes: Changes) -> Any:
        fields = {name: self._field(value, changes) for name, value in ast.iter_fields(old)}
        new = type(old)(**fields, **(POSITION if old._attributes else {}))
        if isinstance(old, ast.stmt):
            return self._statement(old, new)
        if isinstance(new, ast.comprehension):
            new.ifs = [_hook("__at__", _constant(0)), *new.ifs]
        elif isinstance(new, ast.Call):
            if getattr(old.func, "attr", "") in GROWING and new.args:
                new.args[-1] = _hook("__put__", new.args[-1])
            new.func = _hook("__callee__", new.func)
        elif isinstance(new, ast.Attribute) and new.attr in SPARSE_PARTS:
            new.value = _hook("__opened__", new.value)
        elif isinstance(new, ast.BinOp) and type(new.op) in OPERATORS:
            if type(new.op) in (*EXPLOSIVE, ast.MatMult) or self._meets_sparse(old):
                new = _hook("__apply__", _constant(OPERATORS[type(new.op)]), new.left, new.right)
        elif isinstance(new, ast.Compare) and self._meets_sparse(old):
            if len(new.ops) == 1 and (name := OPERATORS.get(type(new.ops[0]))):
                new = _hook("__apply__", _constant(name), new.left, *new.comparators)
        elif isinstance(new, ast.Subscript) and self.sorts.get(id(old.value), "sparse") == "sparse":
            index = ast.Subscript(ast.Name("__s__", LOAD, **POSITION), new.slice, LOAD, **POSITION)
            new.slice = _hook("__index__", index)
            if _is_value(old):
                new = _hook("__apply__", _constant("getitem"), new.value, new.slice)
        if isinstance(old, COMPUTED) or (self.everything and _is_value(old)):
            return _hook("__seen__", new, _constant(id(old)))
        return new

    def _meets_sparse(self, node: ast.AST) -> bool:
        """Only then is an operator slow enough to go through the meter."""
        return any(self.sorts.get(id(part)) == "sparse" for part in ast.iter_child_nodes(node))

    def _statement(self, old: ast.stmt, new: Any) -> list[ast.stmt]:
        statements = [ast.Expr(_hook("__at__", _constant(id(old))), **POSITION), new]
        if isinstance(old, ast.Assign | ast.AugAssign):
            new.value = _hook("__put__", new.value)
        if isinstance(old, ast.AugAssign):
            fields = dict(ast.iter_fields(new.target)) | {"ctx": LOAD}
            current = type(new.target)(**fields, **POSITION)
            if type(new.op) in EXPLOSIVE:
                name = _constant(EXPLOSIVE[type(new.op)])
                new.value = _hook("__operand__", name, current, new.value)
            seen = _hook("__seen__", current, _constant(id(old.target)))
            is_name = isinstance(new.target, ast.Name)
            after = ast.Assign([new.target], seen, **POSITION) if is_name else None
            statements.append(after or ast.Expr(seen, **POSITION))
        if isinstance(old, ast.Assign | ast.AugAssign | ast.Expr):
            statements.append(ast.Expr(_hook("__stored__"), **POSITION))
        return statements


def _is_value(node: ast.AST) -> bool:
    if isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts):
        return False
    is_read = isinstance(getattr(node, "ctx", LOAD), ast.Load)
    return isinstance(node, ast.expr) and is_read and not isinstance(node, NOT_VALUES)


def _hook(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, LOAD, **POSITION), list(arguments), [], **POSITION)


def _constant(value: Any) -> ast.Constant:
    return ast.Constant(value, **POSITION)


def _parameter(name: str) -> ast.arg:
    return ast.arg(name, **POSITION)


def _arguments(names: list[str], **others: Any) -> ast.arguments:
    empty: dict[str, Any] = {"posonlyargs": [], "kwonlyargs": [], "kw_defaults": [], "defaults": []}
    return ast.arguments(args=list(map(_parameter, names)), **(empty | others))


def _function(name: str, parameters: ast.arguments, body: list[Any]) -> ast.FunctionDef:
    return ast.FunctionDef(name=name, args=parameters, body=body, decorator_list=[], **POSITION)
