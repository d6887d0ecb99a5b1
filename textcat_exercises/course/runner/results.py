"""The one way from a repaired notebook to its results, for every command that grades."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from nbformat import NotebookNode, from_dict

from ...checking import Result
from ..notebook.cell_code import as_python
from ..notebook.lessons import Lesson, exercise_of, grade_id, role
from .launching import Launcher
from .limits import Limits
from .obstacles import Obstacle
from .outcomes import obstacle_in, result_of
from .readings import NotebookReading, is_untouched, readings
from .supervisor import Supervisor
from .worker import Order

# Between readings with equal points, the later status tells the student more.
TELLING = "not attempted", "crashed", "stopped", "not allowed", "wrong", "right"


UNREACHED = "the code before it took too long"


class Try(NamedTuple):
    result: Result
    reading: NotebookReading
    is_unsearched: bool
    obstacle: Obstacle | None


class Runner:
    """Grades notebooks of these lessons, from any number of threads. Close it afterwards."""

    def __init__(
        self,
        lessons: Collection[Lesson],
        seed: int,
        limits: Limits = Limits(),  # noqa: B008
        private: Sequence[Path] = (),
        user: str | None = None,
    ) -> None:
        """Student code cannot see `private` where it is confined. Root may name a `user` for it."""
        self.seed, self.limits = seed, limits
        exercises = [exercise_of(test) for lesson in lessons for test in lesson.cells("test")]
        # Most notebooks need only their answers, and so never scikit-learn or Matplotlib.
        self._lean = Launcher([seed, exercises, [], user], limits, private)
        cells = (c for one in lessons for c in one.template.cells if c.cell_type == "code")
        modules = sorted(_imports(cell.source for cell in cells))
        self._full = Launcher([seed, exercises, modules, user], limits, private)

    def __enter__(self) -> Self:
        self._lean.warm_up()
        return self

    def __exit__(self, *_: object) -> None:
        self._lean.close()
        self._full.close()

    def results(self, lesson: Lesson, notebook: NotebookNode) -> dict[str, Result]:
        """Each test's result under its best reading, by grade id. It is put in the cell too."""
        *_, results = self.improving(lesson, notebook)
        for cell in (cell for cell in notebook.cells if role(cell) == "test"):
            result = results[grade_id(cell)]
            data = {"text/plain": repr(result), "text/html": result._repr_html_()}
            shown = {"execution_count": None, "metadata": {}, "data": data}
            cell.outputs = [from_dict({"output_type": "execute_result", **shown})]
        return results

    def improving(self, lesson: Lesson, notebook: NotebookNode) -> Iterator[dict[str, Result]]:
        """The best results so far, after each reading, for a caller that may run out of time."""
        tests = {grade_id(cell): cell for cell in notebook.cells if role(cell) == "test"}
        tries: dict[str, list[Try]] = {name: [] for name in tests}

        def best() -> dict[str, Result]:
            return {name: _best_of(tests[name], tries[name], is_open(name)) for name in tests}

        def attempt(reading: NotebookReading, names: set[str]) -> dict[str, Result]:
            orders = reading.only(names)
            is_heavy = reading.name == "whole" and _imports_more(lesson, orders)
            launcher = self._full if is_heavy else self._lean
            outcomes = Supervisor(launcher, self.limits, lesson.companions).run(orders)
            for place, outcome in outcomes.items():
                result = result_of(tests[orders[place].test], outcome)
                one = Try(result, reading, bool(outcome.get("unsearched")), obstacle_in(outcome))
                tries[orders[place].test].append(one)
            return best()

        def is_open(name: str) -> bool:
            statuses = {one.result.status for one in tries[name]}
            is_blank = statuses == {"not attempted"} and is_untouched(lesson, notebook, tests[name])
            return "right" not in statuses and not is_blank

        yield best()
        for reading in readings(lesson, notebook):
            if names := set(filter(is_open, tests)):
                yield attempt(reading, names)
        # So far only the whole notebook has had the search for a wrong answer's line.
        for name, some in tries.items():
            if some and (winner := max(some, key=_merit)).is_unsearched:
                searching = [order._replace(searches=True) for order in winner.reading.orders]
                yield attempt(winner.reading._replace(orders=searching), {name})


def _best_of(test: NotebookNode, tries: list[Try], is_open: bool) -> Result:
    best = max(tries, key=_merit).result if tries else result_of(test, {"stopped": UNREACHED})
    ids = [best.personal_id, *(one.result.personal_id for one in tries)]
    best = replace(best, personal_id=next(filter(None, ids), ""))
    # Only the whole notebook is run as at home, so only its obstacles count.
    whole = [one.obstacle for one in tries if one.reading.name == "whole"]
    obstacle = next(filter(None, whole), None) if whole else Obstacle("over a limit", UNREACHED)
    if not is_open or not obstacle:
        return replace(best, obstacle="")
    if best.status in ("crashed", "not attempted"):
        best = replace(best, status="crashed", mistake=obstacle.kind, advice=obstacle.advice)
    return replace(best, obstacle=obstacle.cause)


def _merit(one: Try) -> tuple[float, int, bool, bool]:
    rank = TELLING.index(one.result.status)
    return one.result.points, rank, not one.is_unsearched, one.reading.name == "whole"


def _imports_more(lesson: Lesson, orders: list[Order]) -> bool:
    """Than the graded cells do. Loading all of a lesson's libraries takes seconds."""
    graded = (c.source for c in lesson.template.cells if role(c) and c.cell_type == "code")
    return not _imports(order.source for order in orders) <= _imports(graded)


def _imports(sources: Iterable[str]) -> set[str]:
    modules = set()
    for node in (node for source in sources for node in as_python(source)[1]):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
    return modules
