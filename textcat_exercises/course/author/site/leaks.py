"""Searching a site for what students must not get, from any lesson of the course."""

import ast
import base64
import contextlib
import html
import io
import json
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from nbformat import NotebookNode

from .... import catalogue
from ....errors import TextcatError
from ...notebook.cell_code import HIDDEN_TESTS, as_python
from ...notebook.companions import hidden_files
from ...notebook.lessons import MASTERS, Course, grade_id, read_course_notebook, role
from ...notebook.questions import RUBRIC

# Fewer words in a row, or fewer letters, can be the same by chance.
WORDS_IN_A_ROW, FEWEST_LETTERS = 8, 20
NO_SECRET = "no-secret"
MARKED = r"(?ms)^[^\n]*BEGIN {0}[^\n]*(.*?)^[^\n]*END {0}"
LOST_IN_RENDERING = re.compile(r"""[\s*_`$"'\\]+""")
PACKED = re.compile(r'packed = "([\w+/=]+)"')


class Secret(NamedTuple):
    what: str
    passages: list[str]
    """Any of them gives it away."""


def refuse_leaks(course: Course, files: dict[str, bytes]) -> None:
    secrets = [(what, [(_squeezed(p), p) for p in some]) for what, some in _secrets(course)]
    found = []
    for name, content in files.items():
        text = _squeezed("\n".join(_texts(name, content)))
        for what, passages in secrets:
            if passage := next((one for squeezed, one in passages if squeezed in text), None):
                found.append(f"  {name} has {what}: {passage[:100]}")
    if found:
        heading = "Nothing was published, since students would get what they must not:"
        advice = (
            f"Take it out, in {MASTERS}/ if it came from there, and release again. If "
            f"students may see it, give the master's cell that it is from the tag `{NO_SECRET}`."
        )
        raise TextcatError("\n".join([heading, *found[:10], advice]))


def _secrets(course: Course) -> Iterator[Secret]:
    released = {name: course.as_handed_out(name).template for name in course.names}
    cells = [cell for notebook in released.values() for cell in notebook.cells]
    glossary = catalogue.built_in().glossary.read_text("utf-8")
    shown = _squeezed("\n".join([glossary, *(cell.source for cell in cells)]))
    visible = _squeezed("\n".join(cell.source for cell in cells if role(cell) == "test"))
    for folder in sorted((course.root / MASTERS).glob("*/")):
        if not course.master(folder.name).exists():
            continue
        master, given = read_course_notebook(course.master(folder.name)), released.get(folder.name)
        for number, cell in enumerate(master.cells, 1):
            where = f"{folder.name}, {grade_id(cell) or f'cell {number}'}"
            if NO_SECRET not in cell.metadata.get("tags", []):
                for kind, passages in _secrets_in(cell, shown, visible):
                    yield Secret(f"{kind} of {where}", passages)
        for name, content in hidden_files(folder, master, given).items() if given else []:
            whole = content.decode(errors="replace")
            yield Secret(f"the hidden file {name} of {folder.name}", _long_enough([whole]))


def _secrets_in(cell: NotebookNode, shown: str, visible: str) -> Iterator[tuple[str, list[str]]]:
    """`shown` is all the text that the course hands out, and `visible` its tests."""
    if role(cell) == "written" and cell.metadata.nbgrader.get("solution"):
        text = "\n".join(re.findall(MARKED.format("SOLUTION"), cell.source)) or cell.source
        answer, _, rubric = text.partition(RUBRIC)
        is_code = cell.cell_type == "code"
        yield "the model answer", _long_enough([answer]) if is_code else _runs(answer, shown)
        yield "the rubric", _runs(rubric, shown)
    for scheme in re.findall(MARKED.format("MARK SCHEME"), cell.source):
        yield "the mark scheme", _runs(scheme, shown)
    yield "a hidden test", [one for one in _hidden_tests(cell) if _squeezed(one) not in visible]


def _runs(prose: str, shown: str) -> list[str]:
    words = prose.split()
    starts = range(max(len(words) - WORDS_IN_A_ROW, 0) + 1)
    runs = _long_enough([" ".join(words[start : start + WORDS_IN_A_ROW]) for start in starts])
    own = [run for run in runs if _squeezed(run) not in shown]
    # An answer may quote the course. A course that has a third of it gives it away.
    return own if len(own) > len(runs) * 2 / 3 else runs


def _hidden_tests(cell: NotebookNode) -> Iterator[str]:
    """Each block as a whole, and each assertion in it."""
    source, statements, _ = as_python(cell.source if cell.cell_type == "code" else "")
    nodes = [node for statement in statements for node in ast.walk(statement)]
    for block in HIDDEN_TESTS.findall(source):
        yield block.strip()
        texts = (ast.get_source_segment(source, n) or "" for n in nodes if isinstance(n, ast.stmt))
        yield from (text for text in texts if re.match(r"[\w.]*assert", text) and text in block)


def _long_enough(passages: list[str]) -> list[str]:
    return [one for one in passages if len(_squeezed(one)) >= FEWEST_LETTERS]


def _squeezed(text: str) -> str:
    return LOST_IN_RENDERING.sub("", text).casefold()


def _texts(name: str, content: bytes) -> Iterator[str]:
    """All that a reader can get out of a file."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _texts(member, archive.read(member))
        return
    if b"\0" in content[:1000]:
        return
    yield (text := content.decode(errors="replace"))
    if name.endswith((".html", ".xml")):
        yield html.unescape(text)
        yield html.unescape(re.sub("<[^>]*>", "", text))
    if name.endswith((".ipynb", ".json")):
        with contextlib.suppress(ValueError):
            yield (text := "".join(_strings(json.loads(text))))
            for packed in PACKED.findall(text):
                yield from _texts("", base64.b64decode(packed))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
