"""The functions that an experiment runs on: a student's where given, else the library's."""

from collections.abc import Callable
from typing import Any

from .. import reference
from ..estimators.search import NeighborIndex
from ..estimators.thresholding import proportional_thresholds

TUNED: dict[str, Callable[..., Any]] = {
    "nearest_neighbors": lambda queries, train, k: NeighborIndex(train).search(queries, k),
    "proportional_thresholds": proportional_thresholds,
}


class Functions:
    """Has an attribute for each name in `reference`."""

    def __init__(self, **given: Callable[..., Any]) -> None:
        for name, function in given.items():
            if name not in reference.__all__ or not callable(function):
                raise TypeError(f"{name}= must be a function named after one in `reference`.")
        self.own = {name: f for name, f in given.items() if f is not getattr(reference, name)}

    def __getattr__(self, name: str) -> Any:
        if name not in reference.__all__:
            raise AttributeError(name)
        return self.own.get(name) or TUNED.get(name) or getattr(reference, name)
