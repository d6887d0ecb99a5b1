"""What can be seen in a wrong result when no known mistake matches it."""

import ast
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ..code.program import Program
from ..exercise import Exercise
from ..trials import Trial
from ..values import cut, dense, flat, is_array, is_numeric
from .diagnosis import Diagnosis, Failure

PERMUTED = "The right values are there, in another order."


def seen_in_the_result(failure: Failure) -> Diagnosis:
    observed = _observations(failure.exercise, failure.trials, failure.trial)
    name, message = next(chain(observed, _unread_parameters(failure.program)), ("", ""))
    return Diagnosis(name, message or _where_to_look(failure.trials), failure.trial)


def _unread_parameters(program: Program) -> Iterator[tuple[str, str]]:
    for unit in (unit for unit in program.units if unit.function is program.answer):
        read = {node.id for node in ast.walk(unit.node) if isinstance(node, ast.Name)}
        unread = [f"`{cut(a.arg, 60)}`" for a in unit.node.args.args if a.arg not in read]
        if unread:
            yield "parameter unused", f"Your code never uses {' or '.join(unread)}. Should it?"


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
    if trial.seen.error:
        return Diagnosis("", "The input below makes it fail. Try it in a cell of your own.", trial)
    own = (
        program.units[0] if program.units and program.units[0].function is program.answer else None
    )
    returns = [node for node in own.nodes if isinstance(node, ast.Return)] if own else []
    if trial.seen.returned == "None":
        last = own.node.body[-1] if own and isinstance(own.node.body, list) else None
        place = own.place(last) if own and last else None
        advice = "It returned None. Does every path end in `return`, with a value?"
        return Diagnosis("no return", advice, trial, place)
    place = own.place(returns[0]) if own and len(returns) == 1 else None
    return Diagnosis("wrong kind of result", trial.seen.complaint, trial, place)


def _observations(
    exercise: Exercise, trials: list[Trial], trial: Trial
) -> Iterator[tuple[str, str]]:
    actual, expected = trial.actual, trial.expected
    readable = [other for other in trials if other.actual is not None]
    failed = [other for other in readable if not other.passed]
    is_varied = any(not exercise.close(other.expected, expected) for other in readable)
    if (
        len(failed) > 2
        and is_varied
        and all(exercise.close(other.actual, actual) for other in readable)
    ):
        yield (
            "fixed result",
            "It returns the same whatever the input. Compute it from the arguments.",
        )
    if isinstance(expected, dict) and actual.keys() != expected.keys():
        yield "wrong keys", f"The keys should be {cut(str(list(expected)), 100)}."
    if is_numeric(expected):
        yield from _in_numbers(exercise, trials, trial)
    elif all(_is_reordered(other.actual, other.expected) for other in failed):
        yield "permuted", PERMUTED
    for statement, holds in exercise.properties.items():
        if not holds(actual, *trial.arguments):
            yield "broken property", f"{statement} That is not true of your result."


def _is_reordered(actual: Any, expected: Any) -> bool:
    are_lists = isinstance(actual, list | tuple) and isinstance(expected, list | tuple)
    return are_lists and sorted(map(repr, actual)) == sorted(map(repr, expected))


def _in_numbers(exercise: Exercise, trials: list[Trial], trial: Trial) -> Iterator[tuple[str, str]]:
    failed = [other for other in trials if other.actual is not None and not other.passed]
    actual, expected = trial.actual, trial.expected
    pairs = (
        zip(actual, expected, strict=True) if isinstance(expected, tuple) else [(actual, expected)]
    )
    for got, wanted in pairs:
        if not is_array(got) or not is_array(wanted):
            continue
        if (
            np.ndim(wanted) > 1
            and not exercise.close(got, wanted)
            and exercise.close(dense(got).T, wanted)
        ):
            yield "transposed", "The values are right, but transposed. Check the order of the axes."
        if np.shape(got) != np.shape(wanted):
            yield "wrong shape", "Your result has another shape than the expected one."
    got, wanted = flat(actual), flat(expected)
    if got.shape != wanted.shape:
        return
    wrong = ~np.isclose(got, wanted, rtol=1e-4, atol=1e-6)
    # Where a right result can be infinite, an infinity is no sign of bad arithmetic.
    may_be_infinite = any(np.isinf(flat(other.expected)).any() for other in trials)
    is_undefined = np.isnan(got) if may_be_infinite else ~np.isfinite(got)
    if wrong.any() and is_undefined[wrong].all():
        yield (
            "NaN or infinity",
            "Only the entries that came out as NaN or infinite are wrong. Look for a division by "
            "0 or a logarithm of 0, and see what the docstring asks for there.",
        )
    if factor := _common_factor(exercise, failed):
        if np.isclose(factor, -1):
            yield (
                "flipped sign",
                "Every sign is flipped.",
            )
        yield (
            "constant factor",
            f"Your values are {factor:.4g} times the expected ones.",
        )
    if all(
        exercise.close(np.sort(flat(other.actual)), np.sort(flat(other.expected)))
        for other in failed
    ):
        yield "permuted", PERMUTED


def _common_factor(exercise: Exercise, failed: list[Trial]) -> float | None:
    if any(len(flat(trial.actual)) != len(flat(trial.expected)) for trial in failed):
        return None
    got = flat(tuple(trial.actual for trial in failed))
    wanted = flat(tuple(trial.expected for trial in failed))
    usable = np.isfinite(wanted) & (np.abs(wanted) > 1e-6)
    if usable.sum() < 2:
        return None
    factor = float(np.median(got[usable] / wanted[usable]))
    return (
        factor if np.isfinite(factor) and factor and exercise.close(got / factor, wanted) else None
    )


def _where_to_look(trials: list[Trial]) -> str:
    failing = list(dict.fromkeys(trial.case.kind for trial in trials if not trial.passed))
    if any(trial.case.kind not in failing for trial in trials):
        return f"It fails only on some kinds of input: {'; '.join(failing)}."
    return "Work the input below by hand, and find the first step at which your code differs."
