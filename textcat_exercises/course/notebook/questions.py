"""A lesson's written questions, and the model answers and rubrics in its master."""

import re
from typing import NamedTuple

from .lessons import Course, Lesson, grade_id, points_of, read_course_notebook, role

HEADING = re.compile(r"(?m)^#{1,6} +(.+)$")
AROUND_TITLE = re.compile(r"^Question: *| *\([\d.]+ points?\)$")
SOLUTION_MARKER = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?")
RUBRIC = "**Rubric.**"
ITEM = re.compile(r"(?:^|(?<=\s))(?:[-*] +)?([-−]?\d+(?:[.,]\d+)?) (?:points?|pts?): *")
# Only those that never end a sentence, as "etc." and "et al." can.
ABBREVIATION = (
    r"\b(?:e\.g|i\.e|w\.r\.t|a\.k\.a|approx|ca|cf|ch|chap|dr|eq|eqs|esp|excl|fig|figs|incl|lect|mr|"
    r"mrs|pp|prof|sect?|thm|viz|vol|vs)\."
)
# A full stop ends no sentence in an abbreviation, or inside brackets, quotes, code or a formula.
ENCLOSED = r'\([^()]*\)|\[[^][]*\]|“[^”]*”|"[^"]*"|`[^`]*`|\$[^$]*[^$ ]\$'
SENTENCE_END = re.compile(rf"(?i:{ABBREVIATION})|{ENCLOSED}|(?P<end>\.\s+(?=[A-Z]))")


class WrittenQuestion(NamedTuple):
    id: str
    title: str
    text: str
    """Markdown, without the title."""
    points: float


class ModelAnswer(NamedTuple):
    text: str
    """Markdown, with its rubric."""
    items: list[tuple[str, float]]


def questions_of(lesson: Lesson) -> list[WrittenQuestion]:
    """A question is the text above its answer cell, from that text's last heading on."""
    questions, cells = [], lesson.template.cells
    for place, cell in enumerate(cells):
        if role(cell) != "written":
            continue
        asking = cell if cell.metadata.nbgrader.get("task") else cells[max(place - 1, 0)]
        is_text = asking.cell_type == "markdown" and (asking is cell or role(asking) != "written")
        *before, text = HEADING.split(asking.source if is_text else "")
        title = AROUND_TITLE.sub("", before[-1].strip()) if before else ""
        if title.partition(" ")[0].isascii():
            title = title[:1].upper() + title[1:]
        name = grade_id(cell)
        questions.append(WrittenQuestion(name, title or name, text.strip(), points_of(cell)))
    return questions


def model_answers(course: Course, lesson: str) -> dict[str, ModelAnswer]:
    """By grade id. Empty where the course came without its masters."""
    master = course.master(lesson)
    answers = {}
    for cell in read_course_notebook(master).cells if master.exists() else []:
        if role(cell) == "written":
            text = SOLUTION_MARKER.sub("", cell.source).strip()
            shown = f"````\n{text}\n````" if cell.cell_type == "code" else text
            answers[grade_id(cell)] = ModelAnswer(shown, rubric_items(text))
    return answers


def rubric_items(text: str) -> list[tuple[str, float]]:
    """
    >>> rubric_items("Yes. **Rubric.** 1 point: the leak. 0.5 points: its cure. Be kind.")
    [('the leak', 1.0), ('its cure', 0.5)]
    """
    _, *parts = ITEM.split(text.partition(RUBRIC)[2])
    items = []
    for points, words in zip(parts[::2], parts[1::2], strict=True):
        number = float(points.replace(",", ".").replace("−", "-"))
        items.append((_first_sentence(words), number))
    return items


def _first_sentence(words: str) -> str:
    """Students see an item. A further sentence is advice to the marker."""
    paragraph = " ".join(re.split(r"\n\s*\n", words)[0].split())
    ends = (found.start() for found in SENTENCE_END.finditer(paragraph) if found["end"])
    return paragraph[: next(ends, None)].rstrip(".")
