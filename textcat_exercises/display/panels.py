"""The coloured panels in which checks, steps and self-tests give their feedback.

They need no script and no widget, so they work wherever a notebook is shown, with or without a
kernel. Text keeps the page's colour and backgrounds are translucent, which suits any theme.
"""

import html
import re

Color = tuple[int, int, int]
GREEN, ORANGE, BLUE, GREY = (0, 158, 115), (213, 94, 0), (0, 114, 178), (136, 136, 136)
RIGHT, WRONG, UNTRIED = ("✓", GREEN), ("✗", ORANGE), ("○", GREY)


class Markdown(str):
    """Text that a notebook shows formatted."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)


def prose(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))


def bold(text: str) -> str:
    return f"<b>{html.escape(text)}</b>"


def paragraph(content: str) -> str:
    return f'<div style="margin-top:0.35em">{content}</div>'


def listing(text: str) -> str:
    style = "margin:0.15em 0;padding:0.4em 0.6em;white-space:pre-wrap;color:inherit;border:0"
    return f'<pre style="{style};{_tint(GREY)}">{html.escape(text)}</pre>'


def side_by_side(listings: list[tuple[str, str]]) -> str:
    """Each text under its label, in a row that wraps."""
    row = "".join(f"<div>{html.escape(label)}{listing(text)}</div>" for label, text in listings)
    return f'<div style="display:flex;flex-wrap:wrap;gap:0.2em 1.2em;margin-top:0.35em">{row}</div>'


def folded(summary: str, content: str) -> str:
    label = f'<summary style="cursor:pointer;display:list-item">{summary}</summary>'
    return f'<details style="margin-top:0.35em">{label}{content}</details>'


def panel(color: Color, content: str) -> str:
    style = (
        f"border-left:5px solid rgb{color};{_tint(color)};"
        "padding:0.6em 0.9em;margin:0.3em 0;line-height:1.45;max-width:60em"
    )
    classes = "textcat-feedback tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" style="{style}">{content}</div>'


def _tint(color: Color) -> str:
    # JupyterLab strips a translucent hex colour from a notebook that it doesn't trust yet.
    return f"background-color:rgba{(*color, 0.1)}"
