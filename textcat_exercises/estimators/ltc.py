"""ltc weighting as a pipeline step."""

from typing import Any, Self

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..reference import ltc_weights
from ..reference.arrays import Matrix
from .inputs import CountsMixin, checked_matrix


class LtcTransformer(CountsMixin, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn term counts into sparse ltc weights, with the training set's document frequencies.

    >>> LtcTransformer().fit_transform([[3, 1], [0, 1]]).toarray().tolist()
    [[1.0, 0.0], [0.0, 0.0]]
    """

    def fit(self, X: Matrix, y: Any = None) -> Self:
        X = checked_matrix(self, X, reset=True)
        self.document_frequency_, self.n_documents_ = X.getnnz(axis=0), X.shape[0]
        return self

    def transform(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        counts = checked_matrix(self, X, reset=False)
        return ltc_weights(counts, self.document_frequency_, self.n_documents_)
