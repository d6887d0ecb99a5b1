"""An answer tried on every case of an exercise."""

import contextlib
import functools
import time
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from .code.program import Program
from .code.watched_run import narrowed, watched
from .exercise import Arguments, Case, Exercise, Function
from .guards import TooSlow
from .running import Attempt, attempt, changed_parameter, fresh
from .values import WrongForm, conform, size

HOME_SEED = 0
# The notebook's check draws a case of few inputs twice over. So a mistake that shows on only
# some inputs is met at home, not first at grading.
ROUNDS_AT_HOME, MOST_REPEATED = 2, 5
# For confirming an edit or a known mistake. Fixed, so that the verdict is the same everywhere.
FRESH_SEEDS = (2**64 + 1, 2**64 + 2)
UNSTRUCTURED_ROUNDS = 15
MOST_DRAWS_KEPT = 200
# Where the reference itself is slow, an answer gets this many times its time on top of the limit.
TIMES_THE_REFERENCE = 20


@dataclass
class Trial:
    case: Case
    arguments: Arguments
    expected: Any
    seen: Attempt = field(default_factory=Attempt)
    passed: bool = False
    reference: Function | None = None
    """What gave `expected`, if not the exercise's own reference."""
    convention: str = ""
    may_change: bool = False
    """Whether an answer may change the arguments, as when the reference does."""
    seconds: float = 0.0
    """What the reference took."""
    seed: int = 0
    """For generators that the answer makes. With one for all, a lucky draw would pass all."""
    is_skipped: bool = False
    """Whether it counts as failed only because an earlier input never ended."""

    @property
    def actual(self) -> Any:
        return self.seen.value

    @functools.cached_property
    def size(self) -> int:
        return size(self.arguments)

    @property
    def is_faultless(self) -> bool:
        return self.passed and not self.seen.changed and not self.seen.banned


_drawn: dict[tuple[str, int], tuple[Any, list[Trial]]] = {}


def draw(exercise: Exercise, seed: int) -> list[Trial]:
    """Every case with its values drawn and its expected result, not yet attempted."""
    key = exercise.name, seed
    recipe = exercise.reference, exercise.drive, exercise.cases, exercise.may_change_arguments
    if key not in _drawn or _drawn[key][0] != recipe:
        if len(_drawn) >= MOST_DRAWS_KEPT:
            del _drawn[next(iter(_drawn))]
        _drawn[key] = recipe, _draw(exercise, seed)
    return _drawn[key][1]


def _draw(exercise: Exercise, seed: int) -> list[Trial]:
    trials = []
    for number, case in enumerate(exercise.cases):
        generator = np.random.default_rng([seed, zlib.crc32(exercise.name.encode()), number])
        is_repeated = seed == HOME_SEED and not case.patience and case.draws <= MOST_REPEATED
        rounds = ROUNDS_AT_HOME if is_repeated else 1
        if case.patience and seed in FRESH_SEEDS:
            continue
        for step in list(range(case.draws)) * rounds:
            trials.append(posed(exercise, case, tuple(case.make(generator, step))))
            trials[-1].seed = len(trials)
    return trials


def fresh_trials(exercise: Exercise) -> list[Trial]:
    return [trial for seed in FRESH_SEEDS for trial in draw(exercise, seed)]


def unstructured(exercise: Exercise, like: Trial) -> Iterator[Trial]:
    """Trials on the inputs for working by hand, judged by the same convention as `like`."""
    if not exercise.by_hand:
        return
    generator = np.random.default_rng(HOME_SEED)
    for step in (1, 2) * UNSTRUCTURED_ROUNDS:
        if trial := posed_like(exercise, like, tuple(exercise.by_hand(generator, step))):
            yield trial


def posed_like(exercise: Exercise, like: Trial, arguments: Arguments) -> Trial | None:
    """None if the reference refuses the input, which then is no fair one."""
    case = like.case._replace(patience=None, miniature=None)
    try:
        return replace(posed(exercise, case, arguments, like.reference), convention=like.convention)
    except Exception:
        return None


def posed(
    exercise: Exercise, case: Case, arguments: Arguments, reference: Function | None = None
) -> Trial:
    copies, start = fresh(arguments), time.thread_time()
    result = exercise.drive(reference or exercise.reference, *copies)
    return Trial(
        case,
        arguments,
        conform(result, result),
        reference=reference,
        seconds=time.thread_time() - start,
        may_change=exercise.may_change_arguments
        or bool(changed_parameter(exercise, arguments, copies)),
    )


def tried(exercise: Exercise, answer: Function, trial: Trial, **options: Any) -> Trial:
    seen = attempt(
        exercise,
        answer,
        trial.arguments,
        trial.expected,
        patience=trial.case.patience,
        seed=trial.seed,
        more_seconds=TIMES_THE_REFERENCE * trial.seconds,
        **options,
    )
    if trial.may_change:
        seen.changed = ""
    return judged(exercise, replace(trial, seen=seen))


def judged(exercise: Exercise, trial: Trial) -> Trial:
    trial.passed = is_right(exercise, trial)
    if exercise.arranged and trial.actual is not None and not trial.passed:
        # A result may be too far off to be matched up.
        with contextlib.suppress(ValueError, LookupError):
            trial.expected = exercise.arranged(trial.actual, trial.expected, *trial.arguments)
    return trial


def run(exercise: Exercise, answer: Function, drawn: list[Trial]) -> list[Trial]:
    trials: list[Trial] = []
    hangs: dict[str, Attempt] = {}
    for trial in drawn:
        # One endless loop settles its kind of input. On an ordinary one, it settles them all.
        if hang := hangs.get(drawn[0].case.kind) or hangs.get(trial.case.kind):
            trials.append(replace(trial, seen=hang, is_skipped=True))
            continue
        # Watching for banned calls doubles the time, so it is done once for each case.
        banned = exercise.banned if not trials or trials[-1].case is not trial.case else ()
        done = tried(exercise, answer, trial, banned=banned, has_hung=bool(hangs))
        if was_stopped(done):
            hangs[trial.case.kind] = done.seen
        trials.append(done)
    return _settle_slow_ones(exercise, answer, by_best_convention(exercise, trials))


def ordinary(trials: list[Trial]) -> list[Trial]:
    """Those of the first kind."""
    return [t for t in trials if t.case.kind == trials[0].case.kind and not t.case.patience]


def was_stopped(trial: Trial) -> bool:
    return trial.seen.error is TooSlow and not trial.case.patience


def ran_out(trial: Trial) -> bool:
    """Whether it is a large case for which time or memory did not suffice."""
    return bool(trial.case.patience) and issubclass(
        trial.seen.error or object, TooSlow | MemoryError
    )


def by_best_convention(exercise: Exercise, trials: list[Trial]) -> list[Trial]:
    """The trials as judged by the reference, or by the alternative that most of them meet."""
    if all(trial.passed for trial in trials):
        return trials
    readings = [trials]
    for reading in other_readings(exercise, trials):
        if all(trial.passed for trial in reading):
            return reading
        readings.append(reading)
    # Of equals, a named convention that the exercise offers for this very result is shown.
    readings.sort(key=lambda reading: not reading[0].convention)
    # Passing the one trial that a reading was fitted to is no evidence for that reading.
    return max(readings, key=lambda reading: sum(trial.passed for trial in reading[1:]))


def other_readings(exercise: Exercise, trials: list[Trial]) -> Iterator[list[Trial]]:
    for convention, other in alternatives(exercise, trials[0]):
        yield [by_reference(exercise, trial, other, convention) for trial in trials]


def by_reference(exercise: Exercise, trial: Trial, other: Function, convention: str) -> Trial:
    expected = posed(exercise, trial.case, trial.arguments, other).expected
    return judged(
        exercise, replace(trial, expected=expected, reference=other, convention=convention)
    )


def alternatives(exercise: Exercise, trial: Trial) -> list[tuple[str, Function]]:
    others = exercise.alternatives(trial.actual, *trial.arguments) if exercise.alternatives else []
    return list(others.items()) if isinstance(others, Mapping) else [("", o) for o in others]


def meets_an_alternative(exercise: Exercise, trial: Trial) -> bool:
    return trial.actual is not None and any(
        reading[0].passed for reading in other_readings(exercise, [trial])
    )


def result_of(exercise: Exercise, example: Function, trial: Trial) -> Any:
    """What a known mistake's example gives; None if it fails."""
    try:
        return conform(exercise.drive(example, *fresh(trial.arguments)), trial.expected)
    except Exception:
        return None


def is_right(exercise: Exercise, trial: Trial) -> bool:
    if trial.actual is None:
        return False
    try:
        if exercise.accepts:
            return bool(exercise.accepts(trial.actual, trial.expected, *trial.arguments))
        return exercise.close(trial.actual, trial.expected)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        # A result so far off that the comparison breaks on it.
        return False


def densified(drawn: list[Trial]) -> list[Trial]:
    return [
        replace(
            t,
            arguments=tuple(a.toarray() if sparse.issparse(a) else a for a in t.arguments),
            passed=False,
        )
        for t in drawn
    ]


def miniature(exercise: Exercise, case: Case) -> Trial:
    assert case.miniature
    arguments = case.miniature(np.random.default_rng(HOME_SEED))
    return posed(exercise, case._replace(patience=None), arguments)


def _settle_slow_ones(exercise: Exercise, answer: Function, trials: list[Trial]) -> list[Trial]:
    """A large case that ran out counts as its miniature does, or else as the small ones did."""
    small_pass = all(trial.passed for trial in trials if not trial.case.patience)
    for trial in filter(ran_out, trials):
        trial.passed = small_pass
        if small_pass and trial.case.miniature and _overflows(exercise, answer, trial.case):
            trial.passed, trial.seen = False, Attempt(complaint="An integer overflows.")
    return trials


def _overflows(exercise: Exercise, answer: Function, case: Case) -> bool:
    program, small = Program(answer), miniature(exercise, case)

    def passes(watch: Function) -> bool:
        try:
            value = conform(watched(exercise, program, small.arguments, watch), small.expected)
        except WrongForm:
            return False
        return is_right(exercise, replace(small, seen=Attempt(value)))

    return not passes(narrowed) and passes(lambda value, _: value)
