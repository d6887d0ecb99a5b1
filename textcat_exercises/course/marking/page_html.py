"""The marking page as one file, which loads nothing else."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2

PAGE = Path(__file__).with_name("page")
# They share one scope, since a page that is opened from disk cannot import.
SCRIPTS = "marks.js", "stores.js", "place.js", "actions.js", "painting.js", "controls.js"


def page_html(packet: dict[str, Any] | None = None) -> str:
    """Without a packet's data, the page asks the server that sent it."""
    script = "\n".join(_read(name) for name in SCRIPTS)
    return jinja2.Template(_read("mark.html")).render(
        style=_read("mark.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        packet=packet,
    )


def _read(name: str) -> str:
    return (PAGE / name).read_text("utf-8")
