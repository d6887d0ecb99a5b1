"""Rocchio's method as a classifier."""

from numbers import Real

import numpy as np
from scipy import sparse

from ..reference import rocchio_profiles
from ..reference.arrays import Array, Matrix
from ..reference.counting import ratio
from .classifier import ThresholdedClassifier
from .thresholding import holdout_start

BETA, GAMMA = 16.0, 4.0
BLOCK = 64


class RocchioClassifier(ThresholdedClassifier):
    """Score each category by the inner product with its profile, a row of `profiles_`.

    `beta` weighs the positive documents and `gamma` the negative ones. `thresholds` and
    `validation` are as for `KNNClassifier`.

    >>> RocchioClassifier().fit([[1, 0], [0, 1]], ["oil", "corn"]).predict([[1, 3]]).tolist()
    ['corn']
    """

    def __init__(
        self,
        beta: float = BETA,
        gamma: float = GAMMA,
        *,
        thresholds: str = "proportional",
        validation: str = "leave-one-out",
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.thresholds = thresholds
        self.validation = validation

    def _prepare(self) -> None:
        for name, value in (("beta", self.beta), ("gamma", self.gamma)):
            if not isinstance(value, Real) or not 0 <= value < np.inf:
                raise ValueError(f"{name} must be a number, 0 or more, not {value!r}.")
        self.profiles_ = rocchio_profiles(self.weights_, self.Y_, self.beta, self.gamma)

    def _scores(self, queries: Matrix) -> Array:
        return queries @ self.profiles_.T

    def _validation_scores(self) -> Array:
        return validation_scores(self.weights_, self.Y_, self.validation, self.beta, self.gamma)


def validation_scores(
    weights: Matrix, Y: Array, validation: str, beta: float, gamma: float
) -> Array:
    """The scores of the held-out training documents, by profiles made without them."""
    if validation == "holdout":
        start = holdout_start(len(Y))
        return weights[start:] @ rocchio_profiles(weights[:start], Y[:start], beta, gamma).T
    inside, outside = weights.T @ Y, weights.T @ (1 - Y)
    inside_shares = beta * ratio(np.ones(1), Y.sum(axis=0) - Y)
    outside_shares = gamma * ratio(np.ones(1), (1 - Y).sum(axis=0) - (1 - Y))
    scores = np.empty(Y.shape)
    # A document's score needs the profiles only at its own terms, where it is taken out again.
    for start in range(0, len(Y), BLOCK):
        block = weights[start : start + BLOCK]
        rows = start + np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
        own = block.data[:, None] * Y[rows]
        profiles = (inside[block.indices] - own) * inside_shares[rows]
        profiles -= (outside[block.indices] - (block.data[:, None] - own)) * outside_shares[rows]
        summing = sparse.csr_array(
            (block.data, np.arange(block.nnz), block.indptr), shape=(block.shape[0], block.nnz)
        )
        scores[start : start + BLOCK] = summing @ np.maximum(profiles, 0)
    return scores
