"""The commands for students."""

import os
import subprocess
import sys
from pathlib import Path

import click

from ..checking.values import cut
from .options import FILE, course_option

STUDENT_FOLDER = "my-course"


@click.command()
@click.argument("folder", type=click.Path(file_okay=False), default=STUDENT_FOLDER)
@click.argument("options", nargs=-1, metavar="[-- JUPYTERLAB'S OPTIONS]")
@course_option
@click.option("--no-launch", is_flag=True, help="Copy the notebooks, and don't open JupyterLab.")
@click.option("--update", is_flag=True, help="Carry your work into newer versions, with a backup.")
@click.option("--forget-course", is_flag=True, help="Follow the installed course from now on.")
def start(
    folder: str,
    options: tuple[str, ...],
    course: Path | None,
    no_launch: bool,
    update: bool,
    forget_course: bool,
) -> None:
    """Put the notebooks in FOLDER (default: my-course), and open JupyterLab there. The folder
    remembers its --course."""
    from ..course.notebook.lessons import Course
    from ..course.student.own_course import NOTE, CourseIsGone, remember, remembered
    from ..course.student.start import jupyter_environment

    if folder.startswith("-"):
        folder, options = STUDENT_FOLDER, (folder, *options)
    if options and not options[0].startswith("-"):
        raise click.UsageError("Give one folder. If its name has spaces, put it in quotes.")
    if course or forget_course or not Path(folder, NOTE).exists():
        remember(Path(folder), Course(course) if course else None)
    try:
        _hand_over(remembered(Path(folder)), Path(folder), update)
    except CourseIsGone as error:
        if update or no_launch:
            raise
        # That is no reason to keep a student from their work.
        click.echo(f"Warning: {error}")
    if not no_launch:
        os.environ.update(jupyter_environment())
        command = [sys.executable, "-P", "-m", "jupyterlab", *options]
        sys.exit(subprocess.call(command, cwd=Path(folder)))


def _hand_over(course: Path | None, folder: Path, update: bool) -> None:
    from ..course.notebook.lessons import Course
    from ..course.student.start import copy_notebooks, review

    copied, kept = copy_notebooks(lessons := Course(course), folder)
    count = "1 file" if len(copied) == 1 else f"{len(copied)} files"
    click.echo(f"Copied {count} to {folder}" + (f", from {course}." if course else "."))
    for line in review(lessons, folder, kept, update):
        click.echo(line)
    if kept:
        click.echo("For a fresh copy of a file, rename yours and run this again.")


@click.command()
@click.argument("notebook", type=FILE)
@course_option
def check(notebook: Path, course: Path | None) -> None:
    """Grade NOTEBOOK as the instructor will. Exits with 0 only on full automatic points."""
    from ..course.notebook.lessons import Course
    from ..course.runner import sandbox
    from ..course.student.check import check_file
    from ..course.student.own_course import course_of

    if not sandbox.can_confine():
        click.echo(f"{sandbox.NO_SANDBOX} Check only notebooks that you trust.")
    if not course and (course := course_of(notebook)):
        click.echo(f"By the course in {course}.")
    lessons = Course(course)
    if notebook.resolve() == lessons.master(notebook.stem).resolve():
        _try_if_changed(lessons.root, notebook.stem)
    hand_in = check_file(notebook, lessons)
    for result in hand_in.results:
        is_plain = result.status in ("right", "not attempted")
        click.echo(result.headline if is_plain else f"\n{result.message}\n")
    for line in hand_in.closing_lines:
        click.echo(cut(line))
    sys.exit(0 if hand_in.is_full else 1)


def _try_if_changed(root: Path, lesson: str) -> None:
    """Grading forgives a cell that raises. A master must not have one."""
    from ..course.author.master import Master
    from ..course.author.release import stale_files
    from ..course.author.try_master import try_master

    if not (master := Master(root, lesson)).was_tried:
        try_master(master, stale_files(root, [master]))
