"""Where thresholds are set, and a tuned form of the proportional rule."""

import numpy as np

from ..reference.arrays import Array
from ..reference.thresholds import QUOTA_DECIMALS

THRESHOLDS = ("proportional", "single", "zero")
VALIDATIONS = ("leave-one-out", "holdout", "batch")
HOLDOUT_PARTS = 5


def holdout_start(n_documents: int) -> int:
    """The first of the training documents that are held out: the last fifth."""
    if n_documents < HOLDOUT_PARTS:
        raise ValueError(
            f"The holdout rule needs {HOLDOUT_PARTS} training documents, not {n_documents}."
        )
    return n_documents - n_documents // HOLDOUT_PARTS


def refuse_single_on_batch(thresholds: str, validation: str) -> None:
    if (thresholds, validation) == ("single", "batch"):
        raise ValueError(
            'A single threshold is tuned on labels, which the "batch" rule does not have. '
            'Use "leave-one-out" or "holdout".'
        )


def proportional_thresholds(scores: Array, priors: Array) -> Array:
    """`reference.proportional_thresholds`, from one sort of all categories together."""
    n_documents, categories = len(scores), np.arange(len(priors))
    ascending = np.array(scores.T, dtype=float, order="C")
    ascending.sort(axis=1)
    quotas = np.round(priors * n_documents, QUOTA_DECIMALS)
    # The quota falls within the run of scores equal to this one: take all of the run, or none.
    pivots = ascending[categories, np.maximum(n_documents - 1 - quotas.astype(int), 0)]
    above = np.count_nonzero(ascending > pivots[:, None], axis=1)
    through = np.count_nonzero(ascending >= pivots[:, None], axis=1)
    next_higher = np.where(above > 0, ascending[categories, -above], np.inf)
    return np.where(quotas - above <= through - quotas, next_higher, pivots)
