"""The command that grades a class."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import TextcatError
from .options import FILE, FOLDER, course_option
from .telling import quoted, tell_list

if TYPE_CHECKING:
    from ..course.grade.summary import Summary

LINES_SHOWN = 12


@click.command()
@click.argument("source", metavar="SUBMISSIONS", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=FOLDER, required=True, help="The grading folder. Reuse it to regrade.")
@course_option
@click.option("--jobs", type=click.IntRange(1), help="Notebooks to run at once.  [default: cores]")
@click.option("--lesson", help="Grade only this lesson.")
@click.option("--seed", help="The secret behind the hidden inputs.  [default: made once]")
@click.option("--gradebook", type=FILE, help="The LMS's export of grades, to make upload.csv from.")
@click.option("--column", help="The column of --gradebook to fill.")
@click.option("--overwrite", is_flag=True, help="Replace even grades that were changed in the LMS.")
@click.option(
    "--cpu-seconds", type=click.IntRange(1, 3600), help="For each exercise.  [default: 20]"
)
@click.option(
    "--memory-mb", type=click.IntRange(300, 10**6), help="For each exercise.  [default: 2000]"
)
@click.option(
    "--no-sandbox", is_flag=True, help="Run students' code even where there is no sandbox."
)
def grade(jobs: int | None, gradebook: Path | None, column: str | None, **options: Any) -> None:
    """Grade SUBMISSIONS: one folder a student, or a zip from Canvas, Moodle, Blackboard or
    Brightspace. The folder --out remembers --course, --seed, --no-sandbox and the limits."""
    from ..course.grade.grade_class import grade_class
    from ..course.grade.plan import Request
    from ..course.lms.systems import read_sheet
    from ..course.reports.stale_upload import UPLOAD

    if not gradebook and (column or options["overwrite"]):
        raise click.UsageError("--column and --overwrite need --gradebook.")
    sheet, out = read_sheet(gradebook, column) if gradebook else None, options["out"]
    options["no_sandbox"] = _consent(out, options["no_sandbox"])
    with grade_class(Request(jobs=jobs or _cores(), sheet=sheet, **options)) as summary:
        _tell(summary, out)
        if sheet:
            tell_list("Not entered in the gradebook", summary.not_filled)
            click.echo(f"Wrote {out / UPLOAD} for {sheet.system}. Grades in it: {summary.filled}.")


def _consent(out: Path, is_given: bool) -> bool:
    """Say how students' code will run. Without a sandbox, that takes the instructor's word."""
    from ..course.ledger.folder import GradingFolder
    from ..course.runner import sandbox

    if sandbox.can_confine():
        click.echo("Student code runs in a bubblewrap sandbox.")
        return is_given
    click.echo(f"{sandbox.NO_SANDBOX} {sandbox.SAFE_WAYS}")
    if is_given or GradingFolder(out).settings.get("no_sandbox"):
        return True
    if _is_terminal() and click.confirm(f"Run students' code here, now and for all of {out}?"):
        return True
    raise TextcatError(
        "Nothing was run. To grade here all the same, add --no-sandbox. The folder remembers it."
    )


def _is_terminal() -> bool:
    return sys.stdin.isatty()


def _cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def _tell(summary: "Summary", out: Path) -> None:
    works = summary.works
    statuses = Counter("held" if work.held else work.status for work in works)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    click.echo(f"{counts}. Notebooks run this time: {summary.regraded}.")
    if any("\ufffd" in work.owner.name for work in works):
        click.echo(
            "The zip's names are not in UTF-8, so some letters are lost. The ids are intact."
        )
    tell_list("Changed since the last run", summary.changes)
    tell_list("Failed", [f"{work}: {work.problem}" for work in works if work.status == "failed"])
    tell_list(
        "Drafts, graded all the same", [str(w) for w in works if "draft" in w.flags and w.file]
    )
    skipped = [f"{path} {reason}" for path, reason in summary.skipped]
    more = [f"… and {len(skipped) - LINES_SHOWN} more"] * (len(skipped) > LINES_SHOWN)
    tell_list(f"Files not graded (all are in {out / 'skipped.csv'})", skipped[:LINES_SHOWN] + more)
    command = f"`textcat mark {quoted(out)}`"
    tell_list(
        f"HELD, and left out of the upload until you settle them in {command}",
        [f"{w}, {w.lesson.name}: {'; '.join(w.held.values())}" for w in summary.everyone if w.held],
    )
    if unmarked := sum(work.unmarked or 0 for work in works if work.is_own):
        click.echo(f"Written answers to mark: {unmarked}. Run {command}, then this again.")
    click.echo(f"Wrote grades.csv, marks.csv, report.html and feedback/ in {out}.")
    for notice in summary.notices:
        click.echo(notice)
