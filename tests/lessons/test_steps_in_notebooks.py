"""Steps, self-tests and pictures, as the lessons' cells call them."""

import functools
import re

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from tests.support.declared import SELF_TESTS, STEPS
from tests.support.lessons import OPEN_STEP, read
from tests.support.notebooks import ROOT
from textcat_exercises import reference
from textcat_exercises.lessons import BUILT_IN
from textcat_exercises.teaching import check_step

NOTEBOOKS = sorted(path.stem for path in ROOT.glob("notebooks/*/*.ipynb"))
FIRST_SIX = NOTEBOOKS[:6]
CALLS = {"STEPS": "check_step", "SELF_TESTS": "self_test", "PICTURES": "picture"}
# For each step, code that makes each of its slips, in the order in which they are declared.
SLIPS = {
    "documents-with-each-term": ["toy_counts.sum(axis=0)", "(toy_counts > 0).sum(axis=1)"],
    "documents-of-one-class": [
        "(toy_counts > 0).sum(axis=0)",
        "toy_counts[toy_classes == 1].sum(axis=0)",
        "(toy_counts[toy_classes == 0] > 0).sum(axis=0)",
    ],
    "smooth-the-cells": [
        "(toy_tables + 1) / 6",
        "(toy_tables + 1) / 7",
        "toy_tables / 6",
        "(toy_tables + 1) / (toy_tables + 1).sum()",
    ],
    "if-independent": [
        "toy_joint.sum(axis=2) * toy_joint.sum(axis=1)",
        "toy_joint.sum(axis=1, keepdims=True) * toy_joint.sum(axis=0, keepdims=True)",
    ],
    "cell-b": [
        "toy_Y.sum(axis=0) - toy_A",
        "(toy_X > 0).T @ toy_Y",
        "toy_X.T @ (1 - toy_Y)",
        "toy_X.sum(axis=0).T - toy_A",
        "len(toy_Y) - toy_A",
    ],
    "cell-c": [
        "(toy_X > 0).T @ (1 - toy_Y)",
        "(toy_X.toarray() == 0).T @ (1 - toy_Y)",
        "toy_A - toy_Y.sum(axis=0)",
    ],
    "divide-safely": ["toy_above / toy_below", "toy_above / (toy_below + 1)"],
    "weigh-the-stored-values": [
        "(1 + np.log(toy_counts.data)) * toy_idf",
        "(1 + np.log2(toy_counts.data)) * toy_idf[toy_counts.indices]",
        "np.log(toy_counts.data) * toy_idf[toy_counts.indices]",
        "1 + np.log(toy_counts.data) * toy_idf[toy_counts.indices]",
        "np.log(1 + toy_counts.data) * toy_idf[toy_counts.indices]",
    ],
    "row-lengths": [
        "toy_weights.power(2).sum(axis=1)",
        "toy_weights.sum(axis=1)",
        "np.sqrt(toy_weights.power(2).sum(axis=0))",
    ],
    "scale-the-rows": [
        "sparse.diags(toy_lengths) @ toy_weights",
        "toy_weights.toarray() / toy_lengths[:, None]",
    ],
    "two-nearest": [
        "np.argsort(toy_cosines)[:, :2]",
        "np.argsort(toy_cosines)[:, -2:]",
        "np.argsort(-toy_cosines)",
        "-np.sort(-toy_cosines)[:, :2]",
    ],
    "their-similarities": ["toy_cosines[:, toy_nearest]", "toy_cosines[:, :2]"],
    "accepted-by-each": [
        f"[np.sum(toy_scores {sign} tau) for tau in toy_candidates]" for sign in (">", "==", "<=")
    ],
    "scores-for-one-pair": [
        "reference.knn_neg_scores(toy_indices, toy_similarities, toy_Y, 3)",
        "reference.knn_neg_scores(toy_indices[:, :2], toy_similarities[:, :2], toy_Y, 1)",
        "reference.knn_neg_scores(toy_indices[:, :2], toy_similarities[:, :2], toy_Y, 2)",
        "reference.knn_scores(toy_indices[:, :2], toy_similarities[:, :2], toy_Y)",
    ],
    "best-pair": ["max(toy_f1s)", "max(toy_f1s.values())", "min(toy_f1s, key=toy_f1s.get)"],
}


@functools.cache
def calls(kind, lesson):
    code = [cell.source for cell in read("notebooks", lesson).cells if cell.cell_type == "code"]
    return re.findall(rf'(?m)^{CALLS[kind]}\(\s*"([\w-]+)"', "\n".join(code))


def names_at(step):
    """What the cells of toy data have defined by the time that this step's cell has run."""
    (lesson,) = (lesson for lesson in FIRST_SIX if step in calls("STEPS", lesson))
    names = {"np": np, "sparse": sparse, "reference": reference}
    names |= {"CountVectorizer": CountVectorizer, "check_step": check_step}
    for cell in read("notebooks", lesson).cells:
        if cell.cell_type == "code" and cell.source.startswith("toy_"):
            exec(cell.source, names)
        if step in OPEN_STEP.findall(cell.source):
            return names


@pytest.mark.parametrize("kind", CALLS)
def test_the_notebooks_call_all_that_is_declared_and_nothing_else(kind):
    assert {name for lesson in NOTEBOOKS for name in calls(kind, lesson)} == set(
        BUILT_IN.declared[kind]
    )


@pytest.mark.parametrize("lesson", FIRST_SIX)
def test_a_lesson_has_three_or_four_self_tests_whose_right_choice_moves(lesson):
    questions = [SELF_TESTS[name] for name in calls("SELF_TESTS", lesson)]
    assert len(questions) in (3, 4)
    assert len({[choice.is_right for choice in q.choices].index(True) for q in questions}) > 1


@pytest.mark.parametrize("name", SLIPS)
def test_each_slip_is_what_some_mistaken_code_gives(name):
    names = names_at(name)
    with np.errstate(all="ignore"):
        advice = [check_step(name, eval(code, names)).advice for code in SLIPS[name]]
    assert advice == [slip.advice for slip in STEPS[name].slips]
