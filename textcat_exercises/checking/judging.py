"""From an answer to its points and its feedback."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scipy import sparse

from . import causes, scoring
from .circumstances import circumstance, is_stub
from .code.program import Program
from .diagnosis import Diagnosis, known_mistake, smallest
from .exercise import Exercise
from .explaining import explained, with_search
from .guards import own_randomness, quiet, staying_alive
from .result import Result
from .search import Repair
from .symptoms import observe
from .trials import HOME_SEED, Trial, densified, draw, run, was_stopped
from .values import cut


def unattempted(exercise: Exercise) -> Result:
    advice = (
        f'Write `{exercise.name}`, run its cell, then this one. Stuck? `hint("{exercise.name}")`'
    )
    return Result(exercise.name, "not attempted", 0.0, exercise.points, advice)


def judge(
    exercise: Exercise,
    answer: Any,
    seed: int = HOME_SEED,
    before_search: Callable[[Result], bool] | None = None,
) -> Result:
    """`before_search` is given the result so far. If it returns False, that result is final."""
    with quiet(), staying_alive(answer), own_randomness():
        if exercise.judge:
            return exercise.judge(exercise, answer, seed)
        if not callable(answer):
            return _not_callable(exercise, answer)
        trials = _run(exercise, answer, seed)
        if all(trial.is_faultless for trial in trials):
            return _right(exercise, trials)
        return _fault(exercise, answer, trials, seed, before_search)


def status(exercise: Exercise, answer: Any, seed: int) -> str:
    """ "right", "not attempted" or something else, with no time spent on feedback."""
    if exercise.judge or not callable(answer):
        return judge(exercise, answer, seed).status
    with quiet(), staying_alive(answer), own_randomness():
        trials = _run(exercise, answer, seed)
        if all(trial.is_faultless for trial in trials):
            return "right"
        return "not attempted" if is_stub(exercise, Program(answer), trials) else "wrong"


def _run(exercise: Exercise, answer: Any, seed: int) -> list[Trial]:
    """An answer that fails at home does not pass at grading, however lucky the seed."""
    trials = run(exercise, answer, draw(exercise, seed))
    if seed == HOME_SEED or not all(trial.is_faultless for trial in trials):
        return trials
    # Banned calls and large inputs show on every seed, and take most of the time.
    small = [trial for trial in draw(exercise, HOME_SEED) if not trial.case.patience]
    at_home = run(replace(exercise, banned=()), answer, small)
    return trials if all(trial.is_faultless for trial in at_home) else at_home


def _not_callable(exercise: Exercise, answer: Any) -> Result:
    advice = (
        f"`{exercise.name}` is a `{cut(type(answer).__name__, 60)}` now, which cannot be "
        "called. Did a later line assign to that name? Run the cell with your answer again."
    )
    return Result(exercise.name, "wrong", 0.0, exercise.points, advice, "name overwritten")


def _right(exercise: Exercise, trials: list[Trial]) -> Result:
    kinds = {trial.case.kind: True for trial in trials}
    convention = trials[0].convention if trials[0].reference else exercise.convention
    advice = f"Recognised: {convention}." if convention else ""
    return Result(exercise.name, "right", exercise.points, exercise.points, advice, kinds=kinds)


def _fault(
    exercise: Exercise,
    answer: Any,
    trials: list[Trial],
    seed: int,
    before_search: Callable[[Result], bool] | None,
) -> Result:
    if is_stub(exercise, Program(answer), trials):
        return unattempted(exercise)
    program = causes.with_stand_ins(exercise, answer)
    if program.stand_ins:
        trials = _run(exercise, program.runnable(), seed)
        if all(trial.is_faultless for trial in trials):
            return _through(next(iter(program.stand_ins)), _right(exercise, trials))
    is_fitted = False
    if seed != HOME_SEED and not any(map(was_stopped, trials)):
        trials, is_fitted = _as_at_home(exercise, program, trials)
    shares, found = _assess(exercise, program, trials, is_fitted)
    if banned := next((trial.seen.banned for trial in trials if trial.seen.banned), ""):
        advice = f"It calls `{banned}`, which does this exercise for you. Write that step yourself."
        advice += f" Also: {found.message}" if found and found.name else ""
        return Result(exercise.name, "not allowed", 0.0, exercise.points, advice, "banned call")
    assert found
    result = explained(exercise, program, trials, shares, found)
    if found.is_final or (before_search and not before_search(result)):
        return result
    result, repair = with_search(exercise, program, trials, shares, found)
    # A helper's bug can often be made up for where it is called, so the rivals count too.
    for each in (repair, *(Repair((rival,)) for rival in repair.rivals)) if repair else ():
        if cause := causes.sharing_the_fault(exercise, program, each):
            line, source = each.edits[0].place.bounded()
            return replace(_through(cause, _right(exercise, trials)), line=line, source=source)
    return result


def _through(cause: str, result: Result) -> Result:
    advice = (
        f"This answer is right, but it relies on code of your `{cause}`, which does not pass its "
        f"own check yet. Mend `{cause}`: that costs points only there."
    )
    return replace(result, advice=advice, cause=cause)


def _as_at_home(
    exercise: Exercise, program: Program, unseen: list[Trial]
) -> tuple[list[Trial], bool]:
    """The trials to judge by, and whether the answer is fitted to the visible inputs.

    A wrong answer is judged on the visible inputs, so that luck can't make its points differ from
    those at home. Not so if what passes there fails on unseen inputs.
    """
    at_home = run(exercise, program.runnable(), draw(exercise, HOME_SEED))
    failing = {trial.case.kind for trial in at_home if not trial.is_faultless}
    others = [trial.is_faultless for trial in unseen if trial.case.kind not in failing]
    is_fitted = len(others) > 2 and 2 * sum(others) < len(others)
    return unseen if is_fitted or not failing else at_home, is_fitted


def _assess(
    exercise: Exercise, program: Program, trials: list[Trial], is_fitted: bool
) -> tuple[dict[str, float], Diagnosis | None]:
    """What each kind of case earns, and what to say about those that don't pass."""
    shares, answer = scoring.shares_by_kind(exercise, trials), program.runnable()
    failed = [trial for trial in trials if not trial.passed]
    if not failed:
        changing = [trial for trial in trials if trial.seen.changed]
        return shares, _changed_in_place(smallest(changing)) if changing else None
    if found := circumstance(exercise, program, failed):
        return shares, found
    if not trials[0].passed and any(map(sparse.issparse, trials[0].arguments)):
        on_dense = scoring.shares_by_kind(exercise, run(exercise, answer, densified(trials)))
        if on_dense[trials[0].case.kind] == 1:
            advice = (
                "It works on a dense array, but the matrix here is sparse. A sparse matrix has no "
                "`len`, its `*` is a matrix product, and its sums stay two-dimensional."
            )
            shares |= on_dense | {"sparse input": 0.0}
            return shares, Diagnosis("dense input only", advice, smallest(failed))
    found = known_mistake(exercise, answer, trials)
    if not found and is_fitted:
        advice = (
            "It is right on the notebook's visible inputs, but not on others of the same kinds."
        )
        found = Diagnosis("fitted to the visible inputs", advice, smallest(failed), is_final=True)
    return shares, found or observe(exercise, program, trials)


def _changed_in_place(trial: Trial) -> Diagnosis:
    advice = (
        f"The result is right, but the call changed `{trial.seen.changed}`, which the caller still "
        "needs. Work on a copy."
    )
    return Diagnosis("argument changed in place", advice, trial)
