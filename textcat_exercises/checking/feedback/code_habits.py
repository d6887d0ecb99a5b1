"""Faults in how a function treats its arguments, whatever it computes."""

import ast

from scipy import sparse

from ..points import shares_by_kind
from ..trials import densified, run
from .diagnosis import Diagnosis, Failure, smallest


def argument_changed(failure: Failure) -> Diagnosis | None:
    changing = [trial for trial in failure.trials if trial.seen.changed]
    if failure.failed or not changing:
        return None
    trial = smallest(changing)
    advice = (
        f"The result is right, but the call changed `{trial.seen.changed}`, which the caller still "
        "needs. Work on a copy."
    )
    return Diagnosis("argument changed in place", advice, trial)


def only_a_banned_call(failure: Failure) -> Diagnosis | None:
    """The results are right, so there is nothing to explain but the call."""
    return None if failure.failed else Diagnosis("", "", failure.trials[0])


def dense_input_only(failure: Failure) -> Diagnosis | None:
    first = failure.trials[0]
    if first.passed or not any(map(sparse.issparse, first.arguments)):
        return None
    on_dense = run(failure.exercise, failure.program.runnable(), densified(failure.trials))
    if shares_by_kind(failure.exercise, on_dense)[first.case.kind] < 1:
        return None
    advice = (
        "It works on a dense array, but the matrix here is sparse. A sparse matrix has no "
        "`len`, its `*` is a matrix product, and its sums stay two-dimensional."
    )
    return Diagnosis("dense input only", advice, failure.trial, on_dense=on_dense)


def fitted_to_visible_inputs(failure: Failure) -> Diagnosis | None:
    if not failure.is_fitted:
        return None
    advice = "It is right on the notebook's visible inputs, but not on others of the same kinds."
    return Diagnosis("fitted to the visible inputs", advice, failure.trial, is_final=True)


def default_value_shared(failure: Failure) -> Diagnosis | None:
    advice = (
        "A list, dict or set given as a default value is made only once, so each call finds "
        "what the last one left in it. Make it inside the function."
    )
    for unit in failure.program.units:
        pairs = zip(unit.node.args.defaults, unit.function.__defaults__ or (), strict=False)
        for node, value in pairs:
            if ast.unparse(node) in ("[]", "{}", "set()") and value:
                place = unit.place(node)
                return Diagnosis(
                    "default value shared", advice, failure.trial, place, is_final=True
                )
    return None
