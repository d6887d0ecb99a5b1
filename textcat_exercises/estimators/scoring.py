"""The term scores and the kinds of evidence, under the names that options use."""

from collections.abc import Callable
from typing import Any

from .. import reference
from ..reference.arrays import Array, Matrix

TermScore = Callable[[Matrix, Array], Array]

TERM_SCORES: dict[str, TermScore] = {
    score.__name__: score
    for score in (
        reference.chi_square,
        reference.correlation_coefficient,
        reference.simplified_chi_square,
        reference.document_frequency,
        reference.mutual_information,
        reference.information_gain,
        reference.pointwise_mutual_information,
        reference.relevancy_score,
        reference.odds_ratio,
    )
}
EVIDENCE = ("positive", "negative", "whirl", "whirl-negative")


def evidence_scores(
    indices: Array, similarities: Array, Y: Matrix, evidence: str, p: float, using: Any = reference
) -> Array:
    """Scores (queries, categories) by the functions of `using`. WHIRL has no power p."""
    if evidence == "positive":
        return using.knn_scores(indices, similarities**p, Y)
    if evidence == "negative":
        return using.knn_neg_scores(indices, similarities, Y, p)
    return using.whirl_scores(indices, similarities, Y, evidence == "whirl-negative")
