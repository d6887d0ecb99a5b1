"""Values for the names whose statement failed, so that using one tells the real cause."""

import traceback
from typing import Any, NoReturn

from ...checking.values import cut

OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or")
USES = (
    *("call", "getitem", "setitem", "iter", "len", "bool", "index", "float", "array", "neg"),
    *("lt", "le", "gt", "ge", "mro_entries", *OPERATORS, *(f"r{name}" for name in OPERATORS)),
)


class Unavailable(RuntimeError):
    # A traceback would otherwise show students this module's name.
    __module__ = "builtins"

    def __init__(self, name: str, cause: str = "") -> None:
        super().__init__(f"`{name}` has no value, because of {cause}")
        self.name, self.cause = name, cause


def describe(error: BaseException) -> str:
    return cut("".join(traceback.format_exception_only(error)).strip(), 400)


class Unset:
    """It can be passed around, as a default argument for example, but not used."""

    def __init__(self, name: str, error: BaseException) -> None:
        self._name = name
        self._cause = error.cause if isinstance(error, Unavailable) else describe(error)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Unavailable(self._name, self._cause)

    def __getattr__(self, attribute: str) -> NoReturn:
        # Introspection asks for such attributes, and expects to be told that there are none.
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        self._refuse()


for use in USES:
    setattr(Unset, f"__{use}__", Unset._refuse)
