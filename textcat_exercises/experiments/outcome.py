"""What one setting achieved on the test documents."""

from dataclasses import dataclass, field

import numpy as np

from ..reference.arrays import Array
from ..reference.effectiveness import Effectiveness, measures_from_counts


@dataclass(frozen=True, eq=False)
class Outcome:
    micro: Effectiveness
    macro: Effectiveness
    n_terms: int
    empty_documents: int
    """Test documents that hold none of the selected terms."""
    accepted: Array = field(repr=False)
    """The positions of the ones in `decisions`: a sweep keeps hundreds of outcomes."""
    shape: tuple[int, ...] = field(repr=False)

    @property
    def decisions(self) -> Array:
        """Test documents × categories, 1 where the category was assigned."""
        decisions = np.zeros(self.shape, dtype=np.int64)
        decisions.flat[self.accepted] = 1
        return decisions


def effectiveness(
    Y: Array, relevant: Array, accepted: Array
) -> tuple[Effectiveness, Effectiveness]:
    """The micro and macro averages, from the few accepted cells and Y's column sums."""
    columns = accepted % Y.shape[1]
    hits = np.bincount(columns, weights=Y.flat[accepted], minlength=Y.shape[1])
    counts = hits, relevant, np.bincount(columns, minlength=Y.shape[1])
    micro = measures_from_counts(hits.sum(), relevant.sum(), np.asarray(len(accepted)))
    macro = (float(measure.mean()) for measure in measures_from_counts(*counts))
    return Effectiveness(*map(float, micro)), Effectiveness(*macro)
