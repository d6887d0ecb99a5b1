"""A variable that lives on from one call to the next."""

import ast
from collections.abc import Iterator
from typing import Any

from ..code.instrumenting import GROWING, Changes
from ..code.program import Program, Unit
from ..edits.edit import About, Edit, Rank, altered, filled
from ..edits.search import Search
from ..points import Nearness
from ..values import cut
from .diagnosis import Diagnosis, Failure

NOTEBOOK = "It belongs to the notebook, not to the function."
DEFAULT = "A default value is made only once, not for each call."
ATTRIBUTE = "`{}` adds to it without starting it anew."
INPUTS_COMPARED = 3


def carried_over(failure: Failure) -> Diagnosis | None:
    """It is named only if emptying it at the start of each call changes the result."""
    exercise, program = failure.exercise, failure.program
    for unit, variable, reason in _lasting_variables(program):
        entry = _entry(program, unit)
        changes = _emptying(entry, variable) if entry else {}
        search = Search(exercise, program, failure.trials)
        if not changes or not search.changes_a_result(changes, failure.failed[:INPUTS_COMPARED]):
            continue
        advice = (
            f"`{cut(ast.unparse(variable), 60)}` lives on between calls, so each call starts with "
            f"what the last one left in it. {reason}"
        )
        nearness = Nearness.UNKNOWN
        if search.confirms(changes):
            advice += " If it starts afresh each time, every case passes."
            nearness = Nearness.ONE_CHANGE
        elif search.completing(Edit(Rank.COMMON, About.UPDATE, changes, unit, variable)):
            advice += " After that, one more small change is needed."
            nearness = Nearness.KNOWN_WAY
        else:
            advice += " That is not the only fault, so check again once it is mended."
        return Diagnosis(
            "default value shared" if reason == DEFAULT else "state carried over",
            advice,
            failure.trial,
            unit.place(variable),
            is_final=True,
            nearness=nearness,
            blames_the_input=False,
        )
    return None


def _lasting_variables(program: Program) -> Iterator[tuple[Unit, Any, str]]:
    """What the code adds to, though it was there before the call."""
    for unit in program.editable:
        code, arguments = unit.function.__code__, unit.node.args
        local = {*code.co_varnames, *code.co_cellvars}
        defaults = zip(arguments.args[::-1], (unit.function.__defaults__ or ())[::-1], strict=False)
        # An empty one has not been added to.
        with_default = {
            a.arg for a, value in defaults if type(value) in (list, dict, set) and value
        }
        seen = set()
        for node in unit.nodes:
            if not isinstance(node, ast.Name):
                continue
            variable: ast.expr = node
            parent = unit.parents[node]
            is_owner = node.id == "self" or issubclass(type(program.globals.get(node.id)), type)
            if is_owner and isinstance(parent, ast.Attribute):
                variable, reason = parent, ATTRIBUTE.format(code.co_name)
            elif node.id in with_default:
                reason = DEFAULT
            elif node.id not in local and node.id in program.globals:
                reason = NOTEBOOK
            else:
                continue
            is_new = code.co_name != "__init__" and ast.unparse(variable) not in seen
            if is_new and _is_added_to(variable, unit):
                seen.add(ast.unparse(variable))
                yield unit, variable, reason


def _is_added_to(variable: ast.expr, unit: Unit) -> bool:
    use = unit.parents[variable]
    if isinstance(use, ast.Assign) and isinstance(use.value, ast.BinOp):
        return variable in use.targets and ast.unparse(use.value.left) == ast.unparse(variable)
    while isinstance(use, ast.Subscript) and use.value is variable:
        if isinstance(use.ctx, ast.Store):
            return True
        variable, use = use, unit.parents[use]
    is_grown = getattr(use, "attr", "") in (*GROWING, "add", "update")
    return is_grown or (isinstance(use, ast.AugAssign) and use.target is variable)


def _entry(program: Program, unit: Unit) -> Unit | None:
    """Where a call starts. A helper may well add to what its caller has set up."""
    if not isinstance(program.answer, type):
        return next((one for one in program.units if one.function is program.answer), None)
    is_called = any(node.attr == unit.function.__name__ for _, node in program.nodes(ast.Attribute))
    return None if is_called or unit.function not in vars(program.answer).values() else unit


def _emptying(entry: Unit, variable: Any) -> Changes:
    """The entry, with the variable set to an empty value of its own type before all else."""
    if not isinstance(entry.node.body, list):
        return {}
    if isinstance(variable, ast.Name) and variable.id not in entry.function.__code__.co_varnames:
        # Not by its name, which may not be used ahead of a `global` statement.
        variable = filled(f"globals()[{variable.id!r}]")
    empty = filled("type(_0)()", altered(variable, ctx=ast.Load()))
    first = entry.node.body[0]
    return {first: [ast.Assign([altered(variable, ctx=ast.Store())], empty), altered(first)]}
