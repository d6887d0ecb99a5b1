"""The address from which Colab installs the package. Students can read all that is there."""

import contextlib
import json
import re
import subprocess
import tarfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ...errors import TextcatError
from ...files import PACKAGE
from ..notebook.lessons import MASTERS

ARCHIVES = (".whl", ".zip", ".tar.gz")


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
        "reach, such as the wheel that `textcat publish` writes."
    )


def warnings_about(source: str) -> list[str]:
    parts, warnings = urlsplit(source), []
    if not parts.hostname:
        warnings.append(f"{source} must be on each student's Colab runtime, as a mounted Drive is.")
    if parts.username:
        warnings.append("Students can read the name and the password or token in this address.")
    if not parts.path.endswith(".whl"):
        warnings.append(f"Students can read all that is there. See that it has no {MASTERS}/.")
    return warnings


def refuse_if_it_has_masters(source: str, course: Path | None) -> None:
    """It goes by what this machine knows, and asks no other."""
    place, clones = _place(source), [PACKAGE.parent, Path(), *filter(None, [course])]
    known = [remote for clone in clones if _has_masters(clone) for remote in _remotes(clone)]
    # Whatever repository this package came from has the masters in its history.
    origin = json.loads(distribution("textcat-exercises").read_text("direct_url.json") or "{}")
    known += [origin["url"]] if "vcs_info" in origin else []
    is_known = any(re.match(re.escape(_place(one)) + "(/|$)", place) for one in known)
    path = urlsplit(source).path
    is_local = not urlsplit(source).hostname
    local = (Path(url2pathname(one)) for one in (path, path.rpartition("@")[0]) if one and is_local)
    if (is_known and not path.endswith(".whl")) or any(map(_has_masters, local)):
        raise TextcatError(
            f"{source} holds {MASTERS}/, so students could read the model answers and rubrics. "
            "`textcat publish` writes Colab notebooks, and a wheel for them that has neither."
        )


def _place(address: str) -> str:
    """
    >>> _place("git@Example.edu:a/b.git"), _place("git+https://me@example.edu/a/b/@v1")
    ('example.edu/a/b', 'example.edu/a/b')
    """
    parts = urlsplit(re.sub(r"^([^/:]+):(?!/)", r"ssh://\1/", address))
    path = parts.path.partition("@")[0].rstrip("/").removesuffix(".git")
    return f"{parts.hostname or ''}{path}".lower()


def _has_masters(path: Path) -> bool:
    if path.is_dir():
        return (path / MASTERS).is_dir() or bool(_git(path, "log", "--all", "-1", "--", MASTERS))
    names: list[str] = []
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    with contextlib.suppress(OSError, tarfile.TarError), tarfile.open(path) as tar:
        names = tar.getnames()
    return any(MASTERS in PurePosixPath(name).parts for name in names)


def _remotes(clone: Path) -> list[str]:
    return [line.split()[1] for line in _git(clone, "remote", "-v").splitlines() if "(" in line]


def _git(folder: Path, *arguments: str) -> str:
    """Empty where there is no git, or no repository."""
    with contextlib.suppress(OSError):
        command = ["git", "-C", str(folder), *arguments]
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    return ""
