"""From what a worker reported, of which nothing can be assumed, to a test's result."""

import contextlib
import re
from dataclasses import asdict, replace
from typing import Any

from nbformat import NotebookNode

from ...checking import Result
from ...checking.points import for_plain_test
from ...checking.result import LOOKS
from ...checking.values import cut
from ..notebook.lessons import CHECK_CALL, exercise_of, points_of

MOST_TEXT = 20_000
# What a student's machine has and the grader's lacks: its sign in a crash, and what to say.
OBSTACLES = {
    "needs a library": (
        r"No module named '[\w.]+'|cannot import name '\w+' from '[\w.]+'",
        "It needs an import that fails at grading: {}. Use only the course's libraries, and keep "
        "your helpers in the notebook.",
    ),
    "needs a corpus": (
        r"No corpus is available at grading",
        "It needs a corpus, and none is available at grading. Take all data from the function's "
        "parameters, not from the notebook's variables.",
    ),
    "needs the network": (
        r"URLError|gaierror|ConnectionError|ConnectionRefusedError|Network is unreachable",
        "It needs the network, and there is none at grading.",
    ),
}


def result_of(test: NotebookNode, outcome: dict[str, Any]) -> Result:
    result = _result(test, outcome)
    for name, (sign, advice) in OBSTACLES.items():
        if found := re.search(sign, result.crash):
            return replace(result, mistake=name, advice=advice.format(found[0]))
    return result


def _result(test: NotebookNode, outcome: dict[str, Any]) -> Result:
    """Whatever is not a well-formed result earns nothing."""
    maximum = points_of(test)
    failure = Result(exercise_of(test), "crashed", 0.0, maximum, "The test failed.")
    match outcome:
        case {"stopped": str(reason)}:
            advice = f"Your answer was stopped: {cut(reason, 100)}."
            return replace(failure, status="stopped", advice=advice)
        case {"undefined": str(cause)}:
            advice = "The cell with your answer does not run."
            return replace(failure, advice=advice, crash=cut(cause))
        case {"type": "NotImplementedError"}:
            return replace(failure, status="not attempted", advice="")
        case {"type": "AssertionError", "error": str(error)}:
            advice = "An assertion of the test does not hold."
            return replace(failure, status="wrong", advice=advice, crash=cut(error))
        case {"error": str(error)}:
            return replace(failure, crash=cut(error))
        case {"result": fields}:
            with contextlib.suppress(Exception):
                return _rescaled(Result(**_bounded(fields)), failure)
        case {"value": value} if not CHECK_CALL.search(test.source):
            if (points := for_plain_test(maximum, value)) is not None:
                status = "wrong" if points < maximum else "right"
                return Result(failure.name, status, points, maximum)
    return failure


def _rescaled(result: Result, blank: Result) -> Result:
    share = result.points / result.max_points if result.max_points else result.status == "right"
    usual = asdict(replace(blank, line=1))
    for name, value in asdict(result).items():
        kind = int | float if name.endswith("points") else type(usual[name])
        if not isinstance(value, kind) and (name, value) != ("line", None):
            raise TypeError(name)
    if result.status not in LOOKS or not 0 <= share <= 1:
        raise ValueError(result.status)
    points = blank.max_points if share == 1 else round(share * blank.max_points, 4)
    result = replace(result, name=blank.name, points=points, max_points=blank.max_points)
    # If it cannot be shown, that must come out here, and not in the whole class's report.
    result._repr_html_()
    return result


def _bounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {cut(key): _bounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_bounded(item) for item in value]
    return cut(value.expandtabs(4), MOST_TEXT) if isinstance(value, str) else value
