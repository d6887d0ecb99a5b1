"""A repaired notebook's cells as HTML."""

import re

from markupsafe import Markup
from nbformat import NotebookNode

from ...display.markdown import markdown_html, picture_html
from ..notebook import sanitize


def cell_html(cell: NotebookNode) -> Markup:
    if cell.cell_type == "code":
        return code_html(cell.source) + outputs_html(cell)
    return markdown_html(cell.source, cell.get("attachments"))


def code_html(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def without_docstrings(source: str) -> str:
    """In an answer, those are mostly the stub's instructions."""
    return re.sub(r'(?s)(?<=:)\n\s*""".*?"""', "", source)


def outputs_html(cell: NotebookNode) -> Markup:
    parts = []
    for output, text in zip(cell.outputs, sanitize.texts(cell.outputs), strict=True):
        if picture := picture_html(output.get("data", {}), "A picture among the outputs"):
            parts.append(picture)
        elif text.strip() and text != sanitize.LABEL:
            parts.append(code_html(text.rstrip()))
    return Markup().join(parts)
