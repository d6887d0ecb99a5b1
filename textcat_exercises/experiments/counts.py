"""From texts to document-term matrices."""

from collections.abc import Sequence
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer

from ..corpora import CorpusError
from ..reference.arrays import Array, Matrix


class Counts(NamedTuple):
    terms: Array
    train: Matrix
    test: Matrix


def count_terms(train: Sequence[str], test: Sequence[str], stop_words: str | None) -> Counts:
    """Count the terms of the training texts, with scikit-learn's default tokens."""
    vectorizer = CountVectorizer(stop_words=stop_words)
    analyze = vectorizer.build_analyzer()
    if not any(map(analyze, train)):
        raise CorpusError(
            "The training texts hold no terms. A term is a word of two or more letters or digits "
            "that is not a stop word."
        )
    X = vectorizer.fit_transform(train).sorted_indices()
    return Counts(vectorizer.get_feature_names_out(), X, vectorizer.transform(test))
