"""Telling from their names that the notebooks of one owner may be several people's."""

import re
from collections.abc import Iterable
from itertools import combinations

from ..lms.owner import UnclearDownload
from .pick_file import Submission

# Other systems say whose a file is in a way that no student's own name for it can imitate.
GUESSED = "folders", "Canvas"
# Words by which one student's versions of a notebook differ.
VERSION = re.compile(
    r"(copy|v|version|final|draft|try|attempt|old|new|latest|backups?|fixed|updated|of|my|late|"
    r"untitled|original|template|solutions?|solved|answers?|submission|submitted|work|notebook|"
    r"homework|hw|lab|assignment|exercises?|lesson|course)\d{0,2}|\d\d?|20\d\d([01]\d[0-3]\d)?"
)


def doubt_about(readable: list[Submission]) -> str:
    """Two of an owner's notebooks for one lesson, if each has a name that the other lacks."""
    names = {one: _names_in(one) for one in readable if one.owner.system in GUESSED}
    for first, second in combinations(names, 2):
        if names[first] - names[second] and names[second] - names[first]:
            return f"{first.path} and {second.path} may be different people's work"
    return ""


def refuse_if_usual(doubts: Iterable[str]) -> None:
    """One odd student is held for a person. If most are odd, the layout was misread."""
    doubts = list(doubts)
    if 2 * sum(map(bool, doubts)) > len(doubts):
        raise UnclearDownload(f"{max(doubts, key=bool)}, but would count as one student's.")


def _names_in(one: Submission) -> set[str]:
    parts = one.path.with_suffix("").parts
    words = {word for part in parts for word in re.findall(r"[^\W_]+", part.casefold())}
    words -= set(one.lesson.casefold().split("_"))
    if one.owner.system == "Canvas":
        # Its own numbers and suffixes differ from upload to upload.
        words = {word for word in words if not re.fullmatch(r"[a-f]*\d[\da-f]*", word)}
    return {word for word in words if not VERSION.fullmatch(word)} | set(filter(str.isdigit, parts))
