"""The `textcat` command. Each subcommand imports what it needs, so that all of them start fast."""

import sys
from typing import Any

import click

from ..checking.values import cut
from ..errors import TextcatError
from .author import colab, gradescope, publish, release
from .grading import grade
from .marking import mark
from .research import data, reproduce
from .student import check, start


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # A Windows pipe may lack ✓ and χ, which is no reason to fail.
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except (TextcatError, OSError) as error:
            raise click.ClickException(cut(str(error), 3000)) from error


@click.group(
    cls=Commands,
    commands=[start, check, data, reproduce, release, publish, colab, grade, mark, gradescope],
)
@click.version_option(package_name="textcat-exercises")
def main() -> None:
    """Graded Jupyter notebooks on text categorization."""
    # jsonschema would take seconds to build this grammar, which nbformat never uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
