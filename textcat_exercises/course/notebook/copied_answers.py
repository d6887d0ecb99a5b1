"""Spotting answers that are near-verbatim copies of the reference."""

import ast
import difflib
import functools
import inspect

from nbformat import NotebookNode

from ... import catalogue
from .cell_code import Definition, as_python
from .lessons import role

# Counted in syntax-tree nodes. Shorter answers come out alike without any copying.
SHORTEST = 70
SIMILARITY = 0.9


def copied_answers(notebook: NotebookNode) -> list[str]:
    answers = (cell for cell in notebook.cells if role(cell) == "answer")
    built_in = catalogue.built_in().exercises
    return [
        node.name
        for cell in answers
        for node in as_python(cell.source)[1]
        if isinstance(node, Definition) and node.name in built_in and _is_copy(node)
    ]


def _is_copy(answer: Definition) -> bool:
    original, own = _reference_outline(answer.name), _outline(answer)
    if len(original) < SHORTEST or not 0.7 < len(own) / len(original) < 1.4:
        return False
    return difflib.SequenceMatcher(None, original, own, autojunk=False).ratio() >= SIMILARITY


@functools.cache
def _reference_outline(name: str) -> list[str]:
    reference = catalogue.built_in().exercises[name].reference
    return _outline(ast.parse(inspect.getsource(reference)).body[0])


def _outline(node: ast.AST) -> list[str]:
    """The code's structure, without what a copier changes: names, comments, types and checks."""
    tokens, stack = [], [node]
    while stack:
        node = stack.pop()
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_validation = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise)
        if is_docstring or is_validation or isinstance(node, ast.expr_context | ast.ImportFrom):
            continue
        tokens.append(node.attr if isinstance(node, ast.Attribute) else type(node).__name__)
        stack += reversed(
            node.body if isinstance(node, Definition) else [*ast.iter_child_nodes(node)]
        )
    return tokens
