"""A student's text and outputs, made safe even for nbgrader's pages, which filter nothing."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode

from .reading import part_of, text_of

LABEL = "── Output as submitted by the student; not from the grading run ──\n"
MOST_TEXT, MOST_OUTPUTS, MOST_IMAGE, MOST_MARKDOWN = 5_000, 20, 3_000_000, 100_000
IMAGE_TYPES = ("image/png", "image/jpeg")
PASTED = r"data:(image/[a-z+]+);base64,([A-Za-z0-9+/=]+)"
# MathJax commands that make links or styles, load extensions, or could build one that does.
ACTIVE_TEX = (
    r"\\(?=(href|require|[egx]?def|let|(re)?new\w+|style|class|cssId|unicode|mmlToken|bbox)\b)"
)


def markdown(source: str, attachments: dict[str, Any]) -> dict[str, Any]:
    """A cell's fields, with a space put into everything that would be a tag or a link."""
    source, attachments = _with_plain_pictures(source, attachments)
    source = re.sub(r"<(?=[A-Za-z/!?])", "< ", _cut(source, MOST_MARKDOWN))
    source = re.sub(r"\](?=[(:])(?!\(attachment:[\w.-]+\))", "] ", source)
    source = re.sub(r"(```|~~~)[ \t]*[^\s`~].*", r"\1", re.sub(ACTIVE_TEX, r"\\ ", source))
    pictures = {name: images for name, data in attachments.items() if (images := _images(data))}
    # nbconvert refuses a notebook that names an attachment which it lacks.
    source = re.sub(
        r"\]\(attachment:([\w.-]+)\)",
        lambda m: m[0] if m[1] in pictures else "] (a picture that cannot be shown)",
        source,
    )
    return {"source": source} | ({"attachments": pictures} if pictures else {})


def _with_plain_pictures(source: str, attachments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Every picture as an attachment with a plain name, however the editor had stored it."""
    plain = {name: data for name, data in attachments.items() if re.fullmatch(r"[\w.-]+", name)}

    def attach(data: Any) -> str:
        plain[name := f"pasted-{len(plain)}"] = data
        return f"attachment:{name}"

    for name in (name for name in attachments if name not in plain):
        address = attach(attachments[name])
        for spelling in (name, quote(name), name.replace(" ", "%20")):
            source = re.sub(f"<?attachment:{re.escape(spelling)}>?", address, source)
    source = re.sub(PASTED, lambda found: attach({found[1]: found[2]}), source)
    source = re.sub(r"""<img [^<>]{0,300}?(attachment:[\w.-]+)[^<>]{0,300}>""", r"![](\1)", source)
    source = re.sub(r"(?m)^\[[^]\n]{1,99}\]: *<?(attachment:[\w.-]+)>?", r"![](\1)", source)
    source = re.sub(r"""\]\((attachment:[\w.-]+) +"[^"\n]{0,300}"\)""", r"](\1)", source)
    return source, plain


def outputs(submitted: list[Any]) -> list[NotebookNode]:
    """Pictures and plain text only, under a label."""
    kept = []
    for output in submitted[:MOST_OUTPUTS]:
        if images := _images(part_of(output, "data", dict)):
            data = NotebookNode(images)
            kept.append(
                NotebookNode(output_type="display_data", data=data, metadata=NotebookNode())
            )
        # Beside a picture, a text such as <Figure size 640x480> says nothing.
        if (text := next(texts([output]))) and not (images and text.startswith("<")):
            kept.append(_printed(text.rstrip("\n") + "\n"))
    return [_printed(LABEL), *kept] if kept else []


def texts(submitted: list[Any]) -> Iterator[str]:
    """The plain text of each output."""
    for output in submitted:
        fields = output if isinstance(output, dict) else {}
        error = ": ".join(filter(None, (text_of(fields.get(key)) for key in ("ename", "evalue"))))
        text = text_of(fields.get("text") or part_of(fields, "data", dict).get("text/plain"))
        yield _cut(text or error, MOST_TEXT)


def _images(data: Any) -> dict[str, str]:
    found = {kind: text_of(data.get(kind)) for kind in IMAGE_TYPES if isinstance(data, dict)}
    return {
        kind: image
        for kind, image in found.items()
        if len(image) < MOST_IMAGE and re.fullmatch(r"[A-Za-z0-9+/=\n]+", image)
    }


def _printed(text: str) -> NotebookNode:
    return NotebookNode(output_type="stream", name="stdout", text=text)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + " … (cut)"
