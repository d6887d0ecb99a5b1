"""The folder that a site is written to. It may be a git checkout, with files of its own."""

import contextlib
from functools import cached_property
from pathlib import Path

from ....errors import TextcatError
from ....files import files_in, write_atomically

WRITTEN = ".textcat-site"
# What a new repository for GitHub Pages has.
OF_THE_HOST = "CNAME", "LICENSE", "README.md"


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self.root, note = root, root / WRITTEN
        self.earlier = set(note.read_text("utf-8").splitlines()) if note.exists() else set()
        others = [p.name for p in root.glob("[!.]*") if p.name not in OF_THE_HOST]
        if others and not note.exists():
            raise TextcatError(
                f"{root} holds {min(others)}, and is not a site that `textcat publish` wrote. "
                "Choose a new or empty folder."
            )

    @cached_property
    def others(self) -> dict[str, bytes]:
        """What somebody else has put there, which the host will serve too."""
        names = {path.as_posix() for path in files_in(self.root)} - self.earlier
        return {name: (self.root / name).read_bytes() for name in sorted(names)}

    @property
    def lessons(self) -> set[str]:
        pages = (Path(name) for name in self.earlier)
        return {page.parent.name for page in pages if page.match("lessons/*/index.html")}

    def write(self, files: dict[str, bytes]) -> None:
        # Without it, GitHub Pages leaves out any file whose name starts with an underscore.
        files = files | {".nojekyll": b""}
        self._note(self.earlier | files.keys())
        for name, content in files.items():
            write_atomically(self.root / name, content)
        for path in (self.root / name for name in self.earlier - files.keys()):
            if path.resolve().is_relative_to(self.root.resolve()):
                path.unlink(missing_ok=True)
                with contextlib.suppress(OSError):
                    path.parent.rmdir()
        self._note(set(files))

    def _note(self, names: set[str]) -> None:
        write_atomically(self.root / WRITTEN, "".join(f"{name}\n" for name in sorted(names)))
