"""The zips that a course is handed out in."""

import io
import zipfile
from collections.abc import Collection, Mapping

from ...files import PACKAGE
from ..notebook.lessons import RELEASED

UNIX = 3


def package_files() -> dict[str, bytes]:
    """The package as it is installed, without any course."""
    names = (path.relative_to(PACKAGE.parent) for path in sorted(PACKAGE.rglob("*")))
    return {
        name.as_posix(): (PACKAGE.parent / name).read_bytes()
        for name in names
        if (PACKAGE.parent / name).is_file()
        and not any(part in ("__pycache__", RELEASED) or part[0] == "." for part in name.parts)
    }


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """The same files give the same bytes, since a bare ZipInfo has a fixed date."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry, mode = zipfile.ZipInfo(name), 0o100755 if name in executable else 0o100644
            entry.create_system, entry.external_attr = UNIX, mode << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
