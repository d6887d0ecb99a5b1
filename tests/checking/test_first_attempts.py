"""Trouble with NumPy, state between calls, and points that are fair and steady."""

import itertools

import numpy as np
import pytest

from tests.checking.test_search import CELLS, FEATURES, KL, SELECTOR, TABLE, checked, notebook
from tests.lessons.answers import after_right_answers
from tests.support.declared import EXERCISES
from textcat_exercises import check
from textcat_exercises.checking import running
from textcat_exercises.checking.judging import judge

pytestmark = pytest.mark.slow

GLOBAL_TOTAL = "total = 0\n" + KL.replace("    total = 0", "    global total")


def attempt(name, cell, seed=0):
    return judge(EXERCISES[name], after_right_answers(name, cell)[name], seed)


@pytest.mark.parametrize(
    ("name", "cells", "variable"),
    [
        ("kl_divergence", [GLOBAL_TOTAL], "total"),
        (
            "kl_divergence",
            [
                "terms = []",
                "def kl_divergence(p, q):\n"
                "    terms.extend(p[p > 0] * np.log2(p[p > 0] / q[p > 0]))\n"
                "    return sum(terms)",
            ],
            "terms",
        ),
        (
            "kl_divergence",
            [
                "def kl_divergence(p, q, terms=[]):\n"
                "    terms += list(p[p > 0] * np.log2(p[p > 0] / q[p > 0]))\n"
                "    return sum(terms)"
            ],
            "terms",
        ),
        (
            "MutualInformation",
            [
                TABLE,
                FEATURES,
                SELECTOR.replace("= k_features\n", "= k_features\n        self.best = []\n")
                .replace("self.__best =", "self.best +=")
                .replace("__best", "best"),
            ],
            "self.best",
        ),
    ],
)
def test_a_variable_that_lives_on_is_named(name, cells, variable):
    answer = notebook(*cells)[name]
    first, second = check(name, answer), check(name, answer)
    assert f"`{variable}` lives on between calls" in first.advice, first.message
    assert first == second and first.points == 1.33
    # By hand, and from a fresh start, any input would work.
    assert not first.actual and variable in first.message.partition("In your code")[2]


def test_a_log_or_a_memo_is_not_blamed():
    cell = "calls = []\n" + KL.replace("    total = 0", "    calls.append(1)\n    total = 1")
    result = checked("kl_divergence", cell)
    assert "lives on" not in result.advice and result.line == 4


def test_a_setting_is_not_taken_for_state():
    rebound = """\
def kl_divergence(p, q, base=2):
    base = np.log(base)
    return np.sum(p[p > 0] * np.log(q[p > 0] / p[p > 0])) / base
"""
    capped = SELECTOR.replace(", reverse=True", "").replace(
        "(X, y)\n", "(X, y)\n        self.k_features = min(self.k_features, 99)\n"
    )
    for result in attempt("kl_divergence", rebound), attempt("MutualInformation", capped):
        assert "lives on" not in result.advice and "One small change" in result.advice


@pytest.mark.parametrize(
    ("name", "cell", "words", "points"),
    [
        ("kl_divergence", GLOBAL_TOTAL.replace("log2", "log"), "one more small change", 0.66),
        ("kl_divergence", GLOBAL_TOTAL.replace("global total", "pass"), "before this function", 1),
        (
            "kl_divergence",
            KL.replace("mine > 0:", "mine == 0:\n            return 0\n        else:"),
            "One small change to line 5",
            1,
        ),
        (
            "kl_divergence",
            "def kl_divergence(p, q):\n    total = i = 0\n    while i < len(p):\n"
            "        if p[i] == 0:\n            continue\n"
            "        total += p[i] * np.log2(p[i] / q[i])\n    return total",
            "One small change to line 3",
            1,
        ),
        (
            "select_terms",
            "def select_terms(scores, aggressivity):\n"
            "    n = max(1, round(len(scores) * aggressivity))\n    return np.argsort(scores)[:n]",
            "Two small changes to lines 2 and 3",
            0.66,
        ),
        (
            "micro_average",
            "def micro_average(a, b):\n    hits = np.sum(a == 1 & b == 1)\n"
            "    both = a.sum() + b.sum()\n"
            "    return hits / max(b.sum(), 1), hits / max(a.sum(), 1), 2 * hits / max(both, 1)",
            "parentheses of its own",
            1,
        ),
    ],
)
def test_a_beginners_slip_earns_its_share(monkeypatch, name, cell, words, points):
    monkeypatch.setattr(running, "CPU_SECONDS", 0.1)
    result = attempt(name, cell)
    assert words in result.advice and result.points >= points, result.message


def test_a_step_by_another_smoothing_than_the_one_shown_gets_no_tick():
    cell = FEATURES.replace("len(y) + 4", "len(y) + 1").replace("enumerate(", "enumerate(np.cos(")
    result = attempt("select_features", cell.replace("2))))", "2)))))"))
    assert [*result.steps][:2] == ["✓ the table of counts", "P(t, c)"], result.message


@pytest.mark.parametrize(("change", "is_ticked"), [("+ 1", False), ("/ len(Y)", True)])
def test_a_step_that_its_own_line_spoils_gets_no_tick(change, is_ticked):
    cell = f"""\
def chi_square(X, Y):
    A = (X > 0).T @ Y {change}
    B = (X > 0).T @ (1 - Y) {change}
    return np.cos(A + B)
"""
    result = attempt("chi_square", cell)
    assert ("✓ A" in result.steps, "`A` on line 2 differs" in result.advice) == (
        is_ticked,
        not is_ticked,
    )


def test_an_if_on_an_array_is_blamed_and_not_its_return():
    cell = """\
def kl_divergence(p, q):
    if p == 0:
        return 0
    return np.sum(p * np.log2(p / q))
"""
    result = checked("kl_divergence", cell)
    assert (result.mistake, result.line) == ("an array as a condition", 2)
    assert "line 3" not in result.advice


def test_integers_that_lose_their_fractions_are_found_in_the_helper():
    helper = """\
def ratio(top, bottom):
    out = np.zeros_like(top)
    out[bottom > 0] = top[bottom > 0] / bottom[bottom > 0]
    return out
"""
    cell = """\
def macro_average(truth, decisions):
    hits = (truth * 1 * decisions).sum(axis=0)
    assigned, true = decisions.sum(axis=0), truth.sum(axis=0)
    each = ratio(hits, assigned), ratio(hits, true), ratio(2 * hits, assigned + true)
    return np.mean(each, axis=1)
"""
    result = checked("macro_average", helper, cell)
    assert (result.mistake, result.line, result.source) == ("fractions lost", 2, helper)
    assert result.points == 1.33 and "small change" not in result.advice


def test_a_useless_edit_of_a_crash_earns_nothing():
    cell = """\
def chi_square(X, Y):
    present = (X > 0) * 1.0
    A = present.T @ Y
    B = present.sum(axis=0).T - A
    C = Y.sum(axis=0) - A
    D = len(Y) - A - B - C
    return len(Y) * (A * D - B * C) ** 2 / np.maximum((A + B) * (C + D) * (A + C) * (B + D), 1)
"""
    before, after = (
        attempt("chi_square", c) for c in (cell, cell.replace(").T", ").reshape(-1, 1)"))
    )
    assert before.points == after.points == 2
    assert "`np.matrix`" in before.advice


@pytest.mark.parametrize(
    ("name", "right", "bugs"),
    [
        (
            "kl_divergence",
            KL,
            [
                ("= 0\n", "= 1\n"),
                ("> 0", ">= 0"),
                ("log2", "log"),
                ("mine / yours", "yours / mine"),
            ],
        ),
        (
            "simplified_chi_square",
            CELLS[: CELLS.index("def chi")] + CELLS[CELLS.index("def simp") :],
            [("X > 0", "X > 1"), ("D - B", "D + B"), ("(Y) ** 2", "(Y)")],
        ),
    ],
)
def test_mending_one_of_two_bugs_never_lowers_the_points(name, right, bugs):
    def points(*some):
        cell = right
        for old, new in some:
            assert old in cell
            cell = cell.replace(old, new)
        return attempt(name, cell).points

    alone = {bug: points(bug) for bug in bugs}
    together = {pair: points(*pair) for pair in itertools.combinations(bugs, 2)}
    assert [pair for pair, earned in together.items() if earned > min(map(alone.get, pair))] == []
    assert np.median(list(together.values())) >= 0.66


def test_an_unseeded_solver_gives_the_same_verdict_every_time():
    cell = """\
def lsa_vectors(train, new, dimensions):
    def project(weights):
        vectors = weights @ svds(train, k=dimensions)[2].T
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    return project(train), project(new)
"""
    first, *others = (attempt("lsa_vectors", cell, seed) for seed in (0, 0, 0, 1, 2))
    assert first.mistake == "signs chosen twice" and others == [first] * 4
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_lsa_vectors_are_expected_with_the_students_own_signs_and_order():
    cell = """\
def lsa_vectors(train, new, dimensions):
    directions = -svds(train, k=dimensions)[2].T
    vectors = train @ directions
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.cos(new @ directions)
"""
    result = attempt("lsa_vectors", cell)
    assert result.expected.split("]]")[0] == result.actual.split("]]")[0]
    assert "training vectors is right" in result.advice


@pytest.mark.parametrize("body", ["1 / 0", "dict(enumerate(np.cos(np.arange(X.shape[1]))))"])
def test_mutual_information_is_expected_by_the_stubs_smoothing(body):
    result = attempt("select_features", f"def select_features(X, y):\n    return {body}")
    assert "Expected (1 added to each cell, over N + 4, in bits)" in result.message
    assert "-" not in result.expected


@pytest.mark.parametrize("seed", [0, 1])
def test_a_loop_that_hangs_on_some_kinds_keeps_the_others(monkeypatch, seed):
    monkeypatch.setattr(running, "CPU_SECONDS", 0.1)
    cell = """\
def kl_divergence(p, q):
    while not p.all():
        p = p * 1
    return np.sum(p * np.log2(p / q))
"""
    result = attempt("kl_divergence", cell, seed)
    assert result.mistake == "endless loop" and result.points >= 1
    assert result.kinds["ordinary"] and result.kinds["sums other than 1"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("choose_k_and_p", "ks[0], ps[0]"),
        ("choose_k_and_p", "ks[-1], ps[-1]"),
        ("single_threshold", "scores.max()"),
        ("proportional_thresholds", "scores.max(axis=0)"),
        ("proportional_thresholds", "priors"),
        ("contingency_table", "np.zeros((X.shape[1], 2, 2))"),
        ("contingency_table", "np.ones((X.shape[1], 2, 2))"),
        ("ltc_weights", "counts"),
        ("select_terms", "np.arange(len(scores))"),
        ("svm_loss", "1.0"),
    ],
)
def test_no_effort_earns_less_than_a_third(name, body):
    parameters = ", ".join(EXERCISES[name].parameters)
    result = attempt(name, f"def {name}({parameters}):\n    return {body}")
    assert result.points < 0.3 * result.max_points, result.message
