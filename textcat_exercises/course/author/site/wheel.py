"""A wheel of the installed package, with one course as the one that `textcat start` opens."""

import base64
import csv
import hashlib
import io
import re
from importlib.metadata import distribution

from ....files import PACKAGE
from ...notebook.lessons import RELEASED
from ..archives import package_files, zipped
from .manual import IN_PACKAGE, manual_files

ABOUT_WHEEL = b"Wheel-Version: 1.0\nGenerator: textcat\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_with(notebooks: dict[str, bytes]) -> tuple[str, bytes]:
    """(its name, its content). Other content has another version, so pip installs it anew."""
    files, installed = package_files(), distribution("textcat-exercises")
    for folder, added in ((IN_PACKAGE, manual_files()), (RELEASED, notebooks)):
        files |= {f"{PACKAGE.name}/{folder}/{name}": content for name, content in added.items()}
    digest = hashlib.sha256(_record(files)).hexdigest()[:10]
    version = f"{installed.version.partition('+')[0]}+site{digest}"
    # What follows the headers is the README, which is not for students.
    headers = (installed.read_text("METADATA") or "").partition("\n\n")[0]
    info = f"{PACKAGE.name}-{version}.dist-info"
    files |= {
        f"{info}/METADATA": re.sub("(?m)^Version: .*", f"Version: {version}", headers).encode(),
        f"{info}/WHEEL": ABOUT_WHEEL,
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    files[f"{info}/RECORD"] = _record(files) + f"{info}/RECORD,,\n".encode()
    return f"{PACKAGE.name}-{version}-py3-none-any.whl", zipped(files)


def _record(files: dict[str, bytes]) -> bytes:
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        table.writerow([name, f"sha256={digest.decode()}", len(content)])
    return text.getvalue().encode()
