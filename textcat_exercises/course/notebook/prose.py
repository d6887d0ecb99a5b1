"""Whether what a student typed into a cell could be a written answer."""

import ast
import re

from .cell_code import as_python
from .reading import Cell

# Fewer are a name, a title, or a remark on the code.
FEWEST_WORDS, FEWEST_WORDS_IN_CODE, FEWEST_WORDS_IN_ANSWER = 6, 12, 25
# Chinese and Japanese have no spaces, so there each character counts.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")

TAG = re.compile(r"</?[a-z][^<>]*>")


def is_prose(cell: Cell, typed: str) -> bool:
    if cell.kind != "code":
        has_picture = bool(typed and cell.attachments) or "data:image/" in typed
        return has_picture or len(WORD.findall(TAG.sub("", typed))) >= FEWEST_WORDS
    is_no_code = as_python(cell.source)[2] and not re.search(r"(?m)^(def|class|import) ", typed)
    words = typed if is_no_code else _words_in_code(typed)
    return len(WORD.findall(words)) >= FEWEST_WORDS_IN_CODE


def has_prose_beside_code(source: str, stub: str) -> bool:
    """For an answer's cell, where a few lines of comments are only to be expected."""
    own, given = (len(WORD.findall(_words_in_code(text))) for text in (source, stub))
    return own - given >= FEWEST_WORDS_IN_ANSWER


def _words_in_code(source: str) -> str:
    """Comments that are not code, and strings that stand alone, are assigned or are printed."""
    statements = as_python(source)[1]
    comments = [text for text in re.findall(r"(?m)^#+(.*)", source) if as_python(text.strip())[2]]
    simple = (node for node in statements if isinstance(node, ast.Expr | ast.Assign))
    constants = (
        part for node in simple for part in ast.walk(node) if isinstance(part, ast.Constant)
    )
    sentences = [c.value for c in constants if isinstance(c.value, str) and c.value.count(" ") > 7]
    return " ".join(comments + sentences)
