"""The lesson of docs/teaching/new-lesson.md, built from that page's own words."""

import re

import nbformat

from tests.support.notebooks import ROOT, graded_cell

LESSON = "extra_overlap"
FILE = f"{LESSON}/{LESSON}.ipynb"
CELL = re.compile(r"(?s) (?:is|are) an? \*([\w -]+)\* cell(.*?):\n\n```(\w+)\n(.*?)\n```")
TYPES = {
    "Read-only": {"locked": True},
    "Autograded answer": {"solution": True},
    "Autograder tests": {"grade": True, "locked": True},
    "Manually graded answer": {"grade": True, "solution": True},
}


def write_lesson(course):
    page = (ROOT / "docs/teaching/new-lesson.md").read_text(encoding="utf-8")
    folder = course / "solutions" / LESSON
    folder.mkdir(parents=True)
    declarations = re.search(r"(?s)```python\n(.*?)```", page)[1]
    (folder / "course_exercises.py").write_text(declarations, encoding="utf-8")
    cells = [_cell(place, *found) for place, found in enumerate(CELL.findall(page))]
    assert len(cells) == 8
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "solutions" / FILE)
    return course


def _cell(place, kind, settings, language, source):
    new = nbformat.v4.new_code_cell if language == "python" else nbformat.v4.new_markdown_cell
    if kind == "plain":
        return new(source, id=f"plain-{place}")
    name, points = re.match(r" with the id `([\w-]+)`(?: and (\d) points)?", settings).groups()
    flags = TYPES[kind] | ({"points": int(points)} if points else {})
    return new(source, id=name, metadata=graded_cell(name, "", **flags).metadata)
