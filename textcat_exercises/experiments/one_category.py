"""k-NN for a single category, which is quick enough to follow a slider."""

from typing import NamedTuple

import numpy as np

from ..estimators.scoring import evidence_scores
from ..reference import decide
from ..reference.arrays import Array
from .experiment import Experiment
from .setting import Setting


class Column(NamedTuple):
    """One category's scores on the test documents, and its proportional threshold."""

    scores: Array
    threshold: float

    @property
    def decisions(self) -> Array:
        return decide(self.scores, self.threshold)


def batch_column(experiment: Experiment, setting: Setting, category: int) -> Column:
    using, labels = experiment.using, experiment.corpus.train.Y[:, [category]]
    found = experiment.neighbors(setting)
    scores = evidence_scores(*found, labels, setting.evidence, setting.p, using)
    thresholds = using.proportional_thresholds(scores, experiment.priors[[category]])
    return Column(scores[:, 0], float(thresholds[0]))


def precision_recall_curve(scores: Array, truth: Array) -> tuple[Array, Array]:
    """Precision and recall with each distinct positive score as the threshold, highest first."""
    _, groups, counts = np.unique(-scores[scores > 0], return_inverse=True, return_counts=True)
    hits = np.bincount(groups, weights=truth[scores > 0]).cumsum()
    return hits / counts.cumsum(), hits / max(truth.sum(), 1)
