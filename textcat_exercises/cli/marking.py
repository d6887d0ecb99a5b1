"""The command that marks written answers."""

from pathlib import Path

import click

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=EXISTING_FOLDER)
@click.option(
    "--course",
    type=EXISTING_FOLDER,
    help="The course whose solutions/ has the rubrics.  [default: the one DIR was graded by]",
)
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8890, or a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(folder: Path, course: Path | None, port: int | None, no_browser: bool) -> None:
    """Mark the written answers in the grading folder DIR, one question at a time, and confirm the
    grades that are held."""
    from ..course.marking import held
    from ..course.marking.opening import open_page_api
    from ..course.marking.server import serve
    from ..course.reports.stale_upload import retire_if_stale

    def announce(address: str) -> None:
        click.echo(f"Mark at {address}\nEach mark is saved at once. Ctrl+C ends this.")

    with open_page_api(folder, course) as api:
        if waiting := held.count(api.ledger):
            click.echo(f'Held grades: {waiting}. Confirm them under "Held grades" in the page.')
        try:
            serve(api, port, not no_browser, announce)
        finally:
            if notice := retire_if_stale(api.ledger):
                click.echo(notice)
        unmarked = sum(question["unmarked"] for question in api.questions())
    click.echo(
        f"Written answers still to mark: {unmarked}. Run `textcat grade` again to put the marks "
        "into the grades and the feedback."
    )
