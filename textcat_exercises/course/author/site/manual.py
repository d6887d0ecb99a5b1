"""The students' part of the manual. An installed package has its own copy."""

from ....files import PACKAGE, files_in

IN_PACKAGE = "manual"


def manual_files() -> dict[str, bytes]:
    folder = PACKAGE / IN_PACKAGE
    folder = folder if folder.is_dir() else PACKAGE.parent / "docs" / "taking"
    return {name.as_posix(): (folder / name).read_bytes() for name in files_in(folder)}
