"""The site's pages. nbconvert turns a lesson into HTML, and a template frames it."""

import base64
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from traitlets.config import Config

from .... import catalogue
from ....display.markdown import authors_html
from ....display.pages import render, source_of
from ...notebook.lessons import Course, role
from .manual import manual_files

ABOUT = "about.md"
# A widget needs a kernel, and so would most scripts.
SHOWN_TYPES = "text/html text/markdown image/svg+xml image/png image/jpeg text/latex text/plain"
MAY_SCROLL = "pre, table, math[display=block], [style*=overflow]"
# Such a cell's code tells a reader nothing.
ONLY_SHOWS = re.compile(r"""(picture|self_test)\(["'][^"']*["']\)""")
PICTURE = re.compile(r"data:image/(png|jpeg);base64,(.*)", re.DOTALL)


class Downloads(NamedTuple):
    requirements: str
    wheel: str
    files: set[str]


class Listed(NamedTuple):
    """A lesson, as its first cell introduces it."""

    name: str
    title: str
    aims: Markup
    time: str
    has_colab: bool


def site_pages(course: Course, ran: dict[str, NotebookNode], given: Downloads) -> dict[str, bytes]:
    own, built_in = course.root / ABOUT, catalogue.built_in()
    about = (own if own.exists() else built_in.about).read_text("utf-8-sig")
    lessons = [_listed(name, notebook, given) for name, notebook in ran.items()]
    site = _Site(_title(about, "The course"), given.files)
    for place, lesson in enumerate(lessons):
        around = {"before": lessons[:place][-1:], "after": lessons[place + 1 :][:1]}
        body = _lesson_html(ran[lesson.name])
        path = f"lessons/{lesson.name}/index.html"
        site.add(path, "site_lesson.html", lesson.title, body=body, lesson=lesson, **around)
    for name, content in (manual_files() | {"glossary.md": built_in.glossary.read_bytes()}).items():
        if name.endswith(".md"):
            text, path = content.decode(), f"manual/{name.removesuffix('.md')}.html"
            site.add(path, "site_page.html", _title(text, name), body=authors_html(text))
        else:
            site.files[f"manual/{name}"] = content
    opening, *rest = re.split(r"(?m)^(?=## )", about, maxsplit=1)
    parts = {"body": authors_html(opening), "rest": authors_html("".join(rest))}
    picture = next(_pictures(ran), None)
    site.add(
        "index.html", "site_index.html", "", lessons=lessons, picture=picture, **parts, given=given
    )
    return site.files


class _Site:
    def __init__(self, title: str, downloads: set[str]) -> None:
        self.title, self.downloads = title, downloads
        self.files = {"site.css": source_of("site.css").encode()}

    def add(self, path: str, template: str, title: str, **values: Any) -> None:
        root = "../" * path.count("/")
        html = render(template, course=self.title, title=title, root=root, **values)
        page = BeautifulSoup(html, "html.parser")
        for image in page.select("img[src^='data:']"):
            self._move_to_a_file(image, root)
        for link in page.select(".prose a[href]"):
            self._point_into_site(link, root)
        for part in page.select(MAY_SCROLL):
            part["tabindex"] = "0"
        for corner in (cell for cell in page.select("th") if not cell.get_text().strip()):
            corner.name = "td"
        for contents in page.select("#contents"):
            for heading in page.select("article h2[id]"):
                link = page.new_tag("a", href=f"#{heading['id']}", string=heading.get_text())
                contents.append(link)
                link.wrap(page.new_tag("li"))
        self.files[path] = str(page).encode()

    def _move_to_a_file(self, image: Any, root: str) -> None:
        if found := PICTURE.match(image["src"]):
            content = base64.b64decode(found[2])
            name = f"pictures/{hashlib.sha256(content).hexdigest()[:12]}.{found[1]}"
            self.files[name], image["src"] = content, root + name

    def _point_into_site(self, link: Any, root: str) -> None:
        parts = urlsplit(link["href"])
        target, anchor = Path(parts.path), f"#{parts.fragment}" if parts.fragment else ""
        if parts.scheme or parts.netloc:
            return
        if target.suffix == ".md" and (target.name in manual_files() or target.stem == "glossary"):
            link["href"] = f"{root}manual/{target.stem}.html{anchor}"
        elif f"lessons/{target.stem}/{target.name}" in self.downloads and target.suffix == ".ipynb":
            link["href"] = f"{root}lessons/{target.stem}/index.html{anchor}"
        elif target.suffix == ".ipynb":
            # That lesson is not out yet.
            link.unwrap()


def _lesson_html(notebook: NotebookNode) -> Markup:
    config = Config(NbConvertBase={"display_data_priority": SHOWN_TYPES.split()})
    filters = {"prose": authors_html, "role": role, "described": _described}
    filters["only_shows"] = lambda cell: ONLY_SHOWS.fullmatch(cell.source.strip())
    exporter = HTMLExporter(config, raw_template=source_of("site_notebook.j2"), filters=filters)
    return Markup(exporter.from_notebook_node(notebook)[0])


def _described(output: NotebookNode) -> str:
    text = output.data.get("text/plain", "").partition("\n")[0].removeprefix("Picture: ")
    return text if text and not text.startswith("<") else "What the code above draws"


def _pictures(ran: dict[str, NotebookNode]) -> Iterator[tuple[str, str]]:
    """Each with its description. Those of explorers, which come with figures, are first."""
    cells = (cell for notebook in ran.values() for cell in notebook.cells)
    outputs = (one for cell in cells for one in cell.get("outputs", []) if "data" in one)
    for output in sorted(outputs, key=lambda one: "text/html" not in one.data):
        if "image/png" in output.data:
            yield output.data["image/png"], _described(output)


def _listed(name: str, notebook: NotebookNode, given: Downloads) -> Listed:
    text = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    paragraphs = [one for one in text.split("\n\n") if not one.startswith("#")]
    aims = [one for one in paragraphs if one.startswith("**You will be able to**")] or paragraphs
    time = re.search(r"\bAllow ([^.]+)\.", text)
    has_colab = f"colab/{name}.ipynb" in given.files
    opening = authors_html(
        "".join(aims[:1]).replace("**You will be able to**", "You will be able to")
    )
    return Listed(name, _title(text, name), opening, time[1] if time else "", has_colab)


def _title(markdown: str, otherwise: str) -> str:
    heading = re.search(r"(?m)^# +(.+)", markdown)
    return (
        BeautifulSoup(authors_html(heading[0]), "html.parser").get_text().strip()
        if heading
        else otherwise
    )
