"""Faults in how a function treats its arguments, whatever it computes."""

from scipy import sparse

from ..points import Nearness, shares_by_kind
from ..trials import Trial, densified, meets_an_alternative, run, tried
from .diagnosis import Diagnosis, Failure, smallest

ONLY_DENSE = (
    "It works on a dense array, but the matrix here is sparse. A sparse matrix has no `len`, its "
    "`*` is a matrix product, its sums stay two-dimensional, and most NumPy functions cannot "
    "read it."
)


def argument_changed(failure: Failure) -> Diagnosis | None:
    changing = [trial for trial in failure.trials if trial.seen.changed]
    if failure.failed or not changing:
        return None
    return Diagnosis("argument changed in place", "", smallest(changing), words_for=_changed)


def _changed(trial: Trial) -> str:
    return trial.seen.changed and (
        f"The result is right, but the call changed `{trial.seen.changed}`, which the caller still "
        "needs. Work on a copy."
    )


def only_a_banned_call(failure: Failure) -> Diagnosis | None:
    """The results are right, so there is nothing to explain but the call."""
    return None if failure.failed else Diagnosis("", "", failure.trials[0])


def dense_input_only(failure: Failure) -> Diagnosis | None:
    first = failure.trials[0]
    if first.passed or not any(map(sparse.issparse, first.arguments)):
        return None
    exercise, answer = failure.exercise, failure.program.runnable()
    on_dense = run(exercise, answer, densified(failure.trials))
    if shares_by_kind(exercise, on_dense)[first.case.kind] < 1:
        return None

    def words_for(trial: Trial) -> str:
        done = tried(exercise, answer, densified([trial])[0])
        return ONLY_DENSE if done.passed or meets_an_alternative(exercise, done) else ""

    is_all = all(trial.is_faultless for trial in on_dense)
    nearness = Nearness.ONE_CHANGE if is_all else Nearness.KNOWN_WAY
    return Diagnosis("dense input only", "", first, nearness=nearness, words_for=words_for)


def fitted_to_visible_inputs(failure: Failure) -> Diagnosis | None:
    if not failure.is_fitted:
        return None
    advice = "It is right on the notebook's visible inputs, but not on others of the same kinds."
    return Diagnosis("fitted to the visible inputs", advice, failure.trial, is_final=True)
