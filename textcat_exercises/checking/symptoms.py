"""What can be seen in a wrong result when no known mistake matches it."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType

import numpy as np
from scipy import sparse

from .diagnosis import Diagnosis, smallest
from .exercise import Exercise, Function
from .trials import Trial
from .values import close, cut, dense, flat

MOST_BY_HAND = 80


def observe(exercise: Exercise, answer: Function, trials: list[Trial]) -> Diagnosis:
    failed = [trial for trial in trials if not trial.passed]
    trial = smallest(failed)
    if name := _notebook_variable(answer):
        return Diagnosis(
            "notebook variable used",
            f"Your function reads the notebook's variable `{cut(name, 60)}`. The check passes in "
            "other data, so take everything from the function's parameters.",
            trial,
        )
    if trial.actual is None:
        return _unreadable(trial)
    name, message = next(_observations(exercise, trials, trial), ("", ""))
    return Diagnosis(name, message or _where_to_look(trials), trial)


def _unreadable(trial: Trial) -> Diagnosis:
    if trial.seen.error:
        return Diagnosis("", "The input below makes it fail. Try it in a cell of your own.", trial)
    if trial.seen.returned == "None":
        return Diagnosis("no return", "It returned None. Does every path end in `return`?", trial)
    return Diagnosis("wrong kind of result", trial.seen.complaint, trial)


def _observations(
    exercise: Exercise, trials: list[Trial], trial: Trial
) -> Iterator[tuple[str, str]]:
    actual, expected = trial.actual, trial.expected
    readable = [other for other in trials if other.actual is not None]
    failed = [other for other in readable if not other.passed]
    if len(failed) > 2 and all(close(other.actual, actual) for other in readable):
        yield (
            "fixed result",
            "It returns the same whatever the input. Compute it from the arguments.",
        )
    if isinstance(expected, dict) and actual.keys() != expected.keys():
        yield "wrong keys", f"The keys should be {cut(str(list(expected)), 100)}."
    pairs = (
        zip(actual, expected, strict=True) if isinstance(expected, tuple) else [(actual, expected)]
    )
    for got, wanted in pairs:
        if np.ndim(wanted) > 1 and not close(got, wanted) and close(dense(got).T, wanted):
            yield "transposed", "The values are right, but transposed. Check the order of the axes."
        if np.shape(got) != np.shape(wanted):
            yield (
                "wrong shape",
                f"The shape is {np.shape(got)}, where {np.shape(wanted)} is needed.",
            )
    got, wanted = flat(actual), flat(expected)
    wrong = ~np.isclose(got, wanted, rtol=1e-4, atol=1e-6)
    if wrong.any() and not np.isfinite(got[wrong]).any():
        yield (
            "NaN or infinity",
            "Only the entries that came out as NaN or infinite are wrong. Look for a division by "
            "0 or a logarithm of 0, and see what the docstring asks for there.",
        )
    if factor := _common_factor(failed):
        if np.isclose(factor, -1):
            yield (
                "flipped sign",
                "Every sign is flipped. Check the order of a difference or a ratio.",
            )
        yield (
            "constant factor",
            f"Your values are {factor:.4g} times the expected ones. Look for a missing or extra "
            "factor, or for another base of the logarithm.",
        )
    if all(close(np.sort(flat(other.actual)), np.sort(flat(other.expected))) for other in failed):
        yield (
            "permuted",
            "The right values are there, in another order. Check how you index or sort.",
        )
    for statement, holds in exercise.properties.items():
        if not holds(actual, *trial.arguments):
            yield "broken property", f"{statement} That is not true of your result below."


def _common_factor(failed: list[Trial]) -> float | None:
    if any(len(flat(trial.actual)) != len(flat(trial.expected)) for trial in failed):
        return None
    got = flat(tuple(trial.actual for trial in failed))
    wanted = flat(tuple(trial.expected for trial in failed))
    usable = np.isfinite(wanted) & (np.abs(wanted) > 1e-6)
    if usable.sum() < 2:
        return None
    factor = float(np.median(got[usable] / wanted[usable]))
    return factor if np.isfinite(factor) and factor and close(got / factor, wanted) else None


def _where_to_look(trials: list[Trial]) -> str:
    kinds = list(dict.fromkeys(other.case.kind for other in trials if not other.passed))
    if trials[0].case.kind not in kinds:
        return f"Ordinary input is right. Reread what the docstring says about: {', '.join(kinds)}."
    if min(trial.size for trial in trials if not trial.passed) > MOST_BY_HAND:
        return "Go through the docstring one step at a time, and compare each with your code."
    return "Work the input below by hand, and find the first step at which your code differs."


def _notebook_variable(answer: Function) -> str:
    """A global array that the function reads, or a global number read in place of a parameter."""
    if not inspect.isfunction(answer):
        return ""
    code, steps = answer.__code__, list(_instructions(answer.__code__))
    # Newer Pythons load two locals in one step, and list both names.
    mentioned = {
        name for step in steps if "LOAD" in step.opname for name in step.argrepr.split(", ")
    }
    ignores_one = not set(code.co_varnames[: code.co_argcount]) <= mentioned
    for name in (step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
        value = answer.__globals__.get(name)
        is_data = isinstance(value, np.ndarray) or sparse.issparse(value)
        if is_data or (ignores_one and isinstance(value, int | float | list)):
            return name
    return ""


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
