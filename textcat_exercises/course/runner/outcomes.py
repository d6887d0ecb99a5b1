"""From what a worker reported, of which nothing can be assumed, to a test's result."""

import contextlib
from dataclasses import asdict, replace
from typing import Any

from nbformat import NotebookNode

from ...checking import Result
from ...checking.points import for_plain_test
from ...checking.result import LOOKS
from ...checking.values import cut
from ..notebook.lessons import CHECK_CALL, exercise_of, points_of
from .obstacles import KINDS, Obstacle

MOST_TEXT = 20_000
HIDDEN_TEST = "hidden test"


def obstacle_in(outcome: dict[str, Any]) -> Obstacle | None:
    match outcome:
        case {"stopped": str(reason)}:
            return Obstacle("over a limit", reason)
        case {"obstacle": [str(kind), str(detail)]} if kind in KINDS:
            return Obstacle(kind, detail)
    return None


def result_of(test: NotebookNode, outcome: dict[str, Any]) -> Result:
    result = _result_in(outcome, test)
    return replace(result, personal_id=result.personal_id or cut(outcome.get("personal_id", "")))


def _result_in(outcome: dict[str, Any], test: NotebookNode) -> Result:
    """Whatever is not a well-formed result earns nothing."""
    maximum = points_of(test)
    failure = Result(exercise_of(test), "crashed", 0.0, maximum, "The test failed.")
    match outcome:
        case {"stopped": str(reason)} | {"ended": str(reason)} if "result" not in outcome:
            advice = f"Your answer was stopped: {cut(reason, 100)}."
            return replace(failure, status="stopped", advice=advice)
        case {"undefined": str(cause)}:
            advice = "The cell with your answer does not run."
            return replace(failure, advice=advice, crash=cut(cause))
        case {"type": "NotImplementedError"}:
            return replace(failure, status="not attempted", advice="")
        case {"hidden": True, "type": str(error)}:
            advice = f"A hidden test fails, with {cut(error, 60)}."
            status = "wrong" if error == "AssertionError" else "crashed"
            return replace(failure, status=status, advice=advice, mistake=HIDDEN_TEST)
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
