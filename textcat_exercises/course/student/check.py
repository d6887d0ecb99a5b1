"""`textcat check`: one notebook, graded as the instructor's run will grade it."""

from pathlib import Path
from typing import Any, NamedTuple

from ...checking import Result
from ...checking.trials import HOME_SEED
from ...errors import TextcatError
from ..notebook.fit_to_grade import require_fit_to_grade
from ..notebook.lessons import Course, Lesson
from ..notebook.reading import Unreadable, cells_of, parse, refuse_if_large
from ..notebook.repair import Repaired, repair
from ..notebook.stamp import Stamp
from ..notebook.which_lesson import recognise
from ..runner.doubts import doubts_about
from ..runner.results import Runner

OTHER_VERSION = "this lesson has changed since you got it; `textcat start --update` brings it in."


class HandIn(NamedTuple):
    results: list[Result]
    notes: list[str]
    blank: list[str]
    """The written questions that have no answer."""

    @property
    def is_full(self) -> bool:
        return all(result.status == "right" for result in self.results if result.max_points)

    @property
    def closing_lines(self) -> list[str]:
        points = sum(result.points for result in self.results)
        maximum = sum(result.max_points for result in self.results)
        return [
            *(f"Note: {note}" for note in self.notes),
            *(f"Warning: the written question {name} has no answer yet." for name in self.blank),
            f"Automatic points: {points:g} of {maximum:g}. Written answers are marked by hand.",
        ]


def check_file(path: Path, course: Course) -> HandIn:
    try:
        refuse_if_large(path.stat().st_size)
        return check_notebook_data(parse(path.read_bytes()), course, path)
    except Unreadable as problem:
        raise TextcatError(f"{path} {problem}.") from problem


def check_notebook_data(notebook: Any, course: Course, path: Path = Path()) -> HandIn:
    cells, version = cells_of(notebook), Stamp.found_in(notebook).released
    if not (found := recognise(course, cells, path.name, str(path))):
        raise Unreadable(
            f"is not a graded lesson. These are: {', '.join(course.lessons)}. For a lesson of your "
            "instructor's own, name their folder with --course, or `check_notebook(course=…)`"
        )
    lesson = found.lesson
    require_fit_to_grade(course, lesson)
    repaired = repair(lesson, cells)
    (results,) = results_of(course, lesson, [repaired])
    doubts = [*filter(None, [found.doubt]), *doubts_about(results, repaired).values()]
    if version and version != Stamp.found_in(lesson.template).released:
        doubts.append(OTHER_VERSION)
    return HandIn([*results.values()], doubts + repaired.repairs + repaired.remarks, repaired.blank)


def results_of(course: Course, lesson: Lesson, versions: list[Repaired]) -> list[dict[str, Result]]:
    # Other inputs than the notebook's own checks use, as at grading.
    with Runner([lesson], HOME_SEED + 1, private=[course.root]) as runner:
        return [runner.results(lesson, version.notebook) for version in versions]
