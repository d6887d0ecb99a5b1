"""The commands that hand a course out."""

from pathlib import Path

import click

from ..errors import TextcatError
from .options import FOLDER, course_option


@click.command()
@click.argument("lesson")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The zip."
)
@course_option
def gradescope(lesson: str, out: Path, course: Path | None) -> None:
    """Build an autograder for LESSON, to upload to a Gradescope programming assignment."""
    from ..course.author.gradescope.build import build
    from ..course.notebook.lessons import Course

    lessons = Course(course)
    chosen = lessons.lesson(lesson)
    build(lessons, chosen, out)
    click.echo(f"Wrote {out}. It holds the secret behind the hidden inputs: keep it from students.")
    click.echo(f"Autograder points: {chosen.maximum('test'):g}.")
    click.echo(f"Points for manual grading: {chosen.maximum('written'):g}.")


@click.command()
@course_option
@click.option("--check", "only_check", is_flag=True, help="Only verify that notebooks/ is current.")
def release(course: Path | None, only_check: bool) -> None:
    """Generate notebooks/ from solutions/, in the current folder or in --course. Each master that
    has changed is run first, and must earn full points."""
    from ..course.author.master import masters_in
    from ..course.author.oversights import warnings_about
    from ..course.author.release import orphans, out_of_date, release

    root = course or Path()
    masters = masters_in(root)
    for warning in (warning for master in masters for warning in warnings_about(master)):
        click.echo(f"Warning: {warning}")
    if not only_check:
        release(root, masters, click.echo)
    problems = [f"{p} is out of date. Run `textcat release`." for p in out_of_date(root, masters)]
    problems += [f"{path} has no master. Delete it to drop the lesson." for path in orphans(root)]
    if problems:
        raise TextcatError("\n".join(problems))
    click.echo("notebooks/ is current.")


@click.command()
@click.option("--source", metavar="ADDRESS", required=True, help="This package's git URL or wheel.")
@click.option("--out", type=FOLDER, required=True, help="The folder for the notebooks.")
@course_option
@click.option("--mirror", metavar="URL", default="", help="A web folder that holds the corpora.")
def colab(source: str, out: Path, course: Path | None, mirror: str) -> None:
    """Write student notebooks that install the course from --source when run on Colab."""
    from ..course.author.colab import requirement, warnings_about, write_notebooks

    source = requirement(source)
    for path in write_notebooks(course, source, out, mirror):
        click.echo(f"Wrote {path}")
    click.echo(f"On Colab, they run: pip install --no-deps {source}")
    for warning in warnings_about(source):
        click.echo(f"Warning: {warning}")
