"""The process in which a student's code runs, a statement at a time, as IPython would run it."""

import ast
import asyncio
import builtins
import contextlib
import importlib
import inspect
import json
import linecache
import math
import os
import re
import sys
import traceback
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from types import CodeType
from typing import IO, Any, Literal, NamedTuple

from ... import catalogue
from ...checking import Result
from ...checking.code.copying import global_names
from ...checking.student import prepare_for_grading, state
from ...checking.values import cut, show
from ..notebook.cell_code import (
    HIDDEN_TESTS,
    UNPARSABLE,
    WRAPPING_MAGIC,
    as_python,
    bound_names,
    defined_names,
    is_stub,
    one_import_each,
)
from .accident_guard import AccidentGuard
from .dependencies import Dependencies
from .limits import Limits
from .lookout import Lookout
from .obstacles import Obstacle, behind
from .other_user import become
from .pools import adapt_pools
from .unset_names import Unavailable, Unset, describe

# These magics only wrap their cell, so one failed statement need not take the others with it.
HARMLESS_MAGIC = re.compile(r"\A(\s*)%%(time|capture)[ \t]*$", re.MULTILINE)
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
STOPPED = "a statement that it needs had to be stopped"
RECURSION_LIMIT = sys.getrecursionlimit()


class Order(NamedTuple):
    kind: Literal["cell", "answer", "definitions", "test", "retry"]
    source: str = ""
    test: str = ""
    """The grade id of a test cell."""
    exercise: str = ""
    """What the test cell passes to `check`, if it calls it."""
    searches: bool = False
    """Whether a wrong answer gets the search for its line."""
    output_numbers: Sequence[int] = ()
    """Each n for which `Out[n]` is to be the cell's value."""


class Statement(NamedTuple):
    place: tuple[int, int]
    node: ast.stmt
    file: str
    first_hidden_line: float = math.inf
    """Where its cell's hidden tests begin. What follows them may hold their values."""
    output_numbers: Sequence[int] | None = None
    """For a cell's last statement, whose value the notebook shows."""


def prepare(seed: int, exercises: list[str], modules: list[str], user: str | None = None) -> Any:
    """Do what is the same for every submission, and return the shell."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        student_user: str | None

        def enable_gui(self, gui: Any = None) -> None:
            """%matplotlib calls this. Nobody is looking."""

    adapt_pools()
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    assert shell.display_formatter
    shell.display_formatter.active_types = ["text/plain"]
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.student_user = user
    prepare_for_grading(exercises, seed)
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    return shell


def serve(shell: Any, limits: list[Any]) -> None:
    """Read a job from standard input, and report on standard output. Student code has neither."""
    Limits(*limits).impose()
    if shell.student_user:
        become(shell.student_user, Limits(*limits))
    print('\n"ready"', flush=True)
    job, reports = json.loads(sys.stdin.buffer.readline()), os.fdopen(os.dup(1), "w")
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.path.append("")
    if job["guard"]:
        AccidentGuard(Path.cwd(), *job["guard"]).install()
    Session(shell, reports, {tuple(place) for place in job["skip"]}).run(job["orders"])
    os._exit(0)


class Session:
    def __init__(self, shell: Any, reports: IO[str], skip: set[tuple[int, int]]) -> None:
        self._shell, self._names, self._skip = shell, shell.user_ns, skip
        self._reports, self._pid = reports, os.getpid()
        self._failed: list[Statement] = []
        self._lookout, self._dependencies = Lookout(), Dependencies(self._names)
        self._last_outputs = {name: self._names.get(name) for name in ("_", "__", "___")}
        self._lookout.install()

    def run(self, listed: list[list[Any]]) -> None:
        orders = [Order(*fields) for fields in listed]
        graded = (as_python(order.source)[1] for order in orders if order.kind == "answer")
        self._graded_names = {
            name for cell in graded for node in cell for name in bound_names(node)
        }
        for number, order in enumerate(orders):
            state.before_search = lambda _: False
            importlib.invalidate_caches()
            if (number, -1) in self._skip:
                continue
            self._report(at=(number, -1))
            if order.kind == "test":
                self._report(outcome=self._test(number, order))
            elif order.kind == "retry":
                failed, self._failed = self._failed, []
                for statement in failed:
                    self._try(statement)
            else:
                for statement in self._parse(number, order):
                    if order.kind != "definitions" or self._only_defines(statement.node):
                        self._try(statement)
        self._report(done=True)

    def _report(self, **event: Any) -> None:
        if os.getpid() != self._pid:
            os._exit(0)
        print(json.dumps(event), file=self._reports, flush=True)

    def _parse(self, number: int, order: Order) -> list[Statement]:
        magic = HARMLESS_MAGIC if order.kind == "cell" else WRAPPING_MAGIC
        try:
            source = self._shell.transform_cell(magic.sub(r"\1", order.source))
            file = self._shell.compile.cache(source, number)
            body = self._shell.compile.ast_parse(source, file).body
        except UNPARSABLE as error:
            self._mark_unset(defined_names(order.source), error)
            return []
        hidden = HIDDEN_TESTS.search(source)
        first_hidden_line = source.count("\n", 0, hidden.start()) + 1 if hidden else math.inf
        statements = [
            Statement((number, index), node, file, first_hidden_line)
            for index, node in enumerate(one for node in body for one in one_import_each(node))
        ]
        if body and isinstance(body[-1], ast.Expr) and not source.rstrip().endswith(";"):
            statements[-1] = statements[-1]._replace(output_numbers=order.output_numbers)
        return statements

    def _only_defines(self, node: ast.stmt) -> bool:
        names = bound_names(node)
        is_new = bool(names) and names.isdisjoint({*self._graded_names, *vars(builtins)})
        return isinstance(node, DEFINITIONS) or (is_new and not isinstance(node, ast.While))

    def _try(self, statement: Statement) -> None:
        names = bound_names(statement.node)
        # A leftover copy of a stub must not undo the answer.
        if is_stub(statement.node) and names <= self._names.keys():
            return
        self._lookout.met.clear()
        value = obstacle = None
        if statement.place in self._skip:
            self._mark_unset(names, RuntimeError(STOPPED))
            obstacle = Obstacle("over a limit", STOPPED)
        else:
            self._report(at=statement.place)
            try:
                value = self._execute(statement)
            except BaseException as error:
                self._failed.append(statement._replace(output_numbers=None))
                self._mark_unset(names, error)
                obstacle = self._obstacle_behind(error)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        obstacle, read = obstacle or self._first_met(), self._names_read(statement)
        self._dependencies.record(statement.node, read, obstacle)
        if statement.output_numbers is not None and (value is not None or obstacle):
            self._show(value, statement.output_numbers, read, obstacle)

    def _first_met(self) -> Obstacle | None:
        return next(iter(self._lookout.met), None)

    def _obstacle_behind(self, error: BaseException) -> Obstacle | None:
        if isinstance(error, Unavailable):
            return self._dependencies.obstacle_behind([error.name])
        return behind(error)

    def _show(
        self, value: Any, numbers: Sequence[int], read: set[str], obstacle: Obstacle | None
    ) -> None:
        """Keep a cell's value as IPython does: in `Out`, and in `_` unless the student set that."""
        numbered = {f"_{number}" for number in numbers}
        self._names.update(dict.fromkeys(numbered, value))
        self._shell.history_manager.output_hist.update(dict.fromkeys(numbers, value))
        if all(self._names.get(name) is last for name, last in self._last_outputs.items()):
            shifted = value, self._last_outputs["_"], self._last_outputs["__"]
            self._last_outputs = dict(zip(self._last_outputs, shifted, strict=True))
            self._names.update(self._last_outputs)
        self._dependencies.assign({"_", *numbered}, read, obstacle)
        self._dependencies.amend({"Out"}, read, obstacle)

    def _mark_unset(self, names: set[str], error: BaseException) -> None:
        for name in names - vars(builtins).keys():
            self._names.setdefault(name, Unset(name, error))

    def _compiled(self, statement: Statement) -> CodeType:
        node, compiler = statement.node, self._shell.compile
        with compiler.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if isinstance(node, ast.Expr):
                return compiler(ast.Expression(node.value), statement.file, "eval")
            return compiler(ast.Module([node], []), statement.file, "exec")

    def _names_read(self, statement: Statement) -> set[str]:
        with contextlib.suppress(*UNPARSABLE):
            return set(global_names(self._compiled(statement)))
        return set()

    def _execute(self, statement: Statement) -> Any:
        """Run it, and return its value if it is an expression."""
        code = self._compiled(statement)
        value = eval(code, self._names)
        return asyncio.run(value) if code.co_flags & inspect.CO_COROUTINE else value

    def _test(self, number: int, order: Order) -> dict[str, Any]:
        statements, outcome = self._parse(number, order), dict[str, Any]()
        needed = {order.exercise}.union(*map(self._names_read, statements)) - {""}
        needed -= set().union(*(bound_names(statement.node) for statement in statements))
        self._report(personal_id=self._personal_id(order.exercise))
        self._lookout.met.clear()

        def note_obstacle() -> None:
            outcome.setdefault(
                "obstacle", self._dependencies.obstacle_behind(needed) or self._first_met()
            )

        def before_search(result: Result) -> bool:
            # What edited copies of the answer meet later is not the student's.
            note_obstacle()
            if order.searches:
                self._report(provisional={"result": asdict(result)})
            outcome["unsearched"] = not order.searches
            return order.searches

        state.before_search = before_search
        found = self._run_test(order, statements)
        note_obstacle()
        return outcome | found

    def _personal_id(self, exercise: str) -> str:
        """It is needed even where the answer is blank, broken or endless."""
        with contextlib.suppress(Exception):
            return catalogue.built_in().exercises[exercise].personal_task.id_in(self._names)
        return ""

    def _run_test(self, order: Order, statements: list[Statement]) -> dict[str, Any]:
        if isinstance(answer := self._names.get(order.exercise), Unset):
            return {"undefined": answer._cause}
        found: dict[str, Any] = {}
        for statement in statements:
            try:
                value = self._execute(statement)
            except BaseException as error:
                self._lookout.met += filter(None, [self._obstacle_behind(error)])
                return self._failure(statement, error)
            found["value"] = None if value is None else cut(str(value), 100)
            for made in (value, *map(self._names.get, bound_names(statement.node))):
                if isinstance(made, Result):
                    found["result"] = asdict(made)
        return found

    def _failure(self, statement: Statement, error: BaseException) -> dict[str, Any]:
        if isinstance(error, SystemExit | MemoryError):
            return {
                "ended": "it called exit()" if type(error) is SystemExit else "it ran out of memory"
            }
        # An error's own words can hold a hidden input, so only its type is told.
        frames = traceback.extract_tb(error.__traceback__)
        lines = (frame.end_lineno or 0 for frame in frames if frame.filename == statement.file)
        if max(lines, default=statement.node.lineno) >= statement.first_hidden_line:
            return {"hidden": True, "type": type(error).__name__}
        return {"error": self._explain(statement, error), "type": type(error).__name__}

    def _explain(self, statement: Statement, error: BaseException) -> str:
        """The lines that led to the error and, for an assertion, the value that it found."""
        frames = traceback.extract_tb(error.__traceback__)
        in_cells = [frame for frame in frames if frame.filename.startswith("<ipython")]
        lines = [cut(linecache.getline(f.filename, f.lineno or 0).strip(), 200) for f in in_cells]
        lines = [*lines[:1], *lines[1:][-2:], describe(error)]
        test = statement.node.test if isinstance(statement.node, ast.Assert) else None
        sides = [test.left] if isinstance(test, ast.Compare) else getattr(test, "args", [])
        if sides and isinstance(error, AssertionError) and len(in_cells) == 1:
            with contextlib.suppress(Exception):
                found = self._execute(statement._replace(node=ast.Expr(sides[0])))
                lines.append(f"{ast.unparse(sides[0])} is {show(found)}")
        return "\n".join(lines)
