"""Putting a diagnosis, a line and a small input together into feedback.

Each sentence states what was seen or tried. None guesses at what the student meant.
"""

import ast
from collections import defaultdict
from dataclasses import replace

from ..code.flow import joined, listed
from ..code.program import Place, Program
from ..edits.edit import About, Edit
from ..edits.search import Fix
from ..exercise import Exercise
from ..guards import TooSlow
from ..parts import is_part_right, part_name, right_parts
from ..points import Findings, points, shares_by_kind
from ..result import Result
from ..trials import Trial
from ..values import cut, show
from .diagnosis import Diagnosis, Failure
from .symptoms import unread_parameters
from .worked_example import Working

# What a change of a whole statement does.
DOES = {
    About.LEVEL: "It puts code into or out of a loop or a branch.",
    About.POSITION: "It changes the order in which lines run.",
    About.UPDATE: "It changes what becomes of the variable's earlier value.",
    About.DISCARDED: "It changes what becomes of the line's result.",
}
# These replace a piece of the line, which can be named. Others could as well be made around it.
REPLACING = (About.OPERATOR, About.COMPARISON, About.FUNCTION, About.VARIABLE, About.INDEX)
LONGEST_FRAGMENT = 60
MATRIX = (
    "An `np.matrix`, as a sparse matrix's `sum` gives, always has two axes, and its `*` and `**` "
    "are matrix operations."
)


def worded(
    failure: Failure, found: Diagnosis, findings: Findings, working: Working | None = None
) -> Result:
    exercise, program = failure.exercise, failure.program
    trial, seen = found.trial, found.trial.seen
    fix, working = findings.fix, working or Working({}, "")
    is_made_up_for = fix and found.is_seen_at_place and len(fix.edits) == 1
    # Beside an endless loop, another bug's line would read as its cause.
    if is_made_up_for or (fix and not fix.is_complete and seen.error is TooSlow):
        fix = None
    places = [edit.place for edit in fix.edits] if fix and not found.is_seen_at_place else []
    places += [found.place, working.place, seen.place]  # type: ignore[list-item]
    line, source = place.bounded() if (place := next(filter(None, places), None)) else (None, "")
    advice = [
        "" if found.mistake else _right_parts(failure, trial),
        found.words,
        _operands(exercise, trial) if found.blames_the_input and not found.mistake else "",
        working.sentence,
        "" if fix or found.mistake or found.is_final else unread_parameters(program),
        _pointer(program, fix, is_named=bool(found.mistake)) if fix else "",
        *(
            f"(Your `{name}` fails its own check, so the reference stood in for it.)"
            for name in program.stand_ins
        ),
    ]
    was_stopped = issubclass(seen.error or object, TooSlow | SystemExit | MemoryError)
    result = Result(
        exercise.name,
        "stopped" if was_stopped else "crashed" if seen.error else "wrong",
        points(exercise, findings),
        exercise.points,
        " ".join(filter(None, advice)) or _plain_advice(trial, working),
        found.name,
        crash=seen.crash,
        line=line,
        source=source,
        other_lines=_quoted([*found.other_places, working.place, *_named_by(fix)], place),
    )
    if not found.blames_the_input:
        return result
    return replace(
        result,
        kinds={k: share == 1 for k, share in shares_by_kind(exercise, failure.trials).items()},
        inputs=dict(zip(exercise.parameters, map(show, trial.arguments), strict=False)),
        expected=show(trial.expected),
        convention=trial.convention or exercise.convention,
        actual=seen.shown,
        printed=seen.printed,
        steps=working.steps,
    )


def _plain_advice(trial: Trial, working: Working) -> str:
    if trial.seen.error:
        return "The input below makes it fail. Try it in a cell of your own."
    if working.steps:
        return "The input below is worked out step by step. Compare each step with your code."
    return "Work the input below by hand, and compare each step with your code."


def _right_parts(failure: Failure, trial: Trial) -> str:
    exercise = failure.exercise
    parts = right_parts(exercise, failure.trials) if failure.failed else []
    names = [part_name(exercise, part) for part in parts if is_part_right(exercise, trial, part)]
    return f"Your {joined(names)} {'are' if names[1:] else 'is'} right." if names else ""


def _operands(exercise: Exercise, trial: Trial) -> str:
    seen = trial.seen
    if not seen.operands or not seen.place or seen.raised_in in exercise.earlier:
        return ""
    facts = joined([f"`{name}` is {what}" for name, what in seen.operands.items()])
    note = f" {MATRIX}" if seen.meets_a_matrix else ""
    return f"Where line {seen.place.line} stops, {facts}.{note}"


def _pointer(program: Program, fix: Fix, *, is_named: bool) -> str:
    where = _where(program, *fix.edits)
    if len(fix.edits) > 1:
        return f"Two small changes to {where} make every case pass."
    (edit,) = fix.edits
    if fix.is_complete:
        sentences = [f"One small change to {where} makes every case pass."]
    else:
        sentences = [f"A small change to {where} mends most of the failures."]
    if fix.recovers_a_result or not is_named:
        sentences.append(DOES.get(edit.about) or _touched(edit))
    if fix.rivals:
        where = ", or at ".join(_where(program, rival) for rival in fix.rivals)
        sentences.append(
            f"If that code is as you meant it, look at {where}: a change there works too."
        )
    return " ".join(filter(None, sentences))


def _touched(edit: Edit) -> str:
    """The part of the line, where that says more than the line does."""
    is_whole = isinstance(edit.unit.parents[edit.node], ast.stmt)
    is_piece = isinstance(edit.node, ast.expr) and not is_whole and len(edit.changes) == 1
    if not is_piece or edit.about not in REPLACING or isinstance(edit.node, ast.Constant):
        return ""
    node: ast.AST = edit.node
    while isinstance(node, ast.Slice | ast.Tuple):
        node = edit.unit.parents[node]
    text = ast.get_source_segment(edit.unit.source, node) or ""
    is_short = 0 < len(text) <= LONGEST_FRAGMENT and not {"\n", "`"} & set(text)
    return f"It is a change to `{cut(text)}`." if is_short else ""


def _where(program: Program, *edits: Edit) -> str:
    lines = defaultdict(set)
    for edit in sorted(edits, key=lambda edit: edit.place):
        lines[edit.unit.function.__qualname__].update(edit.lines)
    return " and ".join(
        listed(sorted(numbers))
        + ("" if len(program.editable) == 1 or "<" in function else f" (in `{function}`)")
        for function, numbers in lines.items()
    )


def _named_by(fix: Fix | None) -> list[Place]:
    edits = (*fix.edits, *fix.rivals) if fix else ()
    return [Place(line, edit.unit.source) for edit in edits for line in edit.lines]


def _quoted(places: list[Place | None], first: Place | None) -> list[str]:
    return [place.quoted() for place in dict.fromkeys(places) if place and place != first]
