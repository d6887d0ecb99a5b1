"""Student notebooks for Colab: each is its lesson, below one cell that sets Colab up."""

import base64
import io
import re
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from nbformat import NotebookNode

from ...errors import TextcatError
from ...files import write_atomically
from ..notebook.lessons import COLAB_CELL, RELEASED, Course, Lesson, read_course_notebook
from ..notebook.reading import MOST_SOURCE, Unreadable, read_cells
from ..notebook.stamp import Stamp

ARCHIVES = (".whl", ".zip", ".tar.gz")
# The cell counts towards the limit on the code in a submission.
MOST_PACKED = MOST_SOURCE // 2

# It calls nothing of the package, so a notebook that was handed out outlasts any change to that.
SET_UP = """\
# @title Run this cell first: it sets up Colab, and does nothing elsewhere
def _set_up_colab():
    import importlib.util
    import os
    import subprocess
    import sys

    if "google.colab" not in sys.modules or os.environ.get("NBGRADER_EXECUTION"):
        return
    if not importlib.util.find_spec("textcat_exercises"):
        # Colab has every library that the lessons need, and must keep its versions of them.
        source = {source!r}
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", source]
        pip = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if pip.returncode:
            raise RuntimeError(f"The course could not be installed. pip says:\\n{{pip.stderr}}")
        importlib.invalidate_caches()
{more}
    print("Ready. To keep your work, choose File > Save a copy in Drive.")
    print("To hand it in, choose File > Download > Download .ipynb.")


_set_up_colab()"""
MIRROR = """\
    os.environ["TEXTCAT_MIRROR"] = {mirror!r}
"""
OWN_LESSON = """\
    import base64
    import io
    import tempfile
    import zipfile

    # This lesson as it was handed out, for the hand-in check, and the files that go with it.
    packed = "{packed}"
    course = os.environ["TEXTCAT_COURSE"] = tempfile.mkdtemp(prefix="textcat-")
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as files:
        files.extractall(os.path.join(course, {released!r}, {lesson!r}))
        files.extractall(members=[name for name in files.namelist() if not name.endswith(".ipynb")])
"""


def requirement(address: str) -> str:
    """What pip is given for a git repository's or a wheel's address."""
    address = address.strip()
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise TextcatError(f"{address} is not an address: {error}.") from error
    is_archive = parts.path.endswith(ARCHIVES)
    if "ssh" in parts.scheme or re.match(r"[\w.-]+@[\w.-]+:", address):
        raise TextcatError("Colab has no SSH key. Give the repository's https:// address.")
    if parts.hostname == "github.com" and re.match(r"(/[^/]+){2}/(blob|tree)/", parts.path):
        raise TextcatError(
            f"{address} is a web page. Give the address of the repository, with @BRANCH after it "
            "if you like, or a wheel's download address."
        )
    if parts.scheme in ("http", "https", "file") and parts.path:
        return address if is_archive else f"git+{address}"
    if parts.scheme.startswith("git+") or (is_archive and address.startswith("/")):
        return address
    raise TextcatError(
        f"Colab cannot install from {address!r}. Give a git repository or a wheel that it can "
        "reach, such as https://example.edu/textcat-exercises.git."
    )


def warnings_about(source: str) -> list[str]:
    parts, warnings = urlsplit(source), []
    if not parts.hostname:
        warnings.append(f"{source} must be on each student's Colab runtime, as a mounted Drive is.")
    if parts.username:
        warnings.append("Students can read the name and the password or token in this address.")
    return warnings


def write_notebooks(course: Path | None, source: str, out: Path, mirror: str = "") -> list[Path]:
    """One file a lesson. Nothing is written if that would overwrite anyone's work."""
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise TextcatError(f"The mirror must start with https:// or http://, but it is {mirror}.")
    released = Course(course).released
    notebooks = {}
    for path in sorted(p for p in released.glob("*/*.ipynb") if p.stem == p.parent.name):
        # Not `Course.read_lesson`, which would add the master's hidden tests.
        lesson = Lesson(path.stem, path.parent, read_course_notebook(path))
        more = MIRROR.format(mirror=mirror) if mirror else ""
        if course or lesson.companions:
            more += OWN_LESSON.format(packed=_packed(lesson), released=RELEASED, lesson=lesson.name)
        code = SET_UP.format(source=source, more=more)
        notebooks[out / path.name] = _with_set_up(lesson.template, code)
    if not notebooks:
        raise TextcatError(f"{released} has no notebooks. Run `textcat release`.")
    if worked := [str(path) for path in notebooks if path.exists() and _holds_work(path)]:
        raise TextcatError(
            f"Nothing was written, since this would overwrite changes made in {', '.join(worked)}."
        )
    for path, notebook in notebooks.items():
        write_atomically(path, nbformat.writes(notebook) + "\n")
    return list(notebooks)


def _with_set_up(notebook: NotebookNode, code: str) -> NotebookNode:
    folded = {"cellView": "form", "id": COLAB_CELL, "jupyter": {"source_hidden": True}}
    notebook.cells.insert(0, nbformat.v4.new_code_cell(code, id=COLAB_CELL, metadata=folded))
    if notebook.nbformat_minor < 5:
        del notebook.cells[0]["id"]
    notebook.metadata["colab"] = {"provenance": [], "toc_visible": True}
    Stamp(Stamp.found_in(notebook).released, Stamp.of(notebook).cells).put_in(notebook)
    return notebook


def _packed(lesson: Lesson) -> str:
    files = {f"{lesson.name}.ipynb": nbformat.writes(lesson.template).encode()}
    files |= {path.as_posix(): content for path, content in lesson.companions.items()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same course gives the same notebook.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    packed = base64.b64encode(buffer.getvalue()).decode()
    if len(packed) > MOST_PACKED:
        raise TextcatError(
            f"The files in {lesson.folder} are too large to travel inside a notebook: compressed, "
            f"they may have {MOST_PACKED * 3 // 4000} kB. Let the lesson download the largest."
        )
    return packed


def _holds_work(path: Path) -> bool:
    try:
        return any(cell.outputs or not cell.is_stamped for cell in read_cells(path.read_bytes()))
    except Unreadable:
        return True
