"""`textcat gradescope`: a zip with the package, one lesson, a secret and the two scripts."""

import contextlib
import io
import json
import re
import secrets
import zipfile
from importlib.metadata import requires
from pathlib import Path

import nbformat

from ....files import PACKAGE, write_atomically
from ...notebook.fit_to_grade import require_fit_to_grade
from ...notebook.lessons import RELEASED, Course, Lesson

SCRIPTS = "setup.sh", "run_autograder"
SETTINGS = "settings.json"
NOT_NEEDED = (
    "ipykernel",
    "jupyter-client",
    "jupyter-server",
    "jupyterlab",
    "nbclient",
    "nbgrader",
)


def build(course: Course, lesson: Lesson, out: Path) -> None:
    require_fit_to_grade(course, lesson)
    files = {name: Path(__file__).with_name(name).read_bytes() for name in SCRIPTS}
    files[SETTINGS] = json.dumps({"lesson": lesson.name, "secret": _secret(out)}).encode()
    wanted = (line for line in requires("textcat-exercises") or [] if "extra ==" not in line)
    needed = (line for line in wanted if re.split(r"[^\w-]", line)[0] not in NOT_NEEDED)
    files["requirements.txt"] = "\n".join(needed).encode()
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE.parent)
        if path.is_file() and not {"__pycache__", RELEASED} & set(name.parts):
            files[name.as_posix()] = path.read_bytes()
    # The other lessons are there so that a student can be told which one they uploaded.
    for one in course.lessons.values():
        files[f"{RELEASED}/{one.name}/{one.name}.ipynb"] = nbformat.writes(one.template).encode()
    for name, content in lesson.companions.items():
        files[f"{RELEASED}/{lesson.name}/{name.as_posix()}"] = content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.create_system, entry.external_attr = (
                3,
                (0o100755 if member in SCRIPTS else 0o100644) << 16,
            )
            # A checkout on Windows may have given the scripts line ends that bash refuses.
            data = content.replace(b"\r\n", b"\n") if member in SCRIPTS else content
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_atomically(out, packed.getvalue())


def _secret(out: Path) -> str:
    """An autograder that is built again keeps its secret, so that a regrade has the same inputs."""
    with (
        contextlib.suppress(OSError, KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(out) as earlier,
    ):
        return json.loads(earlier.read(SETTINGS))["secret"]
    return secrets.token_hex(16)
