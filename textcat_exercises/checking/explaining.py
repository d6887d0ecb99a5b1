"""Putting a diagnosis, a line and a small input together into feedback."""

import ast
from dataclasses import replace

from . import causes, scoring
from .code.flow import Flow, listed
from .code.program import Program
from .diagnosis import Diagnosis, shows
from .edits import COMPENSATING, LOSING
from .edits.edit import About, Edit
from .exercise import Exercise
from .guards import TooSlow
from .result import Result
from .search import Repair, Search
from .shrinking import simplest
from .trials import Trial, tried
from .values import show
from .working import first_missing, worked

# These name the fault and its remedy, so that the search has nothing to add but the line.
SELF_EXPLAINING = ("stub's raise left in", "exit called")
MOST_LISTED = 3


def explained(
    exercise: Exercise,
    program: Program,
    trials: list[Trial],
    shares: dict[str, float],
    found: Diagnosis,
    repair: Repair | None = None,
) -> Result:
    trial, seen = found.trial, found.trial.seen
    was_stopped = issubclass(seen.error or object, TooSlow | SystemExit | MemoryError)
    place = repair.edits[0].place if repair else found.place or seen.place
    line, source = place.bounded() if place else (None, "")
    is_central = bool(found.mistake and found.mistake.central)
    is_slip = bool(repair and repair.is_complete and len(repair.edits) == 1)
    parts = scoring.right_parts(exercise, trials) if not all(t.passed for t in trials) else []
    advice = [
        f"Your {' and '.join(parts)} {'are' if parts[1:] else 'is'} right."
        * bool(parts and not found.mistake),
        found.message,
        _pointer(program, repair, is_named=bool(found.mistake))
        if repair and found.name not in SELF_EXPLAINING
        else "",
        *(
            f"(Your `{name}` fails its own check, so the reference stood in for it.)"
            for name in program.stand_ins
        ),
    ]
    result = Result(
        exercise.name,
        "stopped" if was_stopped else "crashed" if seen.error else "wrong",
        scoring.points(exercise, shares, is_central=is_central, is_slip=is_slip),
        exercise.points,
        " ".join(filter(None, advice)),
        found.name,
        kinds={kind: share == 1 for kind, share in shares.items()},
        crash=seen.crash,
        line=line,
        source=source,
    )
    if found.is_final and seen.error:
        # The input is not to blame.
        return replace(result, kinds={})
    return replace(
        result,
        inputs=dict(zip(exercise.parameters, map(show, trial.arguments), strict=False)),
        expected=show(trial.expected),
        actual=seen.shown,
        printed=seen.printed,
    )


def with_search(
    exercise: Exercise,
    program: Program,
    trials: list[Trial],
    shares: dict[str, float],
    found: Diagnosis,
) -> tuple[Result, Repair | None]:
    """The result with a line, if an edit is found, and else with the way to the right value."""
    search = Search(exercise, causes.for_search(exercise, program, trials), trials)
    # Beside a named mistake, a partial edit or a pair mostly makes up for it on innocent lines.
    repair = search.find(only_single=bool(found.mistake))
    if repair and repair.edits[0].about in LOSING and found.mistake and found.mistake.central:
        # The code has the idea, and only loses a result on the way.
        found = Diagnosis("", "", found.trial)
    if found.trial.seen.error is not TooSlow:
        found = found._replace(trial=_small_failure(exercise, program, found, search, repair))
    if repair and not found.name:
        found = found._replace(message="")
    if repair or found.mistake or found.trial.actual is None:
        return explained(exercise, program, trials, shares, found, repair), repair
    missing, place = first_missing(exercise, program, [t for t in trials if not t.passed])
    found = found._replace(message=f"{found.message} {missing}".strip(), place=found.place or place)
    result = explained(exercise, program, trials, shares, found)
    return replace(result, steps=worked(exercise, found.trial)), None


def _small_failure(
    exercise: Exercise, program: Program, found: Diagnosis, search: Search, repair: Repair | None
) -> Trial:
    answer, original = program.runnable(), found.trial
    has_hung = False

    def same_failure(candidate: Trial) -> Trial | None:
        nonlocal has_hung
        if has_hung:
            return None
        trial = tried(exercise, answer, candidate)
        has_hung = trial.seen.error is TooSlow
        if trial.is_faultless or _manner(trial) != _manner(original):
            return None
        if found.mistake and not shows(exercise, found.mistake, answer, trial):
            return None
        if not trial.passed and search.meets_an_alternative(trial):
            return None
        return trial if not repair or search.passes(repair.changes, candidate) else None

    return simplest(exercise, original, same_failure)


def _manner(trial: Trial) -> tuple[object, ...]:
    return trial.passed, trial.seen.error, trial.actual is None


def _pointer(program: Program, repair: Repair, *, is_named: bool) -> str:
    """Where the mistake has a name, a guess at its kind from the edit could only confuse."""
    places = sorted({edit.place: edit for edit in repair.edits}.items())
    where = " and ".join(_where(program, edit) for _, edit in places)
    if not repair.is_complete:
        sentence = f"A small change to {where} mends most of the failures, though not all."
    elif len(repair.edits) == 1:
        sentence = f"One small change to {where} makes every case pass."
    else:
        sentence = f"Two small changes, to {where}, make every case pass."
    if len(repair.edits) > 1:
        return sentence
    (edit,) = repair.edits
    about = edit.about if edit.about in LOSING or not is_named else ""
    return " ".join(filter(None, [sentence, about, _doubt(program, repair)]))


def _doubt(program: Program, repair: Repair) -> str:
    """An edit can make up for a slip on another line, and the student should know where else."""
    (edit,) = repair.edits
    if repair.rivals:
        where = ", or at ".join(_where(program, rival) for rival in repair.rivals)
        return f"If that code is as you meant it, look at {where}: a change there works too."
    flow, line = Flow(edit.unit), edit.place.line
    is_assigned = isinstance(edit.unit.parents[edit.node], ast.Assign)
    if edit.about is About.MISSING and is_assigned and 0 < len(flow.users(line)) <= MOST_LISTED:
        return f"The step may instead belong where its result is used ({listed(flow.users(line))})."
    sources = flow.sources(line)
    is_renamed = edit.about in (About.VARIABLE, About.SPELLING)
    corrects_a_variable = isinstance(edit.node, ast.Name) and not is_renamed
    if not sources or not (corrects_a_variable or edit.about in COMPENSATING):
        return ""
    where = f" ({listed(sources)})" * (len(sources) <= MOST_LISTED)
    return f"If that code is as you meant it, look at where its variables get their values{where}."


def _where(program: Program, edit: Edit) -> str:
    function = edit.unit.function.__qualname__
    is_plain = len(program.editable) == 1 or "<" in function
    return listed(edit.lines) + ("" if is_plain else f" (in `{function}`)")
