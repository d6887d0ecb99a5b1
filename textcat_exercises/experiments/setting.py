"""One choice of everything that the paper varies."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

from ..estimators.inputs import require_one_of
from ..estimators.scoring import EVIDENCE, TERM_SCORES
from ..estimators.thresholding import THRESHOLDS, VALIDATIONS, refuse_single_on_batch

CLASSIFIERS = ("knn", "rocchio")
GUARDS = ("positive-score", "positive-neighbour")


class Selection(NamedTuple):
    score: str
    how: str
    aggressivity: float


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The defaults are the paper's baseline: χ²max at 0.90, and k-NN with 30 neighbours.

    The options are those of the estimators. `guard` is what a document needs besides reaching
    the threshold: a score above 0, or a neighbour that has the category.
    """

    score: str = "chi_square"
    how: str = "max"
    aggressivity: float = 0.9
    classifier: str = "knn"
    k: int = 30
    evidence: str = "positive"
    p: float = 1.0
    thresholds: str = "proportional"
    validation: str = "batch"
    guard: str = "positive-score"

    def __post_init__(self) -> None:
        for name, options in (
            ("score", TERM_SCORES),
            ("how", ("max", "avg")),
            ("classifier", CLASSIFIERS),
            ("evidence", EVIDENCE),
            ("thresholds", THRESHOLDS),
            ("validation", VALIDATIONS),
            ("guard", GUARDS),
        ):
            require_one_of(name, getattr(self, name), options)
        refuse_single_on_batch(self.thresholds, self.validation)
        if not 0 <= self.aggressivity < 1:
            raise ValueError(f"aggressivity must be from 0 to below 1, not {self.aggressivity}.")
        if not isinstance(self.k, Integral) or self.k < 1:
            raise ValueError(f"k must be a whole number, 1 or more, not {self.k!r}.")
        if not 0 < self.p < float("inf"):
            raise ValueError(f"p must be a positive number, not {self.p}.")
        # Equal settings must print alike, since the disk cache is keyed by their text.
        for name, kind in (("aggressivity", float), ("k", int), ("p", float)):
            object.__setattr__(self, name, kind(getattr(self, name)))

    def but(self, **changes: Any) -> "Setting":
        """A copy with some options changed."""
        return replace(self, **changes)

    @property
    def selection(self) -> Selection:
        return Selection(self.score, self.how, self.aggressivity)

    @property
    def needs_positive_neighbor(self) -> bool:
        return self.guard == "positive-neighbour" and self.classifier == "knn"
