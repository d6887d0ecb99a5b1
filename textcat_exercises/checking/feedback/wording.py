"""Putting a diagnosis, a line and a small input together into feedback."""

import ast
from dataclasses import replace

from ..code.flow import Flow, listed
from ..code.program import Program
from ..edits import COMPENSATING
from ..edits.edit import About, Edit
from ..edits.search import Fix
from ..guards import TooSlow
from ..points import Findings, points, right_parts, shares
from ..result import Result
from ..values import show
from .diagnosis import Diagnosis, Failure

# These name the fault and its remedy, so that the search has nothing to add but the line.
SELF_EXPLAINING = ("stub's raise left in", "exit called")
MOST_LISTED = 3


def worded(failure: Failure, found: Diagnosis, findings: Findings) -> Result:
    exercise, program, fix = failure.exercise, failure.program, findings.fix
    trial, seen = found.trial, found.trial.seen
    was_stopped = issubclass(seen.error or object, TooSlow | SystemExit | MemoryError)
    place = fix.edits[0].place if fix else found.place or seen.place
    line, source = place.bounded() if place else (None, "")
    advice = [found.message]
    if failure.failed and not found.mistake and (parts := right_parts(exercise, failure.trials)):
        advice.insert(0, f"Your {' and '.join(parts)} {'are' if parts[1:] else 'is'} right.")
    if fix and found.name not in SELF_EXPLAINING:
        advice.append(_pointer(program, fix, is_named=bool(found.mistake)))
    for name in program.stand_ins:
        advice.append(f"(Your `{name}` fails its own check, so the reference stood in for it.)")
    result = Result(
        exercise.name,
        "stopped" if was_stopped else "crashed" if seen.error else "wrong",
        points(exercise, findings),
        exercise.points,
        " ".join(filter(None, advice)),
        found.name,
        kinds={kind: share == 1 for kind, share in shares(exercise, findings).items()},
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


def _pointer(program: Program, fix: Fix, *, is_named: bool) -> str:
    """Where the mistake has a name, a guess at its kind from the edit could only confuse."""
    places = sorted({edit.place: edit for edit in fix.edits}.items())
    where = " and ".join(_where(program, edit) for _, edit in places)
    if not fix.is_complete:
        sentence = f"A small change to {where} mends most of the failures, though not all."
    elif len(fix.edits) == 1:
        sentence = f"One small change to {where} makes every case pass."
    else:
        sentence = f"Two small changes, to {where}, make every case pass."
    if len(fix.edits) > 1:
        return sentence
    (edit,) = fix.edits
    about = edit.about if fix.recovers_a_result or not is_named else ""
    return " ".join(filter(None, [sentence, about, _doubt(program, fix)]))


def _doubt(program: Program, fix: Fix) -> str:
    """An edit can make up for a slip on another line, and the student should know where else."""
    (edit,) = fix.edits
    if fix.rivals:
        where = ", or at ".join(_where(program, rival) for rival in fix.rivals)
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
    where = f" ({listed(sources)})" if len(sources) <= MOST_LISTED else ""
    return f"If that code is as you meant it, look at where its variables get their values{where}."


def _where(program: Program, edit: Edit) -> str:
    function = edit.unit.function.__qualname__
    is_plain = len(program.editable) == 1 or "<" in function
    return listed(edit.lines) + ("" if is_plain else f" (in `{function}`)")
