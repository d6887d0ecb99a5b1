"""k-NN and its variants as a classifier."""

from numbers import Integral, Real

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..reference.arrays import Array, Matrix
from .classifier import ThresholdedClassifier
from .inputs import require_one_of
from .scoring import EVIDENCE, evidence_scores
from .search import NeighborIndex
from .thresholding import holdout_start


class KNNClassifier(ThresholdedClassifier):
    """Score each category by the `n_neighbors` training documents of highest cosine.

    `evidence` is "positive" (Equation 1), "negative" (Equation 2), "whirl" or "whirl-negative".
    The first two raise each similarity to the power `p`. For a matrix of labels, `thresholds` is
    "proportional", "single" or "zero", and `validation` is "leave-one-out", "holdout" or "batch".
    Only under "batch" does a prediction depend on the other documents being predicted.

    >>> KNNClassifier(1).fit([[1, 0], [0, 1]], ["oil", "corn"]).predict([[1, 3]]).tolist()
    ['corn']
    """

    index_: NeighborIndex

    def __init__(
        self,
        n_neighbors: int = 30,
        *,
        evidence: str = "positive",
        p: float = 1.0,
        thresholds: str = "proportional",
        validation: str = "leave-one-out",
        n_jobs: int | None = -1,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.evidence = evidence
        self.p = p
        self.thresholds = thresholds
        self.validation = validation
        self.n_jobs = n_jobs

    def kneighbors(
        self, X: Matrix = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Array, Array] | Array:
        """(1 − cosine, indices), nearest first, as in scikit-learn.

        Without X, the queries are the training documents, none being its own neighbour.
        """
        check_is_fitted(self)
        k = self._checked_k(self.n_neighbors if n_neighbors is None else n_neighbors)
        if X is None:
            indices, similarities = self.index_.search_others(self.weights_, k, self.n_jobs)
        else:
            indices, similarities = self.index_.search(self._queries(X), k, self.n_jobs)
        return (1 - similarities, indices) if return_distance else indices

    def _checked_k(self, k: int) -> int:
        if not isinstance(k, Integral) or not 1 <= k <= len(self.Y_):
            raise ValueError(
                "n_neighbors must be a whole number from 1 to the number of training documents "
                f"(n_samples={len(self.Y_)}), not {k!r}."
            )
        return k

    def _prepare(self) -> None:
        self._checked_k(self.n_neighbors)
        require_one_of("evidence", self.evidence, EVIDENCE)
        if not isinstance(self.p, Real) or not 0 < self.p < np.inf:
            raise ValueError(f"p must be a positive number, not {self.p!r}.")
        self.index_ = NeighborIndex(self.weights_)

    def _scores(self, queries: Matrix) -> Array:
        indices, similarities = self.index_.search(queries, self.n_neighbors, self.n_jobs)
        return evidence_scores(indices, similarities, self.Y_, self.evidence, self.p)

    def _validation_scores(self) -> Array:
        found = validation_neighbors(self.weights_, self.n_neighbors, self.validation, self.n_jobs)
        return evidence_scores(*found, self.Y_, self.evidence, self.p)


def validation_neighbors(
    weights: Matrix, k: int, validation: str, n_jobs: int | None = -1
) -> tuple[Array, Array]:
    """The neighbours of the held-out training documents among the rest: k, or all there are."""
    if validation == "holdout":
        start = holdout_start(weights.shape[0])
        return NeighborIndex(weights[:start]).search(weights[start:], min(k, start), n_jobs)
    if weights.shape[0] < 2:
        raise ValueError("The leave-one-out rule needs at least two training documents.")
    return NeighborIndex(weights).search_others(weights, min(k, weights.shape[0] - 1), n_jobs)
