"""From a download to each student's one file for each lesson, or the reason why there is none."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from ...errors import TextcatError
from ..lms.download import File, clean_name
from ..lms.owner import Owner
from ..lms.systems import SYSTEM_FILES, owners_of
from ..notebook.lessons import Course
from . import different_people
from .pick_file import Submission, choose, examine


@dataclass
class Intake:
    system: str = "folders"
    lessons: list[str] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    """What the download says of a student's lesson. It leaves all the others alone."""
    students: dict[str, Owner] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Each file that is not graded, and why."""
    candidates: list[list[Submission]] = field(default_factory=list)
    """For each submission, the readable notebooks that it was chosen from."""


def identity(files: list[File]) -> str:
    """The same for the same download, wherever it lies."""
    listing = sorted((str(file.path), file.size) for file in files)
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:16]


def take_in(source: Path, files: list[File], course: Course, only: str | None) -> Intake:
    intake, handed_in = _read(source, files, course, only)
    counts = Counter(name for own in handed_in.values() for name in _lessons_in(own))
    if not counts or (only and intake.system != "folders" and only not in counts):
        examples = "".join(
            f"\n  {path} {reason}" for path, reason in _reasons(intake, handed_in)[:5]
        )
        raise TextcatError(
            f"No student's notebook for {only or 'this course'} was found in {source}. It must be "
            f"an LMS's download, or hold one folder a student. Lessons of your own need --course."
            + examples
        )
    if intake.system == "folders":
        _sort_folders(intake, handed_in, source, course, only)
    else:
        _sort_assignment(intake, handed_in, counts, only)
    different_people.refuse_if_usual(intake.candidates)
    intake.skipped = list(dict(intake.skipped).items())
    return intake


def _read(
    source: Path, files: list[File], course: Course, only: str | None
) -> tuple[Intake, dict[str, list[Submission]]]:
    real = [file for file in files if not SYSTEM_FILES.search(str(file.path))]
    owners = owners_of(real, list(course.lessons), source.is_file())
    intake, handed_in = Intake(), dict[str, list[Submission]]()
    for file in tqdm(files, "Reading", unit="file", disable=None, leave=False):
        if not (owner := owners.get(file.path)):
            reason = "belongs to no student" if file.path in owners else "is a system file"
            intake.skipped.append((str(file.path), reason))
            continue
        intake.system, intake.students[owner.id] = owner.system, owner
        own = handed_in.setdefault(owner.id, [])
        for one in examine(file, owner, course, only):
            if one.is_checkpoint:
                intake.skipped.append((str(one.path), "is a Jupyter checkpoint"))
            else:
                own.append(one)
    return intake, handed_in


def _sort_assignment(
    intake: Intake, handed_in: dict[str, list[Submission]], counts: Counter[str], only: str | None
) -> None:
    """An LMS's download is one assignment: the lesson that most students handed in."""
    commonest = [name for name, count in counts.items() if count == max(counts.values())]
    if not only and len(commonest) > 1:
        listed = "".join(f"\n  {name}" for name in sorted(commonest))
        raise TextcatError(
            f"Name this download's lesson with --lesson. The candidates are:{listed}"
        )
    lesson = only or commonest[0]
    intake.lessons = [lesson]
    for student, own in sorted(handed_in.items()):
        ours = [one for one in own if one.lesson in (lesson, "")]
        strays = [one.as_stray(lesson) for one in own if one.lesson not in (lesson, "")]
        intake.skipped += [(str(one.path), one.problem) for one in strays]
        # If most handed in another lesson, this is more likely that lesson's download.
        if lesson in commonest or not strays or lesson in _lessons_in(own):
            _add(intake, intake.students[student], lesson, ours, strays)


def _sort_folders(
    intake: Intake,
    handed_in: dict[str, list[Submission]],
    source: Path,
    course: Course,
    only: str | None,
) -> None:
    folders = [path for path in source.glob("*/") if not path.name.startswith((".", "__"))]
    paths = {clean_name(path.name): path for path in folders if path.is_dir()}
    intake.students = {name: Owner(name) for name in paths} | intake.students
    places = {path.name for path in course.released.iterdir()}

    def place(one: Submission) -> str:
        return next((part for part in one.path.parts if part in places), "")

    def is_stray(one: Submission, own: list[Submission]) -> bool:
        """It lies in another lesson's folder, and would replace work that is not at hand."""
        is_misplaced = place(one) not in ("", one.lesson) and one.lesson not in ("", only)
        return is_misplaced and one.lesson not in map(place, own)

    counted = {s: [one for one in own if not is_stray(one, own)] for s, own in handed_in.items()}
    seen = {name for own in counted.values() for name in _lessons_in(own)}
    intake.lessons = [only] if only else [name for name in course.lessons if name in seen]
    for student, owner in sorted(intake.students.items()):
        own = counted.get(student, [])
        strays = [one.as_stray(place(one)) for one in handed_in.get(student, []) if one not in own]
        intake.skipped += [(str(one.path), one.problem) for one in strays]
        rest = own.copy()
        for lesson in intake.lessons:
            ours = [one for one in own if (one.lesson or place(one) or lesson) == lesson]
            if _lessons_in(own) and not any(
                one.lesson or place(one) or one.is_damaged for one in ours
            ):
                ours = []
            rest = [one for one in rest if one not in ours]
            here = [one for one in strays if place(one) == lesson]
            if ours or here or (student in paths and (paths[student] / lesson).is_dir()):
                _add(intake, owner, lesson, ours, here)
        unasked = "is {}, which was not asked for"
        intake.skipped += [(str(o.path), o.problem or unasked.format(o.lesson)) for o in rest]
    if not intake.lessons:
        raise TextcatError(
            f"Each notebook in {source} lies in the folder of another lesson than its own. Move "
            "them, or name their lesson with --lesson."
        )


def _add(
    intake: Intake, owner: Owner, lesson: str, own: list[Submission], strays: list[Submission]
) -> None:
    chosen, passed_over = choose(owner, lesson, own, strays)
    if readable := [one for one in own if one.repaired]:
        intake.candidates.append(readable)
        chosen.doubts += filter(None, [different_people.doubt_about(readable)])
    intake.submissions.append(chosen)
    intake.skipped += passed_over


def _lessons_in(own: list[Submission]) -> set[str]:
    return {one.lesson for one in own} - {""}


def _reasons(intake: Intake, handed_in: dict[str, list[Submission]]) -> list[tuple[str, str]]:
    found = (one for own in handed_in.values() for one in own)
    return intake.skipped + [(str(one.path), one.problem or f"is {one.lesson}") for one in found]
