"""How commands print lists and paths."""

import re
from pathlib import Path

import click

from ..checking.values import cut


def tell_list(title: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"{title}:")
        for line in lines:
            click.echo("  " + cut(line.replace("\n", " "), 300))


def quoted(path: Path) -> str:
    return str(path) if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'
