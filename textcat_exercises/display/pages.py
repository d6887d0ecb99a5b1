"""HTML from the templates beside this file. Every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("textcat_exercises.display"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
)


def source_of(template: str) -> str:
    return (Path(__file__).with_name("templates") / template).read_text("utf-8")


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
