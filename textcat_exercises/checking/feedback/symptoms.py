"""What can be said of a result that no known mistake gives, and that is not nearly right."""

import ast
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from ..code.program import Program
from ..exercise import Exercise
from ..trials import Trial
from ..values import cut, is_array
from .diagnosis import Diagnosis, Failure, smallest

ONE_TRUTH = (
    "needs one True or False, but gets a whole array. `if`, `and`, `or`, `max` and `min` cannot "
    "decide entry by entry. `np.where`, `&`, `|`, `np.maximum` and `np.minimum` can."
)
CHAINED = (
    "is not read as it looks: `&` and `|` are computed before a comparison. Put each comparison in "
    "parentheses of its own."
)


def array_as_condition(failure: Failure) -> Diagnosis | None:
    seen = failure.trial.seen
    if not seen.wants_one_truth or not seen.place:
        return None
    is_chained = any(
        unit.place(node) == seen.place and len(node.ops) > 1 and _has_bitwise_middle(node)
        for unit, node in failure.program.nodes(ast.Compare)
    )
    sentence = f"Line {seen.place.line} {CHAINED if is_chained else ONE_TRUTH}"
    return Diagnosis(
        "an array as a condition",
        "",
        failure.trial,
        seen.place,
        words_for=lambda trial: sentence if trial.seen.wants_one_truth else "",
        is_seen_at_place=True,
    )


def _has_bitwise_middle(comparison: ast.Compare) -> bool:
    return isinstance(getattr(comparison.comparators[0], "op", None), ast.BitAnd | ast.BitOr)


def no_readable_result(failure: Failure) -> Diagnosis | None:
    program, trial = failure.program, failure.trial
    if trial.actual is not None:
        return None
    if trial.seen.error is AssertionError and "\n    assert" in trial.seen.crash:
        advice = (
            "An `assert` in your code is false for the input below, which is a fair one. Either "
            "it asks for too much, or a line before it computes something else than you meant."
        )
        return Diagnosis("own assert failed", advice, trial)
    if name := trial.seen.undefined:
        owners = (u.function for u in program.units if name in u.function.__code__.co_varnames)
        owner = next((function.__name__ for function in owners), "")
        advice = f"`{cut(name, 60)}` is not defined where it is used."
        if owner:
            advice += f" The one in `{owner}` is local to that function."
        return Diagnosis("undefined name", advice, trial)
    if trial.seen.error is UnboundLocalError:
        advice = (
            "A variable is read before this function has set it. A function that assigns to a name "
            "has a variable of its own by that name, whatever the notebook holds."
        )
        return Diagnosis("variable not set", advice, trial)
    if trial.seen.error is TypeError and _hands_an_array_to_math(failure):
        advice = "A function of `math` takes one number. NumPy's own takes an array."
        return Diagnosis("math on an array", advice, trial)
    if trial.seen.error:
        return Diagnosis("", "", trial)
    own = (
        program.units[0] if program.units and program.units[0].function is program.answer else None
    )
    returns = [node for node in own.nodes if isinstance(node, ast.Return)] if own else []
    if trial.seen.returned == "None":
        last = own.node.body[-1] if own and isinstance(own.node.body, list) else None
        # Of several returns, any may have given the None.
        is_the_way_out = last and (last not in returns or len(returns) == 1)
        place = own.place(last) if own and is_the_way_out else None
        return Diagnosis(
            "no return",
            "",
            trial,
            place,
            words_for=lambda t: _none_returned(bool(returns)) if t.seen.returned == "None" else "",
        )
    place = own.place(returns[0]) if own and len(returns) == 1 else None
    return Diagnosis("wrong kind of result", "", trial, place, words_for=lambda t: t.seen.complaint)


def _hands_an_array_to_math(failure: Failure) -> bool:
    seen = failure.trial.seen
    names = failure.program.globals
    is_called = any(
        unit.place(node) == seen.place and _is_from_math(names.get(node.id))
        for unit, node in failure.program.nodes(ast.Name)
    )
    # NumPy raises a plain TypeError for this.
    return is_called and "can be converted to Python scalars" in seen.crash


def _is_from_math(value: object) -> bool:
    return any(value is known for known in (math, *filter(callable, vars(math).values())))


def _none_returned(has_return: bool) -> str:
    if has_return:
        return "It returned None: it reached no `return`, or one whose value is None."
    return "It returned None, since it has no `return`."


def fixed_result(failure: Failure) -> Diagnosis | None:
    exercise, trials, first = failure.exercise, failure.trials, failure.trial
    if len(failure.failed) < 3 or any(trial.actual is None for trial in trials):
        return None
    is_varied = any(not exercise.close(trial.expected, first.expected) for trial in trials)
    if not is_varied or not all(exercise.close(trial.actual, first.actual) for trial in trials):
        return None
    sentence = "It returns this same result for every input of the check."
    return Diagnosis(
        "fixed result",
        "",
        first,
        words_for=lambda trial: sentence if exercise.close(trial.actual, first.actual) else "",
    )


def seen_in_the_result(failure: Failure) -> Diagnosis:
    readable = [trial for trial in failure.failed if trial.actual is not None]
    for name, words_for in _observations(failure.exercise):
        if showing := [trial for trial in readable if words_for(trial)]:
            return Diagnosis(name, "", smallest(showing), words_for=words_for)
    return Diagnosis("", "", failure.trial)


def _observations(exercise: Exercise) -> Iterator[tuple[str, Callable[[Trial], str]]]:
    yield "wrong keys", _wrong_keys
    yield "wrong shape", partial(_wrong_shape, exercise)
    for statement, holds in exercise.properties.items():

        def broken(
            trial: Trial, statement: str = statement, holds: Callable[..., bool] = holds
        ) -> str:
            is_broken = not _wrong_shape(exercise, trial) and not holds(
                trial.actual, *trial.arguments
            )
            return f"{statement} That is not true of your result." if is_broken else ""

        yield "broken property", broken


def _wrong_keys(trial: Trial) -> str:
    if isinstance(trial.expected, Mapping) and trial.actual.keys() != trial.expected.keys():
        return f"The keys should be {cut(str(list(trial.expected)), 100)}."
    return ""


def _wrong_shape(exercise: Exercise, trial: Trial) -> str:
    is_tuple = isinstance(trial.expected, tuple)
    pairs = zip(trial.actual, trial.expected, strict=False) if is_tuple else ()
    for got, wanted in pairs if is_tuple else [(trial.actual, trial.expected)]:
        if is_array(got) and is_array(wanted) and np.shape(got) != np.shape(wanted):
            sentence = f"You return {_shaped(got)} where {_shaped(wanted)} is expected."
            if np.ndim(wanted) == len(axes := exercise.nouns.axes) == 2:
                sentence += f" That is a row for each {axes[0]}, and a column for each {axes[1]}."
            return sentence
    return ""


def _shaped(value: object) -> str:
    return f"an array of shape {shape}" if (shape := np.shape(value)) else "a single number"  # type: ignore[call-overload]


def unread_parameters(program: Program) -> str:
    """Of the answer itself or of its methods. Asking only for a length is not using the values."""
    members = vars(program.answer).values() if isinstance(program.answer, type) else ()
    for unit in program.units:
        if not any(unit.function is own for own in (program.answer, *members)):
            continue
        names = [node for node in unit.nodes if isinstance(node, ast.Name)]
        read = {"self", *(node.id for node in names)}
        used = {"self", *(node.id for node in names if not _is_measured(unit.parents[node]))}
        subject = f"Your `{unit.function.__name__}`" if members else "Your code"
        for verb, known in (("never uses", read), ("uses only the size of", used)):
            if left := [f"`{cut(a.arg, 60)}`" for a in unit.node.args.args if a.arg not in known]:
                return f"{subject} {verb} {' or '.join(left)}."
    return ""


def _is_measured(use: ast.AST) -> bool:
    is_length = getattr(getattr(use, "func", None), "id", "") == "len"
    return is_length or getattr(use, "attr", "") in ("shape", "size")
