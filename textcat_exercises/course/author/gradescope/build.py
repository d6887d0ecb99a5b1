"""`textcat gradescope`: a zip with the package, one lesson, a secret and the two scripts."""

import contextlib
import json
import re
import secrets
import zipfile
from importlib.metadata import requires
from pathlib import Path

import nbformat

from ....files import write_atomically
from ...notebook.fit_to_grade import require_fit_to_grade
from ...notebook.lessons import RELEASED, Course, Lesson
from ..archives import package_files, zipped

SCRIPTS = "setup.sh", "run_autograder"
SETTINGS = "settings.json"
NOT_NEEDED = (
    "beautifulsoup4",
    "ipykernel",
    "jupyter-client",
    "jupyter-server",
    "jupyterlab",
    "nbclient",
    "nbconvert",
    "nbgrader",
)


def build(course: Course, lesson: Lesson, out: Path) -> None:
    require_fit_to_grade(course, lesson)
    # A checkout on Windows may have given the scripts line ends that bash refuses.
    files = {name: Path(__file__).with_name(name).read_text("utf-8").encode() for name in SCRIPTS}
    files[SETTINGS] = json.dumps({"lesson": lesson.name, "secret": _secret(out)}).encode()
    wanted = (line for line in requires("textcat-exercises") or [] if "extra ==" not in line)
    needed = (line for line in wanted if re.split(r"[^\w-]", line)[0] not in NOT_NEEDED)
    files["requirements.txt"] = "\n".join(needed).encode()
    files |= package_files()
    # The other lessons are there so that a student can be told which one they uploaded.
    for one in course.lessons.values():
        files[f"{RELEASED}/{one.name}/{one.name}.ipynb"] = nbformat.writes(one.template).encode()
    for name, content in lesson.companions.items():
        files[f"{RELEASED}/{lesson.name}/{name.as_posix()}"] = content
    write_atomically(out, zipped(files, executable=SCRIPTS))


def _secret(out: Path) -> str:
    """An autograder that is built again keeps its secret, so that a regrade has the same inputs."""
    with (
        contextlib.suppress(OSError, KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(out) as earlier,
    ):
        return json.loads(earlier.read(SETTINGS))["secret"]
    return secrets.token_hex(16)
