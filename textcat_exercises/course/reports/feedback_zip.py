"""The feedback pages, packed as the LMS takes them back."""

import html
import io
import json
import re
import zipfile
from pathlib import PurePosixPath

from nbformat import v4

from ..ledger.work import Work


def feedback_zip(pages: dict[Work, str]) -> bytes | None:
    """None if no submission came from an LMS that takes feedback files."""
    files = {}
    for work, page in pages.items():
        name = PurePosixPath(work.owner.return_as)
        if work.owner.return_as and work.status != "missing":
            files[str(name)] = _opening_as(name.suffix.lower(), page)
    return _zipped({name: content for name, content in files.items() if content}) if files else None


def _opening_as(suffix: str, page: str) -> str | bytes:
    """Canvas gives a returned file the name of the student's upload, so it must be of that kind."""
    body = page[page.index("<body>") + 6 : page.rindex("</body>")]
    text = re.sub(r"\n\s*\n+", "\n\n", html.unescape(re.sub(r"<[^>]*>", " ", body))).strip()
    if suffix == ".ipynb":
        # As an output, students' own text in it is never read as Markdown.
        shown = v4.new_output("display_data", {"text/html": body, "text/plain": text})
        cell = v4.new_code_cell(
            "# Your feedback is below. There is nothing to run.", outputs=[shown]
        )
        return json.dumps(v4.new_notebook(cells=[cell]))
    if suffix == ".zip":
        return _zipped({"feedback.html": page})
    kinds = {".html": page, ".htm": page, ".py": re.sub("(?m)^", "# ", text)}
    return kinds.get(suffix, text if suffix in ("", ".txt", ".json", ".md") else "")


def _zipped(files: dict[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
