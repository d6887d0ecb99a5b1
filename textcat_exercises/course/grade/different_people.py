"""Telling from their names that the notebooks of one owner may be several people's."""

import re
from collections import Counter
from itertools import combinations

from ..lms.owner import UnclearDownload
from .pick_file import Submission

# Other systems say whose a file is in a way that no student's own name for it can imitate.
GUESSED = "folders", "Canvas"
# No class hands in this many differently named notebooks a student, on average.
TOO_MANY = 3
# How one student's versions of a notebook differ. A number counts only in such company.
VERSION = re.compile(
    r"(?<![^\W_])((copy|v|version|final|draft|try|attempt|old|new|latest|backups?|fixed|updated|of|"
    r"my|late|untitled|original|template|solutions?|solved|answers?|submitted|work|course)"
    r"(\d{1,2}|(?<=copy|sion|empt)[ _-]\d{1,2})?|20\d\d[_-]\d\d?[_-]\d\d?)(?![^\W_])|\(\d+\)"
)

Words = tuple[str, ...]


def doubt_about(readable: list[Submission]) -> str:
    """Two of an owner's notebooks for one lesson, if each has a word that the other lacks."""
    # Among several students, Canvas's name and id together leave no doubt.
    names = _names_of([one for one in readable if one.owner.system == "folders"])
    for first, second in combinations(names, 2):
        own, other = Counter(names[first]), Counter(names[second])
        is_reordered = own == other and names[first] != names[second]
        if is_reordered or (own - other and other - own):
            return _both(first, second)
    return ""


def refuse_if_usual(handed_in: list[list[Submission]]) -> None:
    """One odd student is held for a person. If the whole download is odd, it was misread."""
    distinct = [
        [*{words: one for one, words in _names_of(own).items()}.values()] for own in handed_in
    ]
    is_one_owner = len({one.owner.name or one.owner.id for own in handed_in for one in own}) == 1
    most = max(distinct, key=len, default=[])
    if len(most) > 1 and (is_one_owner or sum(map(len, distinct)) >= TOO_MANY * len(distinct)):
        doubts = [_both(*most[:2])]
    else:
        doubts = list(map(doubt_about, handed_in))
    if any(doubts) and 2 * sum(map(bool, doubts)) >= len(doubts):
        raise UnclearDownload(
            f"{max(doubts, key=bool)}, but would count as one student's. If they are one "
            "student's, keep only one."
        )


def _both(first: Submission, second: Submission) -> str:
    return f"{first.path} and {second.path} may be different people's work"


def _names_of(readable: list[Submission]) -> dict[Submission, Words]:
    """An untouched notebook is nobody's work."""
    own = [one for one in readable if one.owner.system in GUESSED and one.attempts]
    paths = {one: str(one.path.with_suffix("")).casefold() for one in own}
    names = {}
    for one, path in paths.items():
        # Canvas and browsers number a second file of one name.
        first = re.sub(r"-\d{1,2}$", "", path)
        name = (first if first in paths.values() else path).replace(one.lesson.casefold(), " ")
        names[one] = tuple(re.findall(r"[^\W_]+", VERSION.sub(" ", name)))
    return names
