"""Reading a cell's code without running it."""

import ast
import copy
import functools
import re
import symtable
import traceback
import warnings
from typing import Any

Definition = ast.FunctionDef | ast.ClassDef
WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|timeit|capture|prun)\b.*")
HIDDEN_TESTS = re.compile(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*")
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError)


@functools.lru_cache(1024)
def as_python(source: str) -> tuple[str, list[ast.stmt], str]:
    """(the cell without IPython's own syntax, its statements, its syntax error if it has one)."""
    source = WRAPPING_MAGIC.sub(r"\1", source)
    try:
        return source, _statements(source), ""
    except UNPARSABLE:
        pass
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        source = TransformerManager().transform_cell(source)
        return source, _statements(source), ""
    except UNPARSABLE as error:
        return source, [], "".join(traceback.format_exception_only(error)).strip()[-600:]


def _statements(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source, "your cell")
        # Some errors, such as a `return` outside a function, show only now.
        compile(tree, "your cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return tree.body


def defined_names(source: str) -> set[str]:
    """Top-level functions and classes. It reads the text, so it also works on broken code."""
    return set(re.findall(r"(?m)^(?:def|class)[ \t]+(\w+)", source))


def bound_names(node: ast.AST) -> set[str]:
    """The names that a top-level statement gives a value to."""
    if isinstance(node, Definition | ast.AsyncFunctionDef):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    parts = () if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return set().union(*map(bound_names, parts))


def names_read(statement: ast.stmt) -> set[str]:
    """The notebook's names that a top-level statement reads, now or when it is called."""
    with warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(ast.unparse(statement), "cell", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = ((table, symbol) for table in tables for symbol in table.get_symbols())
    return {
        symbol.get_name()
        for table, symbol in symbols
        if symbol.is_referenced() and (table is tables[0] or symbol.is_global())
    }


def one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `a` does not take `b` with it."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    parts: list[Any] = [copy.copy(statement) for _ in statement.names]
    for part, name in zip(parts, statement.names, strict=True):
        part.names = [name]
    return parts


def is_stub(statement: ast.stmt) -> bool:
    """Whether a definition is still as it was handed out."""
    if isinstance(statement, ast.ClassDef):
        methods = [s for s in statement.body if isinstance(s, ast.FunctionDef)]
        own = [method for method in methods if method.name != "__init__"]
        return bool(own) and all(map(is_stub, own))
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[ast.get_docstring(statement) is not None :]
    is_raise = len(body) == 1 and isinstance(body[0], ast.Raise)
    return is_raise and "NotImplementedError" in ast.dump(body[0])


def has_work(source: str, names: set[str]) -> bool:
    """Whether the cell holds an attempt at one of the named functions."""
    if not any(name in source for name in names):
        return False
    _, statements, error = as_python(source)
    if error:
        return bool(defined_names(source) & names)
    return any(bound_names(one) & names and not is_stub(one) for one in statements)
