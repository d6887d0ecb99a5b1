"""Among a student's files for one lesson, the one to grade. Doubt is never a quiet 0."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Self

from ...catalogue import COURSE_FILE
from ..lms.download import File, files_inside
from ..lms.owner import Owner
from ..lms.systems import SYSTEM_FILES, is_paperwork
from ..notebook.lessons import Course
from ..notebook.reading import Unreadable, read_cells
from ..notebook.repair import Repaired, repair
from ..notebook.which_lesson import recognise

# Files that were copied or downloaded together differ in date by chance.
SAME_TIME_SECONDS = 60
# In bytes. A shorter text is a remark, such as "Sorry", and no answer.
SHORTEST_TEXT = 20
# In bytes. Larger data is left in the download, or a corpus could be stored once for each student.
LARGEST_DATA = 1_000_000
DATA = ".py", ".pyc", ".csv", ".tsv", ".json", ".npy", ".npz", ".pkl", ".pickle", ".joblib"


@dataclass(eq=False)
class Submission:
    """A file that a student handed in; without `file`, the fact that there is none to grade."""

    owner: Owner
    lesson: str
    """Empty if the file does not tell."""
    file: File | None = None
    repaired: Repaired | None = None
    digest: str = ""
    problem: str = ""
    is_damaged: bool = False
    """It was meant to be a notebook, or to hold one."""
    is_document: bool = False
    """It is no lesson, but may hold written answers."""
    is_own_data: bool = False
    """It is code or data that the course did not hand out."""
    doubts: list[str] = field(default_factory=list)
    """Why this may be the wrong file, or the wrong lesson."""
    documents: list[File] | None = None
    """The documents that came with it; None for a copy that was kept from an earlier download."""
    other_files: list[File] = field(default_factory=list)

    @property
    def path(self) -> PurePosixPath:
        return self.file.path if self.file else PurePosixPath()

    @property
    def attempts(self) -> int:
        return self.repaired.attempts if self.repaired else 0

    @property
    def is_checkpoint(self) -> bool:
        return ".ipynb_checkpoints" in self.path.parts

    def as_stray(self, wanted: str) -> Self:
        return replace(self, repaired=None, problem=f"is {self.lesson}, not {wanted}")


def examine(file: File, owner: Owner, course: Course, wanted: str | None) -> list[Submission]:
    """What the file is; for a zip, what each file in it is."""
    try:
        is_zip = file.path.suffix.lower() == ".zip" and not file.is_link
        members = (is_zip and files_inside(file)) or [file]
    except Unreadable as problem:
        return [Submission(owner, "", file, problem=str(problem), is_damaged=True)]
    own = (
        one for one in members if not SYSTEM_FILES.search(str(one.path)) and not is_paperwork(one)
    )
    return [_examine_one(member, owner, course, wanted) for member in own]


def _examine_one(file: File, owner: Owner, course: Course, wanted: str | None) -> Submission:
    if file.is_link:
        return Submission(owner, "", file, problem="is a link")
    start = b""
    try:
        start = file.read(first=100_000)
        if file.path.suffix.lower() != ".ipynb" and not re.match(rb'(?s)\W*\{.*"cell_type"', start):
            return _other_file(file, owner, course, "is not a notebook")
        content = file.read()
        cells = read_cells(content)
        if found := recognise(course, cells, wanted or "", file.path.name, str(file.path)):
            lesson, digest = found.lesson, hashlib.sha256(content).hexdigest()
            doubts = [found.doubt] if found.doubt else []
            return Submission(
                owner, lesson.name, file, repair(lesson, cells), digest, doubts=doubts
            )
    except (Unreadable, RecursionError) as problem:
        guess = _guess_lesson(file, start, course)
        return Submission(owner, guess, file, problem=str(problem), is_damaged=True)
    return _other_file(file, owner, course, "is not one of this course's graded lessons")


def _other_file(file: File, owner: Owner, course: Course, problem: str) -> Submission:
    """Canvas and others put their own words before a file's name."""
    is_ours = file.path.name.endswith(course.file_names)
    is_hidden = any(part.startswith((".", "__")) for part in file.path.parts)
    is_data = file.path.suffix.lower() in DATA
    is_remark = file.size < SHORTEST_TEXT and file.path.suffix.lower() in (".txt", ".html", ".md")
    found = Submission(owner, "", file, problem=problem)
    if file.size > 0 and not (is_ours or is_hidden):
        found.is_document = not (is_data or is_remark)
        found.is_own_data = not found.is_document and file.size <= LARGEST_DATA
    return found


def _guess_lesson(file: File, start: bytes, course: Course) -> str:
    for name, lesson in course.lessons.items():
        if any(f'"{cell.id}"'.encode() in start for cell in lesson.cells("answer")):
            return name
    return next((name for name in course.lessons if name in str(file.path)), "")


def choose(
    owner: Owner, lesson: str, own: list[Submission], strays: list[Submission]
) -> tuple[Submission, list[tuple[str, str]]]:
    """(the submission, each of `own` that is not graded and why)."""
    readable = [one for one in own if one.repaired]
    most = max((one.attempts for one in readable), default=0)
    best = _latest([one for one in readable if one.attempts == most]) if readable else None
    failure = _failure(best, own, strays)
    if failure:
        why = f"was not graded: {failure.problem}"
        return replace(failure, lesson=lesson), [(str(o.path), o.problem or why) for o in own]
    if not best:
        return Submission(owner, lesson), [(str(one.path), one.problem) for one in own]
    best.documents = [one.file for one in own if one.is_document and one.file]
    best.other_files = [one.file for one in own if one.is_own_data and one.file]
    reasons = [(str(one.path), one.problem) for one in own if one.problem]
    for other in (one for one in readable if one is not best):
        why = "has more answers" if most > other.attempts else "is later"
        reasons.append((str(other.path), f"gave way to {best.path.name}, which {why}"))
        if other.attempts and _latest([best, other]) is other:
            best.doubts.append(f"{other.path.name} is later, but has fewer answers")
    return best, reasons


def _failure(
    best: Submission | None, own: list[Submission], strays: list[Submission]
) -> Submission | None:
    """The file that may hold the student's real work, and cannot be graded."""
    damaged = [one for one in own if one.is_damaged]
    if best and best.attempts:
        later = [one for one in damaged if _latest([one, best]) is one]
        suspects, beside = later, f", and may be later than {best.path.name}"
    else:
        others = [one for one in own if one.problem and one.path.name != COURSE_FILE]
        suspects = damaged or strays or others
        beside = f", and {best.path.name} is untouched" if best else ""
    if not suspects:
        return None
    last = _latest(suspects)
    return replace(last, problem=f"{last.path.name} {last.problem}{beside}")


def _latest(some: list[Submission]) -> Submission:
    """By the LMS's upload, then by date, then by a number like (1) or -1. On a tie, the first."""
    last_upload = max(one.owner.upload for one in some)
    dates = {one: one.file.modified for one in some if one.file and one.owner.upload == last_upload}
    recent = [one for one, date in dates.items() if date > max(dates.values()) - SAME_TIME_SECONDS]

    def version(one: Submission) -> tuple[int, bool, float]:
        assert one.file
        found = re.search(r"(?:\((\d{1,4})\)|-(?:Copy)?(\d{1,4}))$", one.path.stem)
        # An empty file from the same moment holds nothing that could be lost.
        return int(found[1] or found[2]) if found else 0, bool(one.file.size), dates[one]

    return max(recent, key=version)
