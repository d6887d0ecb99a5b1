"""Checking the matrices, labels and options that an estimator is given."""

from collections.abc import Collection
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_non_negative, column_or_1d, validate_data

from ..reference.arrays import Array, Matrix


class CountsMixin:
    """Declares that an estimator takes sparse input and refuses negative values."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def checked_matrix(estimator: BaseEstimator, X: Matrix, *, reset: bool) -> Matrix:
    """A CSR copy of X, in which every stored entry is positive and stored once."""
    # Left to scikit-learn, a cell stored twice in a narrow integer type could overflow.
    X = X.astype(float) if sparse.issparse(X) and X.dtype.kind != "c" else X
    X = validate_data(estimator, X, accept_sparse="csr", dtype=float, reset=reset)
    matrix = sparse.csr_matrix(X, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    check_non_negative(matrix, type(estimator).__name__)
    return matrix


def checked_labels(y: Any, n_documents: int) -> tuple[Array, Array, bool]:
    """(Y as documents × categories, the categories' names, whether y was multi-label)."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    y = y.toarray() if sparse.issparse(y) else np.asarray(y)
    if y.ndim == 0 or len(y) != n_documents:
        raise ValueError(f"X has {n_documents} documents, but y has the shape {y.shape}.")
    check_classification_targets(y)
    if y.ndim == 2 and y.shape[1] > 1:
        if type_of_target(y) != "multilabel-indicator" or not np.isin(y, (0, 1)).all():
            raise ValueError("A y with several columns must hold only 0 and 1.")
        return y.astype(np.int64), np.arange(y.shape[1]), True
    classes, numbers = np.unique(column_or_1d(y, warn=True), return_inverse=True)
    return (numbers[:, None] == np.arange(len(classes))).astype(np.int64), classes, False


def require_one_of(name: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r}.")
