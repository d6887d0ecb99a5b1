"""`micro_average`: precision, recall and F1 of the pooled counts."""

import numpy as np

from ... import reference
from ...checking import Exercise, Mistake
from ...reference.counting import ratio
from .averages import (
    AVERAGE_CASES,
    AVERAGE_PROBE,
    MEASURES,
    METRICS,
    average_mistakes,
    counted_cells,
    few_decisions,
)

EXERCISE = Exercise(
    reference=reference.micro_average,
    points=2,
    one_scale=True,
    parts=MEASURES,
    by_hand=few_decisions,
    steps=counted_cells,
    banned=METRICS,
    cases=AVERAGE_CASES,
    probe=AVERAGE_PROBE,
    properties={
        "Micro-F1 lies between precision and recall.": (
            lambda found, *_: min(found[:2]) - 1e-6 <= found[2] <= max(found[:2]) + 1e-6
        )
    },
    mistakes=[
        *average_mistakes(reference.micro_average, None),
        Mistake(
            "true negatives counted",
            "You count every cell on which the two matrices agree. A true positive is 1 in both; "
            "cells that are 0 in both play no part in these measures.",
            lambda truth, decisions: reference.micro_average(
                truth >= decisions, truth <= decisions
            ),
            central=True,
        ),
        Mistake(
            "macro for micro",
            "You measure each category and average, which is macro. Micro pools the counts of all "
            "categories first.",
            reference.macro_average,
            central=True,
        ),
        Mistake(
            "arithmetic mean for F1",
            "Your F1 is the ordinary mean of precision and recall. It is the harmonic one, which "
            "stays near the lower of the two.",
            lambda *both: (*(pair := reference.micro_average(*both)[:2]), np.mean(pair)),
            central=True,
        ),
        Mistake(
            "geometric mean for F1",
            "Your F1 is the root of precision × recall. It is their harmonic mean, which stays "
            "nearer the lower of the two.",
            lambda *both: (*(pair := reference.micro_average(*both)[:2]), np.prod(pair) ** 0.5),
        ),
        Mistake(
            "a weighted average",
            "You measure each category, and weigh the results by the categories' sizes. Micro "
            "pools the counts first, and divides once.",
            lambda truth, decisions: (
                ratio(truth.sum(axis=0), truth.sum())
                @ np.array(list(map(reference.micro_average, truth.T, decisions.T)))
            ),
            central=True,
        ),
        Mistake(
            "averaged over documents",
            "You measure each document and average. Micro pools the counts of all documents and "
            "categories first, and divides once.",
            lambda truth, decisions: reference.macro_average(truth.T, decisions.T),
            central=True,
        ),
    ],
    hints=[
        "Three counts over the whole matrix are all that you need. True negatives are not among "
        "them.",
        "A true positive is a cell that is 1 in both matrices. TP + FP is the number of ones in "
        "`Y_pred`.",
        "Count TP, the ones in `Y_pred` and the ones in `Y_true`. Write a small helper that "
        "divides and gives 0 for a denominator of 0, and use it three times.",
    ],
)
