"""A private copy of an answer and of all that it refers to, so that running it changes nothing."""

import builtins
import copy
import dis
import enum
import functools
import io
import logging
import sysconfig
import types
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from scipy import sparse

PACKAGE = __name__.partition(".")[0]
LIBRARY_PATHS = ("site-packages", "dist-packages", "<frozen ", sysconfig.get_path("stdlib"))
IMMUTABLE = (int, float, complex, str, bytes, range, type(None), np.generic, np.ufunc, np.dtype)
# Attributes that `type` makes anew for each class.
MADE_WITH_CLASS = (types.GetSetDescriptorType, types.MemberDescriptorType)
ENTRIES_OF_A_CLASS = 80


class Inert:
    """Takes the place of an open file, a logger or a plot, and does nothing."""

    def __getattr__(self, _: str) -> "Inert":
        return self

    def __call__(self, *_: Any, **__: Any) -> "Inert":
        return self

    def __getitem__(self, _: Any) -> "Inert":
        return self

    def __iter__(self) -> Iterator["Inert"]:
        """As in `figure, axes = plt.subplots()`."""
        return iter((self, self))

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *_: Any) -> None:
        return None


def _open_to_read(file: Any, mode: str = "r", *arguments: Any, **named: Any) -> Any:
    return Inert() if set(mode) & set("wax+") else open(file, mode, *arguments, **named)  # noqa: PTH123


def is_students(path: str, module: object) -> bool:
    is_ours = str(module).partition(".")[0] == PACKAGE
    return not is_ours and not any(piece in path for piece in LIBRARY_PATHS)


def is_students_function(value: Any) -> bool:
    return type(value) is FunctionType and is_students(
        value.__code__.co_filename, value.__globals__.get("__name__")
    )


def is_empty(cell: types.CellType) -> bool:
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return True
    return False


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


@functools.lru_cache(maxsize=256)
def global_names(code: CodeType) -> tuple[str, ...]:
    steps = (step for inner in nested_codes(code) for step in dis.get_instructions(inner))
    names = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    return tuple(dict.fromkeys(names))


class Copier:
    """Copies one answer. It reads only the globals that the answer's code names.

    `codes` replaces the code of functions, by the id of the old code. `given` takes the place of
    the globals of the same names.
    """

    def __init__(self, codes: Mapping[int, CodeType], given: Mapping[str, Any]) -> None:
        self.codes, self.given = codes, given
        self.functions: list[FunctionType] = []
        """The student's own functions that were met, as they were."""
        self.entries = 0
        """How much data was copied."""
        self._copies: dict[int, Any] = {}
        self._namespaces: dict[int, dict[str, Any]] = {}

    def copy(self, value: Any) -> Any:
        # `isinstance` would ask the value for its class, and the grader's unset names refuse.
        kind = type(value)
        if issubclass(kind, IMMUTABLE) or kind is ModuleType:
            return value
        if id(value) not in self._copies:
            self.entries += 1
            self._copies[id(value)] = self._copy(value, kind)
        return self._copies[id(value)]

    def _copy(self, value: Any, kind: type) -> Any:
        if kind is FunctionType:
            return self._function(value) if is_students_function(value) else value
        if issubclass(kind, type):
            return self._class(value) if _is_students_class(value) else value
        if issubclass(kind, io.IOBase | logging.Logger):
            return Inert()
        if kind in (list, tuple):
            self.entries += len(value)
            self._copies[id(value)] = kind()
            return kind(map(self.copy, value))
        if kind is dict:
            self.entries += len(value)
            self._copies[id(value)] = duplicate = {}
            duplicate.update({key: self.copy(item) for key, item in value.items()})
            return duplicate
        if kind is functools.partial:
            return kind(self.copy(value.func), *self.copy(value.args), **self.copy(value.keywords))
        if kind in (staticmethod, classmethod):
            return kind(self.copy(value.__func__))
        if kind is property:
            return property(self.copy(value.fget), self.copy(value.fset))
        if kind is types.MethodType:
            return kind(self.copy(value.__func__), self.copy(value.__self__))
        if kind is types.BuiltinFunctionType:
            owner = value.__self__
            return value if owner is None else getattr(self.copy(owner), value.__name__, value)
        try:
            return self._object(value, kind)
        except Exception:
            return object()

    def _object(self, value: Any, kind: type) -> Any:
        if issubclass(kind, np.ndarray) or sparse.issparse(value):
            self.entries += value.size // 100
            return value.copy()
        if is_students_function(getattr(value, "__wrapped__", None)):
            # A cache: the copy starts without it.
            return self.copy(value.__wrapped__)
        if kind is np.vectorize:
            return np.vectorize(self.copy(value.pyfunc), value.otypes)
        if _is_students_class(kind):
            self._copies[id(value)] = duplicate = object.__new__(self.copy(kind))
            vars(duplicate).update(self.copy(vars(value)))
            return duplicate
        if callable(value) and kind.__module__.partition(".")[0] in ("numpy", "scipy"):
            return value
        self.entries += len(value) if issubclass(kind, set | dict) else 0
        return copy.deepcopy(value)

    def _function(self, function: FunctionType) -> FunctionType:
        self.functions.append(function)
        old = function.__code__
        code = self.codes.get(id(old), old)
        cells = dict(zip(old.co_freevars, function.__closure__ or (), strict=True))
        unseen = {name: cell for name, cell in cells.items() if id(cell) not in self._copies}
        self._copies |= {id(cell): types.CellType() for cell in unseen.values()}
        closure = tuple(self._copies[id(cells[name])] for name in code.co_freevars)
        namespace = self._namespace(function.__globals__)
        duplicate = FunctionType(code, namespace, function.__name__, None, closure)
        self._copies[id(function)] = duplicate
        duplicate.__defaults__ = self.copy(function.__defaults__)
        duplicate.__kwdefaults__ = self.copy(function.__kwdefaults__)
        vars(duplicate).update(self.copy(vars(function)))
        for name, cell in unseen.items():
            if not is_empty(cell):
                self._copies[id(cell)].cell_contents = self._named(name, cell.cell_contents, old)
        for name in global_names(old):
            if name not in namespace and name in function.__globals__:
                namespace[name] = None
                namespace[name] = self._named(name, function.__globals__[name], old)
        return duplicate

    def _named(self, name: str, value: Any, user: CodeType) -> Any:
        if name in self.given:
            return self.given[name]
        if type(value) is ModuleType and _is_students_module(value):
            used = {name for code in nested_codes(user) for name in code.co_names}
            members = [name for name in vars(value) if name in used or callable(vars(value)[name])]
            return types.SimpleNamespace(**{name: self.copy(vars(value)[name]) for name in members})
        return self.copy(value)

    def _namespace(self, original: dict[str, Any]) -> dict[str, Any]:
        if id(original) not in self._namespaces:
            hooks = {name: value for name, value in self.given.items() if name.startswith("__")}
            self._namespaces[id(original)] = {
                "__name__": original.get("__name__"),
                "__builtins__": builtins,
                "get_ipython": Inert(),
                **({} if "open" in original else {"open": _open_to_read}),
                **hooks,
            }
        return self._namespaces[id(original)]

    def _class(self, original: type) -> type:
        self.entries += ENTRIES_OF_A_CLASS
        bases = tuple(map(self.copy, original.__bases__))
        self._copies[id(original)] = duplicate = type(original)(original.__name__, bases, {})
        for name, member in vars(original).items():
            if name != "_abc_impl" and not issubclass(type(member), MADE_WITH_CLASS):
                setattr(duplicate, name, self.copy(member))
        return duplicate


def _is_students_module(module: ModuleType) -> bool:
    path = vars(module).get("__file__")
    return bool(path) and is_students(str(path), module.__name__)


def _is_students_class(kind: type) -> bool:
    members = (member for base in kind.__mro__ for member in vars(base).values())
    return not issubclass(kind, tuple | enum.Enum) and any(
        is_students_function(member.__func__ if type(member) is staticmethod else member)
        for member in members
    )
