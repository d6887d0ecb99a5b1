"""What a run is to do. All that can refuse it is found here, before anything is written."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import TextcatError
from ..ledger.folder import GradingFolder
from ..lms.download import File
from ..lms.sheet import Sheet
from ..notebook.fit_to_grade import require_fit_to_grade
from ..notebook.lessons import Course, Lesson
from ..policy.policy_file import Policy
from ..reports.pages import GRADES
from ..reports.stale_upload import OUTDATED, UPLOAD
from ..runner.limits import Limits
from . import roster
from .intake import Intake, identity, take_in


@dataclass
class Request:
    source: Path
    out: Path
    jobs: int
    course: Path | None = None
    lesson: str | None = None
    seed: str | None = None
    cpu_seconds: int | None = None
    memory_mb: int | None = None
    sheet: Sheet | None = None
    overwrite: bool = False
    no_sandbox: bool = False
    """Whether the instructor agrees that students' code runs even where there is no sandbox."""


@dataclass
class GradingPlan:
    request: Request
    folder: GradingFolder
    course: Course
    lessons: list[Lesson]
    limits: Limits
    policy: Policy
    intake: Intake
    """Each student's one file for each lesson, recognised and repaired."""
    matches: roster.Matches
    """Each student's lines in the LMS's export."""
    settings: dict[str, Any]
    """What the folder is to remember for the next run."""


def plan_run(request: Request, files: list[File]) -> GradingPlan:
    _refuse_overlap(request)
    folder = GradingFolder(request.out)
    course, stored = folder.course(request.course), folder.settings
    policy = Policy(folder)
    policy.require_lessons_among(course.lessons)
    download, downloads = identity(files), stored.get("downloads", {})
    named = {download: course.lesson(request.lesson).name} if request.lesson else {}
    intake = take_in(request.source, files, course, (downloads | named).get(download))
    lessons = [course.lessons[name] for name in intake.lessons]
    for lesson in lessons:
        require_fit_to_grade(course, lesson)
    matches = roster.match(request.sheet, intake) if request.sheet else {}
    limits = _limits(request, Limits(*stored.get("limits", ())))
    settings: dict[str, Any] = {
        "limits": limits,
        "downloads": downloads if intake.system == "folders" else downloads | named,
        "columns": _columns(request, intake, stored.get("columns", {})),
    }
    if request.course or "course" not in stored:
        settings["course"] = folder.whereabouts(request.course)
    if request.no_sandbox:
        settings["no_sandbox"] = True
    return GradingPlan(request, folder, course, lessons, limits, policy, intake, matches, settings)


def _limits(request: Request, stored: Limits) -> Limits:
    return Limits(request.cpu_seconds or stored.cpu_seconds, request.memory_mb or stored.memory_mb)


def _columns(request: Request, intake: Intake, filled: dict[str, str]) -> dict[str, str]:
    """Which lesson each column of the gradebook stands for. Moodle's are all called Grade."""
    sheet, lesson = request.sheet, intake.lessons[0]
    if not sheet or sheet.system == "Moodle":
        return filled
    title = sheet.table.header[sheet.column]
    if filled.get(title, lesson) != lesson and not request.lesson:
        raise TextcatError(
            f"The column {title!r} was filled from {filled[title]}, but this download is {lesson}. "
            f"Choose another --column or, if it is the right one, add --lesson {lesson}."
        )
    return filled | {title: lesson}


def _refuse_overlap(request: Request) -> None:
    source, out, sheet = request.source.resolve(), request.out.resolve(), request.sheet
    if out.is_relative_to(source):
        raise TextcatError(
            "The --out folder must lie outside the submissions, which stay untouched."
        )
    if sheet and sheet.table.path.resolve() in (out / UPLOAD, out / OUTDATED, out / GRADES):
        raise TextcatError(
            f"{sheet.table.path} is written by this command. Pass the LMS's own export."
        )
