"""One bug costs once: telling a fault of this answer from one in an earlier answer that it uses."""

from typing import Any

from .code.program import Program
from .edits.search import Fix, Search
from .exercise import Exercise
from .trials import HOME_SEED, Trial, draw, run, tried, was_stopped


def with_stand_ins(exercise: Exercise, answer: Any) -> Program:
    """The answer, with the reference in place of each earlier answer that fails its own check.

    They are tried in the course's order, so one that fails only through another is kept.
    """
    program = Program(answer)
    used = program.helpers()
    for name, earlier in exercise.earlier.items():
        if earlier.judge or not callable(used.get(name)) or used[name] is earlier.reference:
            continue
        trials = _trials(earlier, Program(used[name], program.stand_ins))
        if not all(trial.passed and not trial.seen.changed for trial in trials):
            program = Program(answer, program.stand_ins | {name: earlier.reference})
    return program


def for_search(exercise: Exercise, program: Program, trials: list[Trial]) -> Program:
    """The program with its earlier answers closed to edits, since they pass their own checks.

    The references are quicker to run, and take their place if that changes no result.
    """
    used = program.helpers()
    references = {
        name: earlier.reference
        for name, earlier in exercise.earlier.items()
        if not earlier.judge and callable(used.get(name)) and used[name] is not earlier.reference
    }
    if references.keys() <= program.stand_ins.keys():
        return program
    alone = Program(program.answer, references)
    answer, small = alone.runnable(), (trial for trial in trials if not trial.case.patience)
    if not any(map(was_stopped, trials)) and all(_is_repeated(exercise, answer, t) for t in small):
        return alone
    closed = Program(program.answer, program.stand_ins)
    closed.editable = [u for u in closed.units if any(u.node is own.node for own in alone.units)]
    return closed


def _is_repeated(exercise: Exercise, answer: Any, trial: Trial) -> bool:
    seen = tried(exercise, answer, trial, describe=False).seen
    if seen.value is None or trial.actual is None:
        return seen.value is trial.actual and seen.error is trial.seen.error
    return exercise.close(seen.value, trial.actual)


def sharing_the_fault(exercise: Exercise, program: Program, fix: Fix) -> str:
    """The first earlier exercise that the same edit of a shared helper mends too."""
    edited = {edit.unit.node for edit in fix.edits}
    notebook = program.functions[0].__globals__
    names = {edit.unit.function.__name__ for edit in fix.edits}
    if not fix.is_complete or any(map(exercise.name.__eq__, names)):
        return ""
    for name, earlier in exercise.earlier.items():
        if earlier.judge or not callable(notebook.get(name)):
            continue
        other = Program(notebook[name], program.stand_ins)
        if edited <= {unit.node for unit in other.units}:
            trials = _trials(earlier, other)
            is_wrong = not all(trial.is_faultless for trial in trials)
            if is_wrong and Search(earlier, other, trials).confirms(fix.changes):
                return name
    return ""


def _trials(exercise: Exercise, program: Program) -> list[Trial]:
    return run(exercise, program.runnable(), draw(exercise, HOME_SEED))
