"""Which of the files beside a master go to students: those that the lesson names."""

import ast
import re
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from ...catalogue import COURSE_FILE
from ...files import files_in
from .cell_code import HIDDEN_TESTS, as_python


def unnamed_files(folder: Path, master: NotebookNode, released: NotebookNode) -> list[Path]:
    """The files in a master's folder that nothing names, relative to that folder."""
    return _unnamed(folder, _code_of(master), released)


def hidden_files(folder: Path, master: NotebookNode, released: NotebookNode) -> dict[Path, bytes]:
    """Those that hidden tests alone name."""
    code = _code_of(master)
    if not any(map(HIDDEN_TESTS.search, code)):
        return {}
    # In place of a hidden test, so that a block which held nothing else still parses.
    visible = [HIDDEN_TESTS.sub(_as_pass, source) for source in code]
    names = set(_unnamed(folder, visible, released)) - set(_unnamed(folder, code, released))
    return {name: (folder / name).read_bytes() for name in sorted(names)}


def handed_out(
    folder: Path, master: NotebookNode, released: NotebookNode, target: Path
) -> list[Path]:
    """The files in a master's folder that belong beside its student copy, in `target`."""
    unnamed, hidden = (
        unnamed_files(folder, master, released),
        hidden_files(folder, master, released),
    )
    files = (path for path in files_in(folder) if path.suffix != ".ipynb" and path not in hidden)
    # A file that students have already may be in use under a name that is put together.
    return [path for path in files if path not in unnamed or (target / path).exists()]


def has_content(path: Path, content: bytes) -> bool:
    """Git may have changed the line ends."""
    return path.exists() and path.read_bytes().splitlines() == content.splitlines()


def _code_of(master: NotebookNode) -> list[str]:
    return [cell.source for cell in master.cells if cell.cell_type == "code"]


def _as_pass(hidden: re.Match[str]) -> str:
    return hidden[0].partition("#")[0] + "pass"


def _unnamed(folder: Path, code: list[str], released: NotebookNode) -> list[Path]:
    # A solution may read a file. Its comments, and mark schemes, don't count.
    texts = [ast.unparse(node) for source in code for node in as_python(source)[1]]
    texts += [COURSE_FILE, *(unquote(HIDDEN_TESTS.sub("", c.source)) for c in released.cells)]
    unnamed = [path for path in files_in(folder) if path.suffix != ".ipynb"]
    while named := [path for path in unnamed if re.search(_mention(path), "\n".join(texts))]:
        unnamed = [path for path in unnamed if path not in named]
        texts = [(folder / p).read_text("utf-8", "replace") for p in named if p.suffix == ".py"]
    return unnamed


def _mention(path: Path) -> str:
    """A pattern for the file's name, for one of its folders in quotes, or for its import."""
    patterns = [rf"(?<![\w.-]){re.escape(path.name)}(?![\w-]|\.\w)"]
    for folder in path.parents[:-1]:
        patterns.append(rf"""["'](\./)?{re.escape(folder.as_posix())}(/?["']|/[^"'/\n]*[*{{])""")
    if path.suffix == ".py":
        module = re.escape(path.with_suffix("").parts[0])
        patterns.append(rf"(?m:^\s*(from|import) +([\w. ]+, *)*\.?{module}\b)")
    return "|".join(patterns)
