"""The process in which a student's code runs, a statement at a time, as IPython would run it."""

import ast
import asyncio
import builtins
import contextlib
import importlib
import inspect
import json
import linecache
import os
import re
import sys
import traceback
from dataclasses import asdict
from typing import IO, Any, Literal, NamedTuple

from ...checking import Result
from ...checking.student import prepare_for_grading, state
from ...checking.values import cut, show
from ..notebook.cell_code import (
    UNPARSABLE,
    WRAPPING_MAGIC,
    as_python,
    bound_names,
    defined_names,
    is_stub,
)
from .limits import Limits
from .missing_values import MissingValue, describe
from .other_user import become
from .pools import adapt_pools

# These magics only wrap their cell, so one failed statement need not take the others with it.
HARMLESS_MAGIC = re.compile(r"\A(\s*)%%(time|capture)[ \t]*$", re.MULTILINE)
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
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


class Statement(NamedTuple):
    place: tuple[int, int]
    node: ast.stmt
    file: str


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
    Session(shell, reports, {tuple(place) for place in job["skip"]}).run(job["orders"])
    os._exit(0)


class Session:
    def __init__(self, shell: Any, reports: IO[str], skip: set[tuple[int, int]]) -> None:
        self._shell, self._names, self._skip = shell, shell.user_ns, skip
        self._reports, self._pid = reports, os.getpid()
        self._failed: list[Statement] = []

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
            self._mark_missing(defined_names(order.source), error)
            return []
        return [Statement((number, index), node, file) for index, node in enumerate(body)]

    def _only_defines(self, node: ast.stmt) -> bool:
        names = bound_names(node)
        is_new = bool(names) and names.isdisjoint({*self._graded_names, *vars(builtins)})
        return isinstance(node, DEFINITIONS) or (is_new and not isinstance(node, ast.While))

    def _try(self, statement: Statement) -> None:
        names = bound_names(statement.node)
        # A leftover copy of a stub must not undo the answer.
        if is_stub(statement.node) and names <= self._names.keys():
            return
        if statement.place in self._skip:
            self._mark_missing(names, RuntimeError("the statement that makes it had to be stopped"))
            return
        self._report(at=statement.place)
        try:
            self._execute(statement)
        except BaseException as error:
            self._failed.append(statement)
            self._mark_missing(names, error)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))

    def _mark_missing(self, names: set[str], error: BaseException) -> None:
        for name in names - vars(builtins).keys():
            self._names.setdefault(name, MissingValue(name, error))

    def _execute(self, statement: Statement) -> Any:
        """Run it, and return its value if it is an expression."""
        node, compiler = statement.node, self._shell.compile
        with compiler.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if isinstance(node, ast.Expr):
                code = compiler(ast.Expression(node.value), statement.file, "eval")
            else:
                code = compiler(ast.Module([node], []), statement.file, "exec")
        value = eval(code, self._names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self._names["_"] = value
        return value

    def _test(self, number: int, order: Order) -> dict[str, Any]:
        outcome: dict[str, Any] = {}

        def before_search(result: Result) -> bool:
            if order.searches:
                self._report(provisional={"result": asdict(result)})
            outcome["unsearched"] = not order.searches
            return order.searches

        state.before_search = before_search
        if isinstance(answer := self._names.get(order.exercise), MissingValue):
            return {"undefined": answer._cause}
        for statement in self._parse(number, order):
            try:
                value = self._execute(statement)
            except (SystemExit, MemoryError) as error:
                is_memory = isinstance(error, MemoryError)
                return {"stopped": "it ran out of memory" if is_memory else "it called exit()"}
            except BaseException as error:
                return {"error": self._explain(statement, error), "type": type(error).__name__}
            outcome["value"] = None if value is None else cut(str(value), 100)
            for made in (value, *map(self._names.get, bound_names(statement.node))):
                if isinstance(made, Result):
                    outcome["result"] = asdict(made)
        return outcome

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
