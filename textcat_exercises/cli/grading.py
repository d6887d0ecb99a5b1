"""The command that grades a class."""

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..checking.values import cut
from .options import FILE, FOLDER, course_option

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
@click.option("--overwrite", is_flag=True, help="Replace grades that --gradebook already has.")
@click.option(
    "--cpu-seconds", type=click.IntRange(1, 3600), help="For each exercise.  [default: 20]"
)
@click.option(
    "--memory-mb", type=click.IntRange(300, 10**6), help="For each exercise.  [default: 2000]"
)
def grade(jobs: int | None, gradebook: Path | None, column: str | None, **options: Any) -> None:
    """Grade SUBMISSIONS: one folder a student, or a zip from Canvas, Moodle, Blackboard or
    Brightspace. The folder --out remembers --course, --seed and the limits."""
    from ..course.grade.grade_class import grade_class
    from ..course.grade.plan import UPLOAD, Request
    from ..course.lms.systems import read_sheet
    from ..course.runner import sandbox

    if not gradebook and (column or options["overwrite"]):
        raise click.UsageError("--column and --overwrite need --gradebook.")
    sheet, out = read_sheet(gradebook, column) if gradebook else None, options["out"]
    confined = "Student code runs in a bubblewrap sandbox."
    click.echo(confined if sandbox.can_confine() else sandbox.UNCONFINED)
    with grade_class(Request(jobs=jobs or _cores(), sheet=sheet, **options)) as summary:
        _tell(summary, out)
        if sheet:
            _list("Not entered in the gradebook", summary.not_filled)
            click.echo(f"Wrote {out / UPLOAD} for {sheet.system}. Grades in it: {summary.filled}.")


def _cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def _tell(summary: "Summary", out: Path) -> None:
    works = summary.works
    statuses = Counter(work.status for work in works)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    click.echo(f"{counts}. Notebooks run this time: {summary.regraded}.")
    if any("\ufffd" in work.owner.name for work in works):
        click.echo(
            "The zip's names are not in UTF-8, so some letters are lost. The ids are intact."
        )
    _list("Changed since the last run", summary.changes)
    _list("Failed", [f"{work}: {work.problem}" for work in works if work.status == "failed"])
    _list("Drafts, graded all the same", [str(w) for w in works if "draft" in w.flags and w.file])
    skipped = [f"{path} {reason}" for path, reason in summary.skipped]
    more = [f"… and {len(skipped) - LINES_SHOWN} more"] * (len(skipped) > LINES_SHOWN)
    _list(f"Files not graded (all are in {out / 'skipped.csv'})", skipped[:LINES_SHOWN] + more)
    if unmarked := sum(work.unmarked or 0 for work in works):
        quoted = out if re.fullmatch(r"[\w./\\:-]+", str(out)) else f'"{out}"'
        click.echo(
            f"Written answers to mark: {unmarked}. Run `textcat mark {quoted}`, then this again."
        )
    click.echo(f"Wrote grades.csv, report.html and feedback/ in {out}.")
    for notice in summary.notices:
        click.echo(notice)


def _list(title: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"{title}:")
        for line in lines:
            click.echo("  " + cut(line.replace("\n", " "), 300))
