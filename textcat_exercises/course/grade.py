"""`textcat grade`, from the submissions to everything that it writes."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import TextcatError
from ..files import write_atomically
from . import roster
from .intake import Intake, identity, take_in
from .ledger.folder import GradingFolder
from .ledger.work import Work
from .lms.download import open_files
from .lms.sheet import Sheet
from .reports.changes import changes_of
from .reports.pages import GRADES, write_reports
from .runner.limits import Limits
from .runner.results import Runner
from .runner.seed import grading_seed

UPLOAD, OUTDATED = "upload.csv", "upload-outdated.csv"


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


@dataclass
class Summary:
    works: list[Work] = field(default_factory=list)
    regraded: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Without the files that a failed row names already."""
    changes: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    filled: int = 0
    not_filled: list[str] = field(default_factory=list)


@contextlib.contextmanager
def grade_class(request: Request) -> Iterator[Summary]:
    """The changes count as told only once the caller is through with the summary."""
    _refuse_overlap(request)
    folder, sheet, summary = GradingFolder(request.out), request.sheet, Summary()
    course, settings = folder.course(request.course), folder.settings
    stored = Limits(*settings.get("limits", ()))
    limits = Limits(
        request.cpu_seconds or stored.cpu_seconds, request.memory_mb or stored.memory_mb
    )
    with contextlib.ExitStack() as stack:
        files = stack.enter_context(open_files(request.source))
        download = identity(files)
        named = {download: course.lesson(request.lesson).name} if request.lesson else {}
        only = (settings.get("downloads", {}) | named).get(download)
        intake = take_in(request.source, files, course, only)
        lessons = [course.lessons[name] for name in intake.lessons]
        matches = roster.match(sheet, intake) if sheet else {}
        columns = _columns(request, intake, settings.get("columns", {}))
        stack.enter_context(_lock(folder))
        private = [request.source, request.out, course.root]
        seed = grading_seed(request.out, request.seed)
        runner = stack.enter_context(Runner(lessons, seed, limits, private))
        # nbgrader takes seconds to import, which the runner spends on warming up.
        from .grade_queue import Queue
        from .ledger.opening import open_ledger

        ledger = stack.enter_context(open_ledger(folder))
        downloads = settings.get("downloads", {}) | (named if intake.system != "folders" else {})
        ledger.remember(limits=limits, downloads=downloads, columns=columns)
        if request.course or "course" not in settings:
            ledger.remember(course=folder.whereabouts(request.course))
        elif settings["course"]:
            summary.notices.append(f"Graded by the course in {course.root}, as before.")
        for lesson in lessons:
            summary.regraded += Queue(ledger, runner, request.jobs).grade(lesson, intake)
            if sheet:
                roster.take_roster(ledger, lesson, sheet, matches)
            summary.works += ledger.works(lesson).values()
        _summarize(summary, intake)
        if sheet:
            ledger.remember(upload=intake.lessons)
            _write_upload(request, sheet, matches, summary)
        elif (folder.root / UPLOAD).exists():
            summary.notices.append(_earlier_upload(folder, summary.works))
        others = [folder.lesson(name) for name in ledger.lessons() if name not in intake.lessons]
        rest = [work for lesson in others for work in ledger.works(lesson).values()]
        write_reports(folder, summary.works, rest, intake.skipped)
        yield summary
        for work in summary.works:
            work.reported = work.standing
        ledger.save(summary.works)


def _write_upload(
    request: Request, sheet: Sheet, matches: roster.Matches, summary: Summary
) -> None:
    works = {work.owner.id: work for work in summary.works}
    grades, summary.not_filled = roster.fill(sheet, works, matches, request.overwrite)
    for student, lines in matches.items():
        entered = (f"{grades[x]:g} of {x.maximum:g}" for x in lines if x in grades)
        works[student].entered = [next(entered, ""), works[student].total]
    write_atomically(request.out / UPLOAD, sheet.upload(grades))
    summary.filled = len(grades)


def _summarize(summary: Summary, intake: Intake) -> None:
    failed = {str(one.path) for one in intake.submissions if one.problem}
    summary.skipped = [(path, reason) for path, reason in intake.skipped if path not in failed]
    summary.changes = [change for work in summary.works for change in changes_of(work)]
    present = {(one.lesson, one.owner.id) for one in intake.submissions}
    kept = [w for w in summary.works if w.is_graded and (w.lesson.name, w.owner.id) not in present]
    if kept:
        summary.notices.append(f"Not in this download, and kept from an earlier one: {len(kept)}.")


def _earlier_upload(folder: GradingFolder, works: list[Work]) -> str:
    lessons = folder.settings.get("upload") or [work.lesson.name for work in works]
    totals = [(w.reported.get("total"), w.total) for w in works if w.lesson.name in lessons]
    if all(old in (None, new) for old, new in totals):
        return f"{UPLOAD} is as an earlier run wrote it. Pass --gradebook to write it anew."
    (folder.root / UPLOAD).replace(folder.root / OUTDATED)
    return f"{UPLOAD} held grades that have changed, and is {OUTDATED} now. Pass --gradebook again."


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


@contextlib.contextmanager
def _lock(folder: GradingFolder) -> Iterator[None]:
    folder.create()
    try:
        with FileLock(folder.root / ".lock", timeout=0):
            yield
    except Timeout as error:
        raise TextcatError(f"Another `textcat grade` is at work in {folder.root}.") from error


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
    if any(source.is_relative_to(out / name) for name in ("autograded", "source", "records")):
        raise TextcatError(f"{request.source} is written by this command, so it cannot be graded.")
