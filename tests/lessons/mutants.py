"""The edit search as a mutation tester: an edit of a right answer passes on all seeds or none.

Grading runs the notebook's inputs too, so an edit that fails at home fails on every seed.
"""

import ast
from typing import NamedTuple

from tests.lessons.answers import SOURCES, load
from tests.support.declared import EXERCISES
from textcat_exercises.checking.code.program import Program
from textcat_exercises.checking.code.side_effects import without_side_effects
from textcat_exercises.checking.edits.edit import Edit, Rank
from textcat_exercises.checking.edits.search import Fix, Search
from textcat_exercises.checking.guards import quiet
from textcat_exercises.checking.trials import draw


class Unsteady(NamedTuple):
    edit: Edit
    seed: int
    """The first on which it fails."""
    kind: str
    """The case that refutes it there."""


class Sweep:
    """`rounds` holds the trials of each seed, the notebook's own first."""

    def __init__(self, search, rounds):
        self.search, self.rounds = search, rounds

    def refutation(self, answer, seed):
        """The place of a trial that the answer fails, or None."""
        trials = enumerate(self.rounds[seed])
        return next((n for n, trial in trials if not self.search.gives_right(answer, trial)), None)

    def unsteady(self, edits):
        passing = [edit for edit in edits if self.refutation(self.search.edited(edit), 0) is None]
        for group in self._groups(passing):
            yield from self._failing_later(group)

    def _groups(self, edits):
        """Most edits that pass are harmless, so those of different places are run as one."""
        groups = []
        for edit in edits:
            apart = (group for group in groups if _nodes(group).isdisjoint(_nodes([edit])))
            fit = (g for g in apart if self.refutation(self._with([*g, edit]), 0) is None)
            if group := next(fit, None):
                group.append(edit)
            else:
                groups.append([edit])
        return groups

    def _failing_later(self, group):
        answer = self._with(group)
        for seed in range(1, len(self.rounds)):
            if not group or self.refutation(answer, seed) is None:
                continue
            for edit in list(group):
                if (place := self.refutation(self._with([edit]), seed)) is not None:
                    group.remove(edit)
                    yield Unsteady(edit, seed, self.rounds[seed][place].case.kind)
            answer = self._with(group)

    def _with(self, edits):
        return self.search.edited(Fix(tuple(edits)).changes)


def _nodes(edits):
    parts = (part for edit in edits for node in edit.changes for part in ast.walk(node))
    return {part for part in parts if hasattr(part, "lineno")}


def unsteady(name, style, seeds, rarest=Rank.USUAL):
    """How many edits were tried, and those that pass on some of the first `seeds` seeds only."""
    exercise, program = EXERCISES[name], Program(load(SOURCES[style])[name])
    with quiet():
        rounds = [[t for t in draw(exercise, n) if not t.case.patience] for n in range(seeds)]
        search = Search(exercise, program, rounds[0])
        edits = [
            edit
            for edit in search.edits()
            if edit.rank <= rarest and edit.unit.function.__qualname__.startswith(name)
        ]
        with without_side_effects():
            return len(edits), list(Sweep(search, rounds).unsteady(edits))
