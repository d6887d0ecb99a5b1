"""Searching for a small edit of the student's code that makes every case pass."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..code.flow import Flow
from ..code.instrumenting import Changes
from ..code.meter import Meter
from ..code.program import Place, Program
from ..code.side_effects import without_side_effects
from ..code.watched_run import BACKSTOP_SECONDS, narrowed
from ..exercise import Exercise, Mistake
from ..guards import TooSlow, reseed, time_limit
from ..running import Attempt, fresh
from ..trials import (
    Trial,
    by_best_convention,
    fresh_trials,
    is_right,
    judged,
    meets_an_alternative,
    miniature,
    ran_out,
    result_of,
    tried,
)
from ..values import WrongForm, conform, flat, is_computed
from . import LOSING, all_edits
from .batches import Batches
from .edit import Edit, Rank, sort_of
from .landmarks import Landmarks

# Budgets are counted in the meter's steps. The `checks` benchmark shows the time they take.
STEPS_FOR_ONE_EDIT, STEPS_WITH_RIVALS, STEPS_IN_ALL = 1_700_000, 2_000_000, 3_200_000
STEPS_FOR_RIVALS, MOST_RIVALS = 500_000, 2
STEPS_FOR_PARTIAL = 200_000
FAR = 3
STEPS_TO_CALL, STEPS_TO_DRIVE_A_CLASS = 400, 3200
MOST_NODES = 3000
MOST_FIRST_EDITS, MOST_PARTIAL_EDITS = 4, 8
FAILURES_COUNTED = 8
MOST_LANDMARKS_TRIED, FEWEST_AGREEMENTS = 30, 5
MOST_STEPS_A_CALL, SLOWDOWN = 250_000, 8


class Screening(NamedTuple):
    nearness: float
    """1 if it passes."""
    wrong_result: Any = None


class Fix(NamedTuple):
    edits: tuple[Edit, ...]
    is_complete: bool = True
    """Whether every case passes with it. If not, some more do, and none is broken."""
    rivals: tuple[Edit, ...] = ()
    """Edits of other lines, each of which would do as well. The tests can't tell which is meant."""

    @property
    def recovers_a_result(self) -> bool:
        """Whether the code computed the right thing, and then dropped or overwrote it."""
        return self.edits[0].about in LOSING

    @property
    def changes(self) -> Changes:
        return {old: new for edit in self.edits for old, new in edit.changes.items()}


class Search:
    """`trials` are the unedited answer's. Those that it fails are tried first."""

    def __init__(self, exercise: Exercise, program: Program, trials: list[Trial]) -> None:
        self.exercise, self.program, self.meter = exercise, program, Meter()
        ordered = sorted(
            trials, key=lambda t: (bool(t.case.patience), t.is_faultless, t.is_skipped, t.size)
        )
        self.trials = [miniature(exercise, t.case) if t.case.miniature else t for t in ordered]
        self.failing = [
            new for old, new in zip(ordered, self.trials, strict=True) if not old.is_faultless
        ]
        self.steps_a_call = MOST_STEPS_A_CALL
        self.statements_an_entry = 40
        """How long an edited copy may run, for each entry of its input."""
        # What refuted the last near miss is likely to refute the next.
        self._refuting: list[Trial] = []
        self.batches = Batches(program, [], self.meter)

    def find(self, *, only_single: bool = False) -> Fix | None:
        nodes = sum(len(unit.nodes) for unit in self.program.editable)
        if not self.failing or not 0 < nodes <= MOST_NODES:
            return None
        with without_side_effects():
            return self._find(only_single)

    def completing(self, first: Edit) -> Fix | None:
        """A second edit with which this one makes every case pass."""
        edits = self.edits()
        with without_side_effects():
            return self._pair([first], edits)

    def edits(self) -> list[Edit]:
        """What is worth trying depends on the sorts of value that the code handles."""
        small = [trial for trial in self.trials if not trial.case.patience]
        with without_side_effects():
            for trial in self.failing[:1] + small[-1:]:
                self._record_sorts(trial)
        edits = all_edits(self.program)
        self.batches = Batches(self.program, edits, self.meter)
        return edits

    def gives_right(self, answer: Any, trial: Trial) -> bool:
        """A changed argument is looked for only where the unedited answer changed one."""
        return answer is not None and self._screened(answer, trial).nearness == 1

    def passes(self, changes: Changes, trial: Trial) -> bool:
        with without_side_effects():
            answer = self.edited(changes)
            return answer is not None and self._tried(answer, trial).is_faultless

    def changes_a_result(self, changes: Changes, trials: list[Trial]) -> bool:
        """Whether the second of two calls gives another result with these changes than without."""
        with without_side_effects():
            copies = [self.edited(some) for some in ({}, changes)]
            for trial in trials if all(copies) else ():
                plain, edited = ([self._tried(c, trial) for _ in range(2)][1] for c in copies)
                if edited.actual is not None and not self.exercise.close(
                    plain.actual, edited.actual
                ):
                    return True
        return False

    def confirms(self, changes: Changes) -> bool:
        """Whether the edited answer passes all cases, also on fresh inputs, by one convention."""
        done: list[Trial] = []
        with without_side_effects():
            answer = self.edited(changes)
            for trial in (*self._refuting, *self.trials, *fresh_trials(self.exercise)):
                is_new = not any(other.case.kind == trial.case.kind for other in done)
                banned = self.exercise.banned if is_new else ()
                done.append(self._tried(answer, trial, banned=banned))
                if not done[-1].is_faultless:
                    self._refuting = [trial]
                    return False
        if not self.exercise.alternatives:
            return True
        plain = [judged(self.exercise, replace(t)) for t in done]
        return all(trial.passed for trial in by_best_convention(self.exercise, plain))

    def _find(self, only_single: bool) -> Fix | None:
        edits = self.edits()
        baseline = self._baseline()
        if baseline is None:
            return None
        first, reached = baseline
        promising: list[tuple[float, Edit]] = []
        untried, results = iter(edits), []
        for edit in self._within(STEPS_FOR_ONE_EDIT, untried, reached):
            progress, result = self._progress(edit, first)
            if result is not None and not self.failing[0].case.patience:
                results.append((edit, result))
            if progress >= min(len(self.failing), FAILURES_COUNTED) and self.confirms(edit.changes):
                return Fix((edit,), rivals=self._rivals(edit, untried, reached))
            if progress > 0:
                promising.append((progress, edit))
        if only_single:
            return None
        promising.sort(key=lambda pair: (-pair[0], pair[1].rank))
        leading = self._to_a_known_mistake(results)
        # Where a result is a choice among a few, some edit always leads to some mistake.
        if not any(is_computed(trial.expected, trial.arguments) for trial in self.failing):
            leading = [*(edit for mended, edit in promising[:2] if mended >= 1), *leading]
        firsts = [*leading, *(edit for _, edit in promising if edit not in leading)]
        return self._pair(firsts[:MOST_FIRST_EDITS], edits) or self._partial(promising)

    def _to_a_known_mistake(self, results: list[tuple[Edit, Any]]) -> list[Edit]:
        """For each known mistake that an edit leads to, the likeliest such edit.

        It may have mended one of two bugs, or have made the mistake. Only a pair can tell.
        """
        landmarks = Landmarks(self.exercise, self.failing[0])
        found: dict[Mistake, Edit] = {}
        leads = (
            (edit, mistake, example)
            for edit, result in results
            for mistake, example in landmarks.at(result)
            if mistake not in found
        )
        small = [trial for trial in self.trials if not trial.case.patience]
        for edit, mistake, example in islice(leads, MOST_LANDMARKS_TRIED):
            answer, agreements = self.edited(edit), 0
            for trial in sorted(small, key=lambda trial: -trial.size):
                wrong = result_of(self.exercise, example, trial)
                if wrong is None or self.exercise.are_alike(wrong, trial.expected):
                    continue
                if not self.exercise.are_alike(wrong, self._tried(answer, trial).actual):
                    break
                agreements += 1
            else:
                if agreements >= FEWEST_AGREEMENTS:
                    found[mistake] = edit
        return list(found.values())

    def _rivals(self, found: Edit, untried: Iterable[Edit], reached: set[int]) -> tuple[Edit, ...]:
        """A slip can be made up for on the lines linked to it, so those come first."""
        mending, distances = [found], Flow(found.unit).distances(found.place.line)

        def remoteness(edit: Edit) -> int:
            distance = distances.get(edit.place.line, FAR) if edit.unit is found.unit else FAR - 1
            return min(distance, FAR) + edit.rank - 2 * (edit.about is found.about)

        elsewhere = (
            edit
            for edit in sorted(untried, key=remoteness)
            if all(
                edit.place.line not in other.lines or edit.unit is not other.unit
                for other in mending
            )
        )
        budget = min(self.meter.steps + STEPS_FOR_RIVALS, STEPS_WITH_RIVALS)
        for edit in self._within(budget, elsewhere, reached):
            if self.gives_right(self.edited(edit), self.failing[0]) and self.confirms(edit.changes):
                mending.append(edit)
            if len(mending) > MOST_RIVALS:
                break
        return tuple(mending[1:])

    def _baseline(self) -> tuple[float, set[int]] | None:
        """The nearness of a copy on the first failure, and the statements that it runs there."""
        answer = self.edited({})
        if answer is None:
            return None
        start = self.meter.steps
        first = self._screened(answer, self.failing[0]).nearness
        reached = self.meter.reached
        if first == 1:
            return None
        if not self.meter.has_stopped:
            self.statements_an_entry += 10 * self.meter.statements // (1 + self.failing[0].size)
        if self.failing[0].case.patience and not self.meter.has_stopped:
            # Only the large input fails. An edit that does far more work there, such as a batch for
            # each row, would pass without mending anything, and be slow to confirm.
            self.steps_a_call = min(self.steps_a_call, SLOWDOWN * (self.meter.steps - start))
        return first, reached

    def _record_sorts(self, trial: Trial) -> None:
        def record(value: Any, node: int) -> Any:
            self.program.sorts.setdefault(node, sort_of(value))
            if issubclass(type(value), tuple) and hasattr(value, "_fields"):
                self.program.fields |= dict.fromkeys(value._fields, value._fields)
            return value

        meter = Meter(record)
        meter.allow(*self._limits(trial))
        with contextlib.suppress(Exception):
            tried(self.exercise, self.program.metered(meter), trial, describe=False)

    def _within(self, budget: float, edits: Iterable[Edit], reached: set[int]) -> Iterator[Edit]:
        """An edit of a statement that never ran can't change the result, unless it moves it."""
        for edit in edits:
            if self.meter.steps > budget:
                return
            statement = edit.node
            while not isinstance(statement, ast.stmt) and statement in edit.unit.parents:
                statement = edit.unit.parents[statement]
            is_lambda = statement is edit.unit.node
            if is_lambda or id(statement) in reached or len(edit.changes) > 1:
                yield edit

    def _progress(self, edit: Edit, before: float, patience: int = 2) -> tuple[float, Any]:
        """How many of the failures it mends. Below 1: how much nearer it comes on the first.

        With it comes the result on that first input, if it is a wrong one.
        """
        answer = self.edited(edit)
        if answer is None:
            return 0, None
        after, result = self._screened(answer, self.failing[0])
        if after < 1:
            return max(after - before, 0), result
        mended = 1
        for trial in self.failing[1:FAILURES_COUNTED]:
            passed = self.gives_right(answer, trial)
            mended, patience = mended + passed, patience - (not passed)
            if not patience:
                break
        return mended, None

    def _pair(self, promising: list[Edit], edits: list[Edit]) -> Fix | None:
        """A second edit on top of one that helps."""
        for place, first in enumerate(promising):
            answer = self.edited(first.changes)
            left = (t for t in self.trials if not self._tried(answer, t).is_faultless)
            if (trial := next(left, None)) is None:
                continue
            reached = self.meter.reached
            share = (STEPS_IN_ALL - self.meter.steps) / min(2, len(promising) - place)
            # One misunderstanding often needs two changes to its line.
            near_first = sorted(
                (
                    e
                    for e in edits
                    if e.rank <= Rank.RARE and e.changes.keys().isdisjoint(first.changes)
                ),
                key=lambda edit: edit.rank - (edit.place == first.place),
            )
            on_top = Batches(self.program, near_first, self.meter, first.changes)
            for second in self._within(self.meter.steps + share, near_first, reached):
                fix = Fix((first, second))
                if self.gives_right(self.edited(second, on_top), trial) and self.confirms(
                    fix.changes
                ):
                    return fix
        return None

    def _partial(self, promising: list[tuple[float, Edit]]) -> Fix | None:
        """An edit that mends most failures and breaks nothing is very likely one of the bugs."""
        found: dict[Place, Edit] = {}
        for _, edit in [pair for pair in promising if pair[0] >= 1][:MOST_PARTIAL_EDITS]:
            if self.meter.steps > STEPS_IN_ALL + STEPS_FOR_PARTIAL or len(found) > MOST_RIVALS:
                break
            if edit.place not in found and self._mends_most(edit):
                found[edit.place] = edit
        edits = tuple(found.values())
        return Fix(edits[:1], is_complete=False, rivals=edits[1:]) if edits else None

    def _mends_most(self, edit: Edit) -> bool:
        answer, failing = self.edited(edit.changes), set(map(id, self.failing))
        still = {id(t) for t in self.trials if not self._tried(answer, t).is_faultless}
        return still <= failing and len(failing - still) >= max(3, len(failing) / 2)

    def edited(self, changes: Changes | Edit, batches: Batches | None = None) -> Any:
        try:
            if isinstance(changes, Edit):
                return (batches or self.batches).edited(changes)
            return self.program.metered(self.meter, changes)
        except Exception:
            # Many edits are no valid Python, such as a `break` outside its loop.
            return None

    def _screened(self, answer: Any, trial: Trial) -> Screening:
        """Nearly all edits end here, so it does the least."""
        self._start(trial)
        # Only here: a call that is cached would escape the watch for banned ones.
        self.meter.may_use_cache = not self.meter.watch
        exercise = self.exercise
        reseed(trial.seed)
        try:
            with time_limit(*BACKSTOP_SECONDS):
                value = conform(exercise.drive(answer, *fresh(trial.arguments)), trial.expected)
        except KeyboardInterrupt:
            raise
        except WrongForm:
            return Screening(0.05)
        except BaseException as error:
            self._notice_backstop(type(error))
            return Screening(0)
        self.meter.steps += STEPS_TO_CALL * bool(exercise.accepts)
        done = Trial(trial.case, trial.arguments, trial.expected, Attempt(value))
        if is_right(exercise, done) or self._meets_an_alternative(done):
            return Screening(int(not trial.seen.changed or self._tried(answer, trial).is_faultless))
        return Screening(_nearness(value, trial.expected), value)

    def _start(self, trial: Trial) -> None:
        self.meter.allow(*self._limits(trial))
        self.meter.watch = narrowed if trial.case.miniature else None
        is_class = isinstance(self.exercise.reference, type)
        self.meter.steps += STEPS_TO_DRIVE_A_CLASS if is_class else STEPS_TO_CALL

    def _notice_backstop(self, error: type[BaseException] | None) -> None:
        """If the clock had to step in, inside some library, the search ends."""
        if error is TooSlow and not self.meter.has_stopped:
            self.meter.steps += STEPS_IN_ALL

    def _limits(self, trial: Trial) -> tuple[int, int, int]:
        statements = 300 + self.statements_an_entry * trial.size
        return statements, 10_000 + 50 * trial.size, self.steps_a_call

    def _tried(self, answer: Any, trial: Trial, **options: Any) -> Trial:
        self._start(trial)
        self.meter.steps += STEPS_TO_CALL
        done = tried(self.exercise, answer, trial, describe=False, **options)
        if not trial.case.patience:
            self._notice_backstop(done.seen.error)
        if ran_out(done):
            done.passed = True
        elif not done.passed and done.actual is not None:
            done.passed = self._meets_an_alternative(done)
        return done

    def _meets_an_alternative(self, trial: Trial) -> bool:
        self.meter.steps += STEPS_TO_CALL * bool(self.exercise.alternatives)
        return meets_an_alternative(self.exercise, trial)


def _nearness(actual: Any, expected: Any) -> float:
    """Below 1, and the higher the more entries are right."""
    actual, expected = flat(actual), flat(expected)
    if actual.shape != expected.shape or not len(expected):
        return 0.1
    if len(np.unique(expected)) > 2 and _is_scaled_or_shuffled(actual, expected):
        return 0.95
    right = np.count_nonzero(np.abs(actual - expected) <= 1e-4 * np.abs(expected))
    return 0.2 + 0.7 * int(right) / len(expected)


def _is_scaled_or_shuffled(actual: Any, expected: Any) -> bool:
    lengths = np.sqrt((actual @ actual) * (expected @ expected))
    is_scaled = 0 < lengths < np.inf and abs(actual @ expected) > (1 - 1e-10) * lengths
    return bool(is_scaled or np.abs(np.sort(actual) - np.sort(expected)).max() < 1e-9)
