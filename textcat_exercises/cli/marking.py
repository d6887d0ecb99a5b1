"""The command that marks by hand."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import FILE
from .telling import quoted, tell_list

if TYPE_CHECKING:
    from ..course.marking.opening import Marking

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=EXISTING_FOLDER)
@click.argument("more_files", metavar="", nargs=-1, type=FILE)
@click.option(
    "--course",
    type=EXISTING_FOLDER,
    help="The course whose solutions/ has the rubrics.  [default: the one DIR was graded by]",
)
@click.option("--marker", default=getpass.getuser, help="Your name.  [default: your login]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8890, or a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--packets", metavar="NAME,NAME,…", help="Write a file to mark in for each of these.")
@click.option(
    "--by", type=click.Choice(["question", "student"]), help="How to split.  [default: question]"
)
@click.option("--shared", type=click.IntRange(0), help="Answers to put into every packet.")
@click.option("--hide-names", "hides_names", flag_value=True, default=None, help="In the packets.")
@click.option("--lesson", help="Put only this lesson into the packets.")
@click.option(
    "--import", "files", type=FILE, multiple=True, help="Saved marks, or marks.csv. Any number."
)
def mark(
    folder: Path,
    more_files: tuple[Path, ...],
    course: Path | None,
    marker: str,
    port: int | None,
    no_browser: bool,
    packets: str | None,
    files: tuple[Path, ...],
    **about_packets: Any,
) -> None:
    """Mark in the grading folder DIR: in your browser, or with --packets and --import."""
    from ..course.marking.opening import open_marking

    options = {name: value for name, value in about_packets.items() if value is not None}
    if options and packets is None:
        raise click.UsageError("--by, --shared, --hide-names and --lesson need --packets.")
    if more_files and not files:
        raise click.UsageError(f"To take in {more_files[0]}, put --import before it.")
    with open_marking(folder, marker, course) as marking:
        if files:
            _import(marking, [*files, *more_files])
        if packets is not None:
            _hand_out(marking, [name.strip() for name in packets.split(",")], options)
        elif not files:
            _serve(marking, port, not no_browser)


def _serve(marking: "Marking", port: int | None, open_browser: bool) -> None:
    from ..course.marking.server import serve

    def announce(address: str) -> None:
        click.echo(f"Mark at {address}\nEach mark is saved at once. Ctrl+C ends this.")

    serve(marking, port, open_browser, announce)
    _conclude(marking, set())


def _hand_out(marking: "Marking", markers: list[str], options: dict[str, Any]) -> None:
    from ..course.marking.packets import PacketOptions, write_packets

    for marker, (path, count) in write_packets(marking, PacketOptions(markers, **options)).items():
        size = path and f"{path.stat().st_size / 10**6:.1f} MB"
        click.echo(f"{marker}: {count} answers in {path} ({size})" if path else f"{marker}: none")
    click.echo(
        "Send each marker their file. It holds the model answers, so keep it from students. Take "
        f"their marks back with `textcat mark {quoted(marking.ledger.folder.root)} --import FILE`."
    )


def _import(marking: "Marking", files: list[Path]) -> None:
    from ..course.marking.importing import import_files

    imported = import_files(marking, files)
    click.echo("\n".join(imported.lines))
    _conclude(marking, imported.answers)


def _conclude(marking: "Marking", imported: set[str]) -> None:
    from ..course.marking.importing import disagreements, for_earlier_answers
    from ..course.marking.questions import to_be_marked
    from ..course.reports.pages import write_reports
    from ..course.reports.stale_upload import retire_if_stale

    everyone, root = marking.everyone(), quoted(marking.ledger.folder.root)
    works, stale = to_be_marked(everyone), retire_if_stale(marking.ledger, everyone)
    tell_list(f"DISAGREEMENTS, to settle in `textcat mark {root}`", disagreements(works))
    tell_list(
        "Set aside, since the answer has CHANGED after it was marked",
        for_earlier_answers(marking, works, imported) if imported else [],
    )
    for notice in filter(None, [stale, *write_reports(marking.ledger, everyone)]):
        click.echo(notice)
    click.echo(
        f"Written answers still to mark: {sum(work.unmarked or 0 for work in works)}. Grades held: "
        f"{sum(bool(work.held) for work in works)}. The reports and the feedback are up to date. "
        "For a file to upload, run `textcat grade` with --gradebook."
    )
