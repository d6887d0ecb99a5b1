"""From an answer to its points and its feedback."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from . import earlier_answers
from .code.program import Program
from .edits.search import Fix, Search
from .exercise import Exercise
from .feedback.array_trouble import array_trouble
from .feedback.diagnosis import Diagnosis, Failure
from .feedback.explanations import diagnose
from .feedback.notebook_state import is_stub
from .feedback.one_at_a_time import one_at_a_time
from .feedback.small_input import small_failure
from .feedback.wording import worded
from .feedback.worked_example import Progress, progress, working
from .guards import TooSlow, own_randomness, quiet, staying_alive
from .points import Findings, Nearness, is_fitted, points, trials_that_count
from .result import Result
from .trials import HOME_SEED, Trial, alternatives, by_reference, draw, ordinary, run, was_stopped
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
    at_once: Callable[[Result], None] | None = None,
) -> Result:
    """`before_search` is given the result so far. If it returns False, that result is final.

    `at_once` is given a failing input as soon as there is one, before anything is explained.
    """
    with quiet(), staying_alive(answer), own_randomness():
        if exercise.judge:
            return exercise.judge(exercise, answer, seed)
        if not callable(answer):
            return _not_callable(exercise, answer)
        trials = _run(exercise, answer, seed)
        if all(trial.is_faultless for trial in trials):
            return _right(exercise, trials)
        return _fault(exercise, answer, trials, seed, before_search, at_once)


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
    at_once: Callable[[Result], None] | None,
) -> Result:
    if is_stub(exercise, Program(answer), trials):
        return unattempted(exercise)
    program = earlier_answers.with_stand_ins(exercise, answer)
    if program.stand_ins:
        trials = _run(exercise, program.runnable(), seed)
        if all(trial.is_faultless for trial in trials):
            return _through_earlier(exercise, Findings(trials, cause=next(iter(program.stand_ins))))
    failure = _failure(exercise, program, trials, seed)
    if at_once and failure.failed:
        bare = Diagnosis("", "", failure.trial)
        bare = bare._replace(trial=small_failure(failure, bare))
        at_once(worded(failure, bare, Findings(failure.trials)))
    found = diagnose(failure)
    findings = Findings(failure.trials, found.nearness, found.mistake)
    if findings.banned_call:
        return _not_allowed(exercise, found, findings)
    so_far = progress(exercise, program, failure.trials)
    findings = findings._replace(steps_share=so_far.share)
    if found.is_final:
        return worded(failure, found, findings)
    if before_search and not before_search(result := worded(failure, found, findings)):
        return result
    return _with_search(failure, found, findings, so_far)


def _failure(exercise: Exercise, program: Program, trials: list[Trial], seed: int) -> Failure:
    if seed == HOME_SEED or all(map(was_stopped, ordinary(trials))):
        return Failure(exercise, program, trials)
    at_home = run(exercise, program.runnable(), draw(exercise, HOME_SEED))
    return Failure(
        exercise, program, trials_that_count(at_home, trials), is_fitted(at_home, trials)
    )


def _not_allowed(exercise: Exercise, found: Diagnosis, findings: Findings) -> Result:
    advice = (
        f"It calls `{findings.banned_call}`, which does this exercise for you. Write that step "
        "yourself."
    )
    if found.name:
        advice += f" Also: {found.words}"
    earned = points(exercise, findings)
    return Result(exercise.name, "not allowed", earned, exercise.points, advice, "banned call")


def _with_search(
    failure: Failure, found: Diagnosis, findings: Findings, so_far: Progress
) -> Result:
    """The result with a line, if an edit is found, and else with the way to the right value."""
    exercise, program, trials = failure.exercise, failure.program, failure.trials
    search = Search(exercise, earlier_answers.for_search(exercise, program, trials), trials)
    # Where a known mistake gives these very results, more edits only make up for it elsewhere.
    fix = search.find(only_single=bool(found.mistake) and found.nearness is Nearness.KNOWN_WAY)
    findings = findings._replace(fix=fix)
    if fix and (result := _through_shared_helper(failure, findings, fix)):
        return result
    found = _in_the_students_convention(failure, _after_search(failure, found, findings), so_far)

    def is_mended(trial: Trial) -> bool:
        return not fix or search.passes(fix.changes, trial)

    found = found._replace(trial=small_failure(failure, found, is_mended))
    if fix or found.mistake or found.is_seen_at_place:
        return worded(failure, found, findings)
    return worded(failure, found, findings, working(exercise, program, found.trial, so_far))


def _after_search(failure: Failure, found: Diagnosis, findings: Findings) -> Diagnosis:
    """These explanations depend on what the search found, and change no points."""
    fix = findings.fix
    if found.mistake and found.mistake.central and not findings.makes_central_mistake:
        found = Diagnosis("", "", found.trial)
    if found.mistake or found.is_seen_at_place or found.trial.seen.error is TooSlow:
        return found
    if trouble := array_trouble(failure, fix.changes if fix and fix.is_complete else None):
        return trouble
    if fix or found.nearness is not Nearness.UNKNOWN:
        return found
    return one_at_a_time(failure) or found


def _in_the_students_convention(failure: Failure, found: Diagnosis, so_far: Progress) -> Diagnosis:
    """Where no result tells which one they follow, the values on the way may."""
    exercise, trials, convention = failure.exercise, failure.trials, so_far.convention
    other = dict(alternatives(exercise, trials[0])).get(convention)
    if not convention or not other or found.name or any(trial.passed for trial in trials):
        return found
    return found._replace(trial=by_reference(exercise, found.trial, other, convention))


def _through_shared_helper(failure: Failure, findings: Findings, fix: Fix) -> Result | None:
    # A helper's bug can often be made up for where it is called, so the rivals count too.
    for each in (fix, *(Fix((rival,)) for rival in fix.rivals if fix.is_complete)):
        if cause := earlier_answers.sharing_the_fault(failure.exercise, failure.program, each):
            line, source = each.edits[0].place.bounded()
            result = _through_earlier(failure.exercise, findings._replace(cause=cause))
            return replace(result, line=line, source=source)
    return None


def _through_earlier(exercise: Exercise, findings: Findings) -> Result:
    cause = findings.cause
    advice = (
        f"This answer is right, but it relies on code of your `{cause}`, which does not pass its "
        f"own check yet. Mend `{cause}`: that costs points only there."
    )
    result = _right(exercise, findings.trials)
    return replace(result, points=points(exercise, findings), advice=advice, cause=cause)
