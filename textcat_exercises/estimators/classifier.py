"""What k-NN and Rocchio share: labels in, scores to decisions out."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from ..reference import decide, single_threshold
from ..reference.arrays import Array, Matrix
from .inputs import CountsMixin, checked_labels, checked_matrix, require_one_of
from .thresholding import (
    THRESHOLDS,
    VALIDATIONS,
    holdout_start,
    proportional_thresholds,
    refuse_single_on_batch,
)


class ThresholdedClassifier(CountsMixin, ClassifierMixin, BaseEstimator, ABC):
    """Picks the best category for a vector of labels, and thresholds for a matrix of them."""

    thresholds: str
    validation: str

    @abstractmethod
    def _prepare(self) -> None:
        """Check the subclass's own options, and learn from `weights_` and `Y_`."""

    @abstractmethod
    def _scores(self, queries: Matrix) -> Array: ...

    @abstractmethod
    def _validation_scores(self) -> Array:
        """The scores of the held-out training documents, which are the last ones or all."""

    def fit(self, X: Matrix, y: Any) -> Self:
        require_one_of("thresholds", self.thresholds, THRESHOLDS)
        require_one_of("validation", self.validation, VALIDATIONS)
        refuse_single_on_batch(self.thresholds, self.validation)
        self.weights_ = normalize(checked_matrix(self, X, reset=True), copy=False)
        self.Y_, self.classes_, self.multilabel_ = checked_labels(y, self.weights_.shape[0])
        if self.multilabel_ and self.validation == "holdout":
            holdout_start(len(self.Y_))
        self._prepare()
        self.__dict__.pop("_thresholds", None)
        return self

    def decision_function(self, X: Matrix) -> Array:
        """Scores, (documents, categories). For two classes, the second's minus the first's."""
        scores = self._scores(self._queries(X))
        is_binary = not self.multilabel_ and len(self.classes_) == 2
        return scores[:, 1] - scores[:, 0] if is_binary else scores

    def predict(self, X: Matrix) -> Array:
        scores = self._scores(self._queries(X))
        if not self.multilabel_:
            return self.classes_[scores.argmax(axis=1)]
        if (self.thresholds, self.validation) == ("proportional", "batch"):
            return decide(scores, proportional_thresholds(scores, self.Y_.mean(axis=0))).astype(int)
        return decide(scores, self._thresholds).astype(int)

    @cached_property
    def _thresholds(self) -> Array | float:
        # Found at the first prediction, since `kneighbors` and `decision_function` need none.
        if self.thresholds == "zero":
            return 0.0
        scores = self._validation_scores()
        if self.thresholds == "single":
            return single_threshold(scores, self.Y_[-len(scores) :])
        return proportional_thresholds(scores, self.Y_.mean(axis=0))

    def _queries(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        return normalize(checked_matrix(self, X, reset=False), copy=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        # Cosines see only directions, and scikit-learn's test blobs differ in position.
        tags.classifier_tags.poor_score = True
        return tags
