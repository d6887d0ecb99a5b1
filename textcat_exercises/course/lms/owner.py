"""Whose a downloaded file is."""

from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import TextcatError


class UnclearDownload(TextcatError):
    def __init__(self, why: str) -> None:
        super().__init__(
            f"Nothing was graded, since it is not certain whose files these are. {why} Use the "
            "LMS's download as it came, or give each student a folder of their own, as in "
            "submissions/ann/lab.ipynb, and grade the folder that holds those."
        )


class Owner(NamedTuple):
    """It follows from the download alone, and never from a flag."""

    id: str
    name: str = ""
    late: bool | None = None
    """None where the download does not tell."""
    upload: int = 0
    """A number that grows with each upload, where the LMS gives one."""
    return_as: str = ""
    """The name under which the LMS takes a feedback file for this submission."""
    system: str = "folders"
    time: str = ""
    """When it was handed in, in local time and ISO's form, where the download tells."""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


Owners = dict[PurePosixPath, Owner | None]
