"""The commands that hand a course out."""

from pathlib import Path

import click

from ..errors import TextcatError
from .options import FOLDER, course_option

mirror_option = click.option(
    "--mirror", metavar="URL", default="", help="A web folder with the corpora, for Colab."
)


@click.command()
@click.argument("more", metavar="", nargs=-1)
@click.option("--url", metavar="ADDRESS", required=True, help="Where students will find the site.")
@click.option("--out", type=FOLDER, required=True, help="The folder for the site.")
@course_option
@click.option("--lesson", "lessons", metavar="NAME …", multiple=True, help="Publish only these.")
@mirror_option
def publish(
    more: tuple[str, ...],
    url: str,
    out: Path,
    course: Path | None,
    lessons: tuple[str, ...],
    mirror: str,
) -> None:
    """Write the course's website, with all that a student needs and no model answer. Without
    --course, it takes the current folder if that is a course, and otherwise the installed one."""
    from ..course.author.site.publish import publish
    from ..course.notebook.lessons import Course

    if more and not lessons:
        raise click.UsageError(f"To publish only {more[0]}, put --lesson before it.")
    chosen = Course(course or _course_here())
    click.echo(f"Publishing the course in {chosen.root}.")
    publish(chosen, url, out, lessons + more, mirror, click.echo)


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
@click.option(
    "--source",
    metavar="ADDRESS",
    required=True,
    help="This package's wheel or git URL.",
)
@click.option("--out", type=FOLDER, required=True, help="The folder for the notebooks.")
@course_option
@mirror_option
def colab(source: str, out: Path, course: Path | None, mirror: str) -> None:
    """Write student notebooks that install the course from --source when run on Colab."""
    from ..course.author.colab import write_notebooks
    from ..course.author.pip_source import refuse_if_it_has_masters, requirement, warnings_about

    source, course = requirement(source), course or _course_here()
    refuse_if_it_has_masters(source, course)
    for path in write_notebooks(course, source, out, mirror):
        click.echo(f"Wrote {path}")
    click.echo(f"On Colab, they run: pip install --no-deps {source}")
    for warning in warnings_about(source):
        click.echo(f"Warning: {warning}")


def _course_here() -> Path | None:
    """The current folder, if it is another course than the installed one."""
    from ..course.notebook.lessons import MASTERS, Course

    return Path.cwd() if Path(MASTERS).is_dir() and not Course().root.samefile(".") else None
