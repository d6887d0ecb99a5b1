"""`textcat grade`: what happens to the submissions, from the download to the files for people."""

import contextlib
from collections.abc import Iterator

from filelock import FileLock, Timeout

from ...errors import TextcatError
from ..ledger.folder import GradingFolder
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.opening import open_ledger
from ..lms.download import open_files
from ..reports.changes import note_as_told
from ..reports.copied_work import compare_class
from ..reports.pages import write_reports
from ..runner.results import Runner
from ..runner.seed import grading_seed, seed_text
from . import roster
from .plan import GradingPlan, Request, plan_run
from .queue import Queue
from .summary import Summary, summarize
from .upload import update_upload


@contextlib.contextmanager
def grade_class(request: Request) -> Iterator[Summary]:
    """The changes count as told only once the caller is through with the summary."""
    with open_files(request.source) as files:
        plan = plan_run(request, files)
        with _lock(plan.folder), _ledger(plan) as ledger:
            regraded = _run_changed_notebooks(plan, ledger)
            _enter_roster(plan, ledger)
            summary = summarize(plan, ledger, regraded)
            update_upload(plan, ledger, summary)
            _write_reports(plan, ledger, summary)
            yield summary
            note_as_told(ledger, summary.everyone)


@contextlib.contextmanager
def _lock(folder: GradingFolder) -> Iterator[None]:
    folder.create()
    try:
        with FileLock(folder.root / ".lock", timeout=0):
            yield
    except Timeout as error:
        raise TextcatError(f"Another `textcat grade` is at work in {folder.root}.") from error


@contextlib.contextmanager
def _ledger(plan: GradingPlan) -> Iterator[Ledger]:
    chosen = plan.request.seed
    with open_ledger(plan.folder, plan.course) as ledger:
        known = plan.folder.settings.get("seed") if chosen is None else chosen
        ledger.remember(seed=seed_text(plan.folder.root, known), **plan.settings)
        plan.policy.keep(ledger)
        yield ledger


def _run_changed_notebooks(plan: GradingPlan, ledger: Ledger) -> int:
    request = plan.request
    private = [request.source, request.out, plan.course.root]
    with Runner(plan.lessons, grading_seed(request.out), plan.limits, private) as runner:
        queue = Queue(ledger, runner, request.jobs)
        return sum(queue.grade(lesson, plan.intake) for lesson in plan.lessons)


def _enter_roster(plan: GradingPlan, ledger: Ledger) -> None:
    if plan.request.sheet:
        # An export is for one lesson.
        roster.take_roster(ledger, plan.lessons[0], plan.request.sheet, plan.matches)


def _write_reports(plan: GradingPlan, ledger: Ledger, summary: Summary) -> None:
    ledger.write_note(EVERY_LESSON, "skipped", dict(plan.intake.skipped))
    for lesson in plan.lessons:
        works = [work for work in summary.works if work.lesson.name == lesson.name]
        if pairs := compare_class(ledger, plan.course, lesson, works):
            summary.notices.append(f"Pairs with much in common, in the report: {pairs}.")
    summary.notices += write_reports(ledger, summary.everyone, plan.intake.lessons)
