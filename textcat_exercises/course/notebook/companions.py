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
    names = _in_hidden_tests_alone(folder, master, released, by_folder=True)
    return {name: (folder / name).read_bytes() for name in sorted(names)}


def maybe_hidden(folder: Path, master: NotebookNode, released: NotebookNode) -> list[Path]:
    """Those that hidden tests alone name, but in a folder that the lesson names too."""
    names = _in_hidden_tests_alone(folder, master, released, by_folder=False)
    return sorted(names - hidden_files(folder, master, released).keys())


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


def without_hidden_tests(source: str) -> str:
    # A block that held nothing else must still parse.
    return HIDDEN_TESTS.sub(lambda hidden: hidden[0].partition("#")[0] + "pass", source)


def _code_of(master: NotebookNode) -> list[str]:
    return [cell.source for cell in master.cells if cell.cell_type == "code"]


def _in_hidden_tests_alone(
    folder: Path, master: NotebookNode, released: NotebookNode, by_folder: bool
) -> set[Path]:
    code = _code_of(master)
    if not any(map(HIDDEN_TESTS.search, code)):
        return set()
    unnamed = _unnamed(folder, [*map(without_hidden_tests, code)], released, by_folder)
    return set(unnamed) - set(_unnamed(folder, code, released, by_folder))


def _unnamed(
    folder: Path, code: list[str], released: NotebookNode, by_folder: bool = True
) -> list[Path]:
    # A solution may read a file. Its comments, and mark schemes, don't count.
    texts = [ast.unparse(node) for source in code for node in as_python(source)[1]]
    texts += [COURSE_FILE, *(unquote(without_hidden_tests(c.source)) for c in released.cells)]
    unnamed = [path for path in files_in(folder) if path.suffix != ".ipynb"]
    while named := [p for p in unnamed if re.search(_mention(p, by_folder), "\n".join(texts))]:
        unnamed = [path for path in unnamed if path not in named]
        texts = [(folder / p).read_text("utf-8", "replace") for p in named if p.suffix == ".py"]
    return unnamed


def _mention(path: Path, by_folder: bool) -> str:
    """A pattern for the file's name, for one of its folders in quotes, or for its import."""
    patterns = [rf"(?<![\w.-]){re.escape(path.name)}(?![\w-]|\.\w)"]
    for folder in path.parents[:-1] if by_folder else ():
        patterns.append(rf"""["'](\./)?{re.escape(folder.as_posix())}(/?["']|/[^"'/\n]*[*{{])""")
    if path.suffix == ".py":
        module = re.escape(path.with_suffix("").parts[0])
        patterns.append(rf"(?m:^\s*(from|import) +([\w. ]+, *)*\.?{module}\b)")
    return "|".join(patterns)
