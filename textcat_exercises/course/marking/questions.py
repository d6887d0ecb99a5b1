"""What the page can mark: each question, exercise and doubtful file, with a row for each answer."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ...display.markdown import markdown_html
from ..ledger.work import THE_FILE, Work
from ..notebook.lessons import MASTERS, Lesson, exercise_of, grade_id, points_of
from ..notebook.questions import questions_of
from .opening import Marking
from .similar import likeness_of

MOST_TWINS = 20
NO_MASTER = (
    f"No model answer was found. It is in the course's {MASTERS}/ folder, which comes with the "
    "project's source and not with the installed package. To see it, start again with "
    "`textcat mark DIR --course FOLDER`, naming the folder that holds it. Or write your own items."
)
ABOUT_FILES = (
    "If this is the right file, confirm it. If not, take the others out of the download, or give "
    "each person a folder, and grade again. In a group, the one that you confirm counts for all."
)

Json = dict[str, Any]


def to_be_marked(works: list[Work]) -> list[Work]:
    return [work for work in works if work.is_own]


def questions_for_page(
    marking: Marking,
    works: list[Work],
    is_wanted: Callable[[Work, str], bool] = lambda *_: True,
    hides_names: bool = False,
) -> list[Json]:
    found = []
    for lesson in dict.fromkeys(work.lesson for work in works):
        own = [work for work in works if work.lesson is lesson]
        names = {work: _names(marking, work, hides_names) for work in own}
        counts = Counter(work.name for work in own)
        for work in (work for work in own if counts[work.name] > 1 and work.name):
            names[work]["tag"] = names[work]["id"]
        for question in _questions(marking, lesson):
            cell = question["cell"]
            chosen = [w for w in own if is_wanted(w, cell) and (cell or cell in w.in_doubt)]
            rows = [_row(work, cell) | names[work] for work in chosen]
            if question["kind"] == "written":
                rows = _like_ones_together(rows, [_words(work, cell) for work in chosen])
            else:
                rows.sort(key=lambda row: (not row["inDoubt"], row["name"].casefold()))
            found += [question | {"rows": rows}] if rows else []
    return found


def _questions(marking: Marking, lesson: Lesson) -> Iterator[Json]:
    def described(kind: str, cell: str, title: str, points: float, text: str = "") -> Json:
        return {
            "lesson": lesson.name,
            "mostExtra": lesson.points,
            "kind": kind,
            "cell": cell,
            "title": title,
            "points": points,
            "html": markdown_html(text),
        }

    yield described("file", THE_FILE, "Is this the right file?", 0, ABOUT_FILES)
    for one in questions_of(lesson):
        model = marking.models(lesson).get(one.id)
        shown = {"model": markdown_html(model.text if model else NO_MASTER)}
        yield described("written", one.id, one.title, one.points, one.text) | shown
    for test in lesson.cells("test"):
        yield described("exercise", grade_id(test), exercise_of(test), points_of(test))


def _names(marking: Marking, work: Work, hides_names: bool) -> Json:
    name, id = ("", "") if hides_names else (work.name or work.owner.id, work.owner.id)
    return {"student": marking.disguised(f"student {work.key}")[:8], "name": name, "id": id}


def _row(work: Work, cell: str) -> Json:
    return {
        "answer": work.logged(cell).id,
        "automatic": 0 if cell == THE_FILE else work.mark(cell).automatic,
        "inDoubt": cell in work.in_doubt,
        "evidence": work.evidence(cell),
    }


def _words(work: Work, cell: str) -> str:
    return "" if cell in work.blank else work.texts.get(cell, "")


def _like_ones_together(rows: list[Json], texts: list[str]) -> list[Json]:
    # The students' order would tell who is who where names are hidden.
    places = sorted(range(len(rows)), key=lambda n: (rows[n]["automatic"] == 0, rows[n]["student"]))
    order, twins = likeness_of(tuple(texts[place] for place in places))
    answers = [rows[place]["answer"] for place in places]
    return [
        rows[places[own]] | {"twins": [answers[n] for n in sorted(twins[own])[:MOST_TWINS]]}
        for own in order
    ]
