import math
import sys
import time

import numpy as np
import pytest
from scipy import stats

from tests.lessons import answers_in_float32, answers_in_loops
from textcat_exercises import check, hint, reference, use
from textcat_exercises.checking import running, student

right_kl = answers_in_loops.kl_divergence
right_globalize = answers_in_loops.globalize
right_scores = answers_in_float32.knn_scores
NOTEBOOK_Y = np.array([0, 1])


def raising(error):
    def answer(*_):
        raise error

    return answer


class EqualToAll:
    def __eq__(self, other):
        return True

    def __repr__(self):
        return "<script>" * 9999


def test_missing_and_unwritten_answers():
    assert check("kl_divergence").status == "not attempted"
    assert "Run the cell with your answer" in check("kl_divergence").advice
    stub = check("kl_divergence", raising(NotImplementedError))
    assert stub.status == "not attempted" and stub.advice.startswith("Write `kl_divergence`")
    assert check("kl_divergence", 3.5).mistake == "name overwritten"
    with pytest.raises(ValueError, match="Did you mean 'chi_square'"):
        check("chi_squared")


def test_partial_credit_and_the_smallest_input():
    result = check("kl_divergence", lambda p, q: np.sum(p * np.log2(p / q)))
    assert (result.points, result.max_points, repr(result)) == (1.33, 2, "1.33")
    assert (result.actual, result.inputs["p"].count(",")) == ("nan", 1)
    assert "✓ ordinary · ✗ p is 0 somewhere" in result.message
    assert check("kl_divergence", right_kl, points=0.1).points == 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    "value",
    [None, np.nan, False, -1, "0.5", EqualToAll(), [], {}, object, iter([1]), 1j, [[1], [1, 2]]],
    ids=type,
)
@pytest.mark.parametrize(
    "name",
    [
        "kl_divergence",
        "select_features",
        "nearest_neighbors",
        "select_terms",
        "ltc_weights",
        "paired_bootstrap",
    ],
)
def test_junk_earns_nothing(name, value):
    result = check(name, lambda *_: value)
    assert float(repr(result)) == 0
    assert "<script" not in result._repr_html_() and len(result.message) < 3000


@pytest.mark.parametrize(
    "error",
    [ValueError("<img src=x>\x1b[2J" * 999), SystemExit(), RecursionError(), GeneratorExit()],
    ids=type,
)
def test_a_crash_shows_the_students_line(error):
    result = check("kl_divergence", raising(error))
    assert result.points == 0 and "raise error" in result.crash and "running" not in result.crash
    assert (
        "<img" not in result._repr_html_()
        and "\x1b" not in result.message
        and len(result.crash) < 600
    )


def test_nothing_reaches_stderr(capsys, recwarn):
    def noisy(p, q):
        print("x" * 10**6, np.log(0.0), file=sys.stderr)
        return right_kl(p, q)

    assert check("kl_divergence", noisy).status == "right"
    assert (capsys.readouterr(), len(recwarn)) == (("", ""), 0)


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(running, "CPU_SECONDS", 0.1)

    def endless(p, q):
        while True:
            try:
                math.sqrt(2)
            except Exception:
                continue

    assert check("kl_divergence", endless).mistake == "endless loop"


def sorts_in_place(scores, aggressivity):
    result = answers_in_loops.select_terms(scores, aggressivity)
    scores.sort()
    return result


def calls_unwritten(X, y):
    return raising(NotImplementedError())()


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("kl_divergence", lambda p, q: print(right_kl(p, q)), "no return"),
        ("kl_divergence", lambda p, q: 0.25, "fixed result"),
        ("kl_divergence", lambda p, q: 3 * right_kl(p, q), "constant factor"),
        ("knn_scores", lambda *a: -right_scores(*a), "flipped sign"),
        ("knn_scores", lambda *a: right_scores(*a).T, "transposed"),
        ("knn_scores", lambda *a: right_scores(*a)[::-1], "permuted"),
        ("knn_scores", lambda *a: np.sin(right_scores(*a)) - 9, "broken property"),
        ("knn_scores", lambda *a: right_scores(*a) ** 2 / right_scores(*a), "NaN or infinity"),
        ("globalize", lambda *a: np.c_[right_globalize(*a)], "wrong shape"),
        ("select_terms", sorts_in_place, "argument changed in place"),
        ("select_features", calls_unwritten, "unwritten helper"),
        ("contingency_table", lambda X, y: X[NOTEBOOK_Y == 1].sum(), "notebook variable used"),
    ],
)
def test_general_diagnoses(name, answer, mistake, monkeypatch):
    monkeypatch.setattr(student.state, "before_search", lambda _: False)
    result = check(name, answer)
    assert (result.mistake, result.points < result.max_points) == (mistake, True), result.message


@pytest.mark.parametrize(
    ("name", "answer", "call"),
    [
        (
            "kl_divergence",
            lambda p, q, f=reference.kl_divergence: f(p, q),
            "reference.kl_divergence",
        ),
        ("kl_divergence", lambda p, q: use("kl_divergence")(p, q), "reference.kl_divergence"),
        ("kl_divergence", lambda p, q: stats.entropy(p, q, base=2), "scipy.stats.entropy"),
        (
            "chi_square",
            lambda X, Y: reference.correlation_coefficient(X, Y) ** 2,
            "correlation_coefficient",
        ),
        ("MutualInformation", type("Sub", (reference.MutualInformation,), {}), "MutualInformation"),
    ],
)
def test_banned_calls_earn_nothing(name, answer, call):
    result = check(name, answer)
    assert (result.status, result.points, call in result.message) == ("not allowed", 0, True)


def test_an_alias_in_the_notebook_earns_nothing():
    globalize = reference.globalize  # noqa: F841
    assert check("globalize").status == "not allowed"


def test_grading_uses_other_inputs(monkeypatch):
    met = []

    def recording(p, q):
        met.append(p.tolist())
        return right_kl(p, q)

    check("kl_divergence", recording)
    at_home = met[:]
    met.clear()
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert check("kl_divergence", recording).status == "right"
    assert len(met) == 15 + len(at_home) and sum(p not in at_home for p in met) > 6


def test_an_answer_for_dense_input_only_is_told_so():
    def on_dense(X, Y):
        return np.sign(X).T @ Y / len(X) - np.outer(np.sign(X).mean(0), Y.mean(0))

    result = check("simplified_chi_square", on_dense)
    assert (result.mistake, result.points) == ("dense input only", 1.33)
    for idle in (lambda X, Y: np.zeros((len(X), Y.shape[1])), lambda X, Y: [] * len(X)):
        result = check("simplified_chi_square", idle)
        assert (result.mistake, result.points) == ("", 0)


def test_use(capsys, monkeypatch):
    assert use("kl_divergence") is reference.kl_divergence
    assert "since yours is not defined: its cell has not been run." in capsys.readouterr().out
    kl_divergence = raising(NotImplementedError)
    assert use("kl_divergence") is reference.kl_divergence
    assert "since yours is not written yet." in capsys.readouterr().out
    kl_divergence = right_kl
    assert use("kl_divergence") is kl_divergence
    # Whether this machine is quick enough is no part of this test.
    monkeypatch.setattr(student, "objection", lambda *_: "")
    globalize = answers_in_float32.globalize  # noqa: F841
    assert use("globalize")(np.eye(3), np.ones(3), "max").shape == (3,)
    assert capsys.readouterr().out == ""


@pytest.mark.slow
def test_a_slow_answer_has_full_marks_and_is_not_used(capsys):
    def globalize(scores, priors, how):
        while len(scores) > 100:
            time.sleep(0.01)
        return right_globalize(scores, priors, how)

    result = check("globalize")
    assert result.points == result.max_points and "too long" in result.message
    assert use("globalize") is reference.globalize and "too long" in capsys.readouterr().out


def test_an_answer_that_makes_the_matrix_dense_is_not_used(capsys):
    chi_square = answers_in_float32.chi_square
    result = check("chi_square", chi_square)
    assert (result.status, result.points) == ("right", 3)
    assert use("chi_square") is reference.chi_square
    assert "on the real corpus" in result.advice and "on the real corpus" in capsys.readouterr().out


def test_hints_come_one_at_a_time():
    assert [hint("ltc_weights")[:11] for _ in range(4)] == [f"Hint {n} of 3" for n in (1, 2, 3, 1)]
