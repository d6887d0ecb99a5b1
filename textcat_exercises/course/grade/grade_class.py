"""`textcat grade`: what happens to the submissions, from the download to the files for people."""

import contextlib
from collections.abc import Iterator

from filelock import FileLock, Timeout

from ...errors import TextcatError
from ..ledger.folder import GradingFolder
from ..ledger.ledger import Ledger
from ..ledger.opening import open_ledger
from ..lms.download import open_files
from ..reports.pages import write_reports
from ..runner.results import Runner
from ..runner.seed import grading_seed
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
        with _lock(plan.folder), _runner(plan) as runner, _ledger(plan) as ledger:
            regraded = _run_changed_notebooks(plan, runner, ledger)
            _enter_roster(plan, ledger)
            summary = summarize(plan, ledger, regraded)
            update_upload(plan, ledger, summary)
            write_reports(plan.folder, summary.renewed, summary.untouched, plan.intake.skipped)
            yield summary
            _note_as_told(ledger, summary)


@contextlib.contextmanager
def _lock(folder: GradingFolder) -> Iterator[None]:
    folder.create()
    try:
        with FileLock(folder.root / ".lock", timeout=0):
            yield
    except Timeout as error:
        raise TextcatError(f"Another `textcat grade` is at work in {folder.root}.") from error


def _runner(plan: GradingPlan) -> Runner:
    request = plan.request
    private = [request.source, request.out, plan.course.root]
    return Runner(plan.lessons, grading_seed(request.out, request.seed), plan.limits, private)


@contextlib.contextmanager
def _ledger(plan: GradingPlan) -> Iterator[Ledger]:
    with open_ledger(plan.folder) as ledger:
        ledger.remember(**plan.settings)
        yield ledger


def _run_changed_notebooks(plan: GradingPlan, runner: Runner, ledger: Ledger) -> int:
    queue = Queue(ledger, runner, plan.request.jobs)
    return sum(queue.grade(lesson, plan.intake) for lesson in plan.lessons)


def _enter_roster(plan: GradingPlan, ledger: Ledger) -> None:
    if plan.request.sheet:
        # An export is for one lesson.
        roster.take_roster(ledger, plan.lessons[0], plan.request.sheet, plan.matches)


def _note_as_told(ledger: Ledger, summary: Summary) -> None:
    for work in summary.renewed:
        work.reported = work.standing
    ledger.save(summary.renewed)
