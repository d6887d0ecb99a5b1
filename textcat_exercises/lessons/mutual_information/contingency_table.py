"""`contingency_table`: the four cells of each term, for two classes."""

import numpy as np

from ... import reference
from ...checking import Exercise, Mistake, Nouns
from ...reference.arrays import Array, Matrix
from .two_classes import (
    OCCURRENCES,
    TWO_CLASS_CASES,
    TWO_CLASS_PROBE,
    few_documents,
    occurrence_table,
    only_ones,
)


def _absent_from_all(X: Matrix, y: Array) -> Array:
    present = reference.contingency_table(X, y)[:, 1]
    return np.stack([len(y) - present, present], axis=1)


EXERCISE = Exercise(
    reference=reference.contingency_table,
    points=2,
    nouns=Nouns(
        "counts",
        [
            "term",
            ("the documents without the term", "the documents with the term"),
            ("class 0", "class 1"),
        ],
    ),
    one_scale=True,
    banned=["textcat_exercises.reference.counting.count_cells"],
    cases=TWO_CLASS_CASES,
    probe=TWO_CLASS_PROBE,
    by_hand=few_documents,
    steps=lambda X, y: {
        "documents in class 0 and in class 1": np.bincount(y),
        "of those, the ones with the term": reference.contingency_table(X, y)[:, 1],
        "and the ones without it": reference.contingency_table(X, y)[:, 0],
    },
    properties={
        "Each term's four cells add up to the number of documents.": (
            lambda table, X, y: (table.sum(axis=(1, 2)) == len(y)).all()
        )
    },
    mistakes=[
        Mistake("occurrences counted", OCCURRENCES, occurrence_table, central=True),
        Mistake(
            "axes swapped",
            "Each table is transposed. The second index says whether the term is present, and the "
            "third is the class.",
            lambda X, y: reference.contingency_table(X, y).transpose(0, 2, 1),
        ),
        Mistake(
            "present at index 0",
            "Your tables are in the textbook's order, with the term present first. Here index 1 "
            "means present, and index 1 means class 1.",
            lambda X, y: reference.contingency_table(X, y)[:, ::-1],
            lambda X, y: reference.contingency_table(X, y)[:, ::-1, ::-1],
        ),
        Mistake(
            "absent from all documents",
            "Your counts of absence are too high, as if taken from all documents. The documents of "
            "a class that lack the term are what is left of that class.",
            _absent_from_all,
        ),
        Mistake(
            "cells scrambled",
            "The right counts are in the wrong places, as when an array with the terms last is "
            "reshaped. `reshape` moves no axis; `transpose` does.",
            lambda X, y: reference.contingency_table(X, y).transpose(1, 2, 0).reshape(-1, 2, 2),
        ),
        Mistake(
            "no count above 1",
            "No cell of yours is above 1. `=` keeps no earlier count, and `+=` with arrays of "
            "indices adds only once where an index is repeated.",
            lambda X, y: np.minimum(reference.contingency_table(X, y), 1),
        ),
        Mistake(
            "smoothed too early",
            "Every cell is 1 too high. Smoothing belongs to the next exercise; this one only "
            "counts.",
            lambda X, y: reference.contingency_table(X, y) + 1,
        ),
        only_ones(reference.contingency_table),
        Mistake(
            "absence not counted",
            "Your counts of presence are right, but no document is ever counted as lacking a term. "
            "A sparse matrix stores no zeros, so a walk over its entries never meets them.",
            lambda X, y: reference.contingency_table(X, y) * [[0], [1]],
        ),
    ],
    hints=[
        "Two of a term's four cells need counting. The other two follow from the sizes of the "
        "classes.",
        "`X > 0` is a sparse matrix of presence, and `X[y == 1]` has the rows of class 1. "
        "`np.asarray(...).ravel()` makes a column sum a plain vector.",
        "Start from `np.zeros((terms, 2, 2))`. For each class, put the column sums of its "
        "presence rows in `[:, 1, c]`, and what is left of the class in `[:, 0, c]`.",
    ],
)
