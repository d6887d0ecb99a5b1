"""The small edits that the search tries. None of them knows an exercise."""

import ast

from ..code.program import Program
from . import expressions, habits, names, statements
from .edit import About, Edit, Rank, Scope, repeated

# These can often make up for a bug on another line, as a flipped ratio does for a stray product.
COMPENSATING = (About.OPERATOR, About.ORDER, About.SIGN)
# These mend code that computes the right thing, and then drops it or overwrites it.
LOSING = (About.UPDATE, About.LEVEL, About.DISCARDED)


def all_edits(program: Program) -> list[Edit]:
    """The likeliest first, and otherwise in the order of the source."""
    edits: list[Edit] = []
    for unit in program.editable:
        scope = Scope(program, unit)
        single = [
            Edit(rank, about, changes, unit, node)
            for node in unit.nodes
            for propose in (statements.proposals, expressions.proposals, names.proposals)
            for rank, about, changes in propose(node, scope)
        ]
        edits += [*single, *repeated(single), *habits.edits(scope)]
    return sorted(map(_ranked, edits), key=_likelihood)


def _likelihood(edit: Edit) -> tuple[Rank, bool, bool]:
    """Where ties go the wrong way, `<` for `<=` is likelier than the order they are met in."""
    return edit.rank, edit.about in COMPENSATING, edit.about is not About.COMPARISON


def _ranked(edit: Edit) -> Edit:
    """Turning `a, b = …` around mends any later mix-up of the two, so that comes late."""
    parent = edit.unit.parents[edit.node]
    is_unpacked = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple)
    if is_unpacked and edit.about is About.MISSING:
        # Such as `sorted`, which turns them around too.
        return edit._replace(rank=Rank.REMOTE)
    if is_unpacked and edit.about in (About.ORDER, About.DIRECTION):
        is_call = isinstance(edit.node, ast.Call) and edit.about is About.ORDER
        return edit if is_call else edit._replace(rank=max(edit.rank, Rank.RARE), about=About.ORDER)
    return edit
