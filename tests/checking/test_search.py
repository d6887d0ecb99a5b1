"""The search for the line, and the points that follow from it."""

import ast
import json
import logging
import re
import tracemalloc
from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy import sparse

from tests.lessons.answers import run_cell
from tests.support.declared import EXERCISES
from textcat_exercises import check
from textcat_exercises.checking import Result, running, student
from textcat_exercises.checking.code.meter import Meter
from textcat_exercises.checking.code.program import Program
from textcat_exercises.checking.edits.search import Search
from textcat_exercises.checking.guards import TooSlow
from textcat_exercises.checking.judging import judge
from textcat_exercises.checking.trials import draw
from textcat_exercises.checking.values import flat

pytestmark = pytest.mark.slow

SET_UP = "import numpy as np\nfrom textcat_exercises import check, reference, use"
KL = """\
def kl_divergence(p, q):
    total = 0
    for mine, yours in zip(p, q):
        if mine > 0:
            total += mine * np.log2(mine / yours)
    return total
"""
TABLE = """\
def contingency_table(X, y):
    table = np.zeros((X.shape[1], 2, 2), dtype=int)
    for row, label in zip(X.toarray(), y):
        for term, count in enumerate(row):
            table[term, int(count > 0), label] += 1
    return table
"""
FEATURES = """\
def select_features(X, y):
    joint = (contingency_table(X, y) + 1) / (len(y) + 4)
    apart = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    return dict(enumerate((joint * np.log2(joint / apart)).sum(axis=(1, 2))))
"""
SELECTOR = """\
class MutualInformation:
    def __init__(self, k_features=10):
        self.k_features = k_features

    def fit(self, X, y):
        scores = select_features(X, y)
        self.__best = sorted(scores, key=scores.get, reverse=True)[: self.k_features]
        return self

    def transform(self, X):
        return X[:, self.__best]
"""
CELLS = """\
def cells(X, Y):
    present = (X > 0).toarray() * 1.0
    return present.T @ Y, present.T @ (1 - Y), (1 - present).T @ Y, (1 - present).T @ (1 - Y)

def chi_square(X, Y):
    A, B, C, D = cells(X, Y)
    marginals = (A + B) * (C + D) * (A + C) * (B + D)
    return len(Y) * (A * D - B * C) ** 2 / np.maximum(marginals, 1)

def simplified_chi_square(X, Y):
    A, B, C, D = cells(X, Y)
    return (A * D - B * C) / len(Y) ** 2
"""
THRESHOLD = """\
def single_threshold(scores, Y):
    if not (scores > 0).any():
        return np.inf
    order = np.argsort(-scores[scores > 0])
    s, hits = scores[scores > 0][order], Y[scores > 0][order].cumsum()
    f1 = 2 * hits / (np.arange(1, len(s) + 1) + Y.sum())
    last = np.append(s[1:] < s[:-1], True)
    return s[last][np.argmax(f1[last])]
"""


def notebook(*cells):
    namespace = {}
    for cell in (SET_UP, *cells):
        run_cell(cell, namespace)
    return namespace


def checked(name, *cells):
    return check(name, notebook(*cells)[name])


@pytest.mark.parametrize(
    ("right", "wrong", "line", "about"),
    [
        ("total +=", "total =", 5, "earlier value"),
        ("mine * np", "mine + np", 5, "One small change"),
        ("total = 0", "total = 1", 2, "it is 1 too high"),
        ("    return total", "        return total", 6, "out of a loop"),
        ("+= mine *", "+= yours *", 5, "a change to `yours`"),
        ("mine / yours", "mine / yuors", 5, "`yuors` is not defined"),
        ("np.log2(mine / yours)", "np.log2(mine) / yours", 5, "One small change"),
        ("total += mine", "totla = total + mine", 5, "same result for every input"),
        ("return total", "print(total)", 6, "the line's result"),
        ("return total", "return max(0.0, total)", 6, "One small change"),
    ],
)
def test_a_slip_is_located_and_earns_two_thirds(right, wrong, line, about):
    source = KL.replace(right, wrong)
    result = checked("kl_divergence", source)
    assert (result.line, result.source, about in result.advice) == (line, source, True), result
    assert 1.33 <= result.points < 2 and right not in result.advice
    assert Result(**json.loads(json.dumps(asdict(result)))) == result


@pytest.mark.parametrize("wrong", ["[-count]", "[count:]"])
def test_a_slice_without_its_colon_or_its_minus_is_located(wrong):
    cell = f"""\
def select_terms(scores, aggressivity):
    count = max(1, round(len(scores) * (1 - aggressivity)))
    best = np.argsort(scores){wrong}
    return np.flip(best)
"""
    result = checked("select_terms", cell)
    assert "line 3" in result.advice and result.points == 1.33, result


def test_a_star_too_few_is_located_where_it_changes_the_grouping():
    result = checked("chi_square", CELLS.replace("C) ** 2", "C) * 2"))
    assert (result.line, result.points) == (8, 2)


def test_two_slips_are_located_and_earn_a_third_or_more():
    result = checked("kl_divergence", KL.replace("= 0", "= 1").replace("> 0", ">= 0"))
    assert "lines 2 and 4" in result.advice and 0.66 <= result.points <= 1


def test_lines_that_each_mend_the_bug_are_all_named():
    cell = KL.replace("total +=", "total -=")
    result = checked("kl_divergence", cell)
    assert result.line == 5 and "look at line 6: a change there works too" in result.advice


def test_two_lines_that_set_each_others_variable_are_named_together():
    cell = """\
def micro_average(truth, decisions):
    hits = (truth * decisions).sum()
    assigned = max(truth.sum(), 1)
    true = max(decisions.sum(), 1)
    return hits / assigned, hits / true, 2 * hits / max(truth.sum() + decisions.sum(), 1)
"""
    assert "lines 3 and 4" in checked("micro_average", cell).advice


def test_a_variable_cut_down_in_a_loop_is_located():
    cell = """\
def knn_scores(indices, similarities, Y):
    rows = []
    for neighbours, weights in zip(indices, similarities):
        Y = Y[neighbours]
        rows.append(weights @ Y)
    return np.array(rows)
"""
    result = checked("knn_scores", cell)
    assert result.line == 4 and "earlier value" in result.advice


def test_an_edit_that_calls_a_banned_function_is_no_repair():
    cell = "def macro_average(a, b):\n    return reference.micro_average(a, b)"
    result = checked("macro_average", cell)
    assert (result.mistake, result.line) == ("micro for macro", None)


@pytest.mark.parametrize("name", [name for name in EXERCISES if EXERCISES[name].examples])
def test_the_reference_accepts_each_worked_example(name):
    exercise = EXERCISES[name]
    for arguments in exercise.examples:
        assert np.isfinite(flat(exercise.reference(*arguments))).all()


def test_a_slip_in_a_method_or_a_helper_of_another_cell():
    wrong = SELECTOR.replace("[: self.k_features]", "[: self.k_features + 1]")
    result = checked("MutualInformation", TABLE, FEATURES, wrong)
    assert result.line == 7 and "`MutualInformation.fit`" in result.advice
    helper = "import functools\n@functools.cache\ndef bits(a, b):\n    return np.log2(a * b)\n"
    result = checked("kl_divergence", helper, KL.replace("np.log2(mine / ", "bits(mine, "))
    assert (result.line, result.source) == (4, helper)


def test_lambdas_on_one_line_are_told_apart():
    cell = "_, globalize = lambda: 0, lambda s, p, how: s.min(1) if how == 'max' else s @ p"
    assert "One small change to line 1" in checked("globalize", cell).advice


def test_a_crash_without_an_edit_has_the_students_line():
    result = checked("kl_divergence", "def kl_divergence(p, q):\n    x = 1\n    return p.nope()")
    assert (result.status, result.line, result.points) == ("crashed", 3, 0)


def test_the_source_of_a_long_file_is_bounded():
    result = checked("kl_divergence", f"# {'x' * 99}\n" * 3000 + KL.replace("+=", "="))
    assert result.line == 3005 and len(result.source) < 20_000
    assert result.source.split("\n")[3004].strip().startswith("total = mine")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_points_are_the_same_at_home_and_at_grading(seed):
    for name, source in [
        ("kl_divergence", KL.replace("return total", "return max(0.0, total)")),
        ("single_threshold", THRESHOLD.replace("1, len(s) + 1", "len(s)")),
    ]:
        answer = notebook(source)[name]
        at_home = judge(EXERCISES[name], answer)
        assert at_home.status == "wrong" and judge(EXERCISES[name], answer, seed) == at_home


def test_overflow_costs_the_same_however_slow_the_answer():
    slow = """\
def cells(X, Y):
    table = np.zeros((4, X.shape[1], Y.shape[1]), dtype=KIND)
    for d, t, c in np.ndindex(*X.shape, Y.shape[1]):
        table[2 * (X[d, t] == 0) + 1 - Y[d, c], t, c] += 1
    return table
"""
    rest = CELLS[CELLS.index("def chi_square") :]
    sources = CELLS.replace("* 1.0", "* 1"), slow.replace("KIND", "int") + rest
    for source in sources:
        result = judge(EXERCISES["chi_square"], notebook(source)["chi_square"], 0, lambda _: False)
        assert (result.mistake, result.points) == ("integer overflow", 2.25)
    assert checked("chi_square", slow.replace("KIND", "float") + rest).status == "right"


def test_only_real_bases_pass_and_the_convention_is_named():
    result = checked("select_features", TABLE, FEATURES.replace("log2", "log"))
    assert result.points == 4 and "over N + 4, in nats" in result.advice
    result = checked("select_features", TABLE, FEATURES.replace(".sum(axis=(", ".mean(axis=("))
    assert (result.points, result.line) == (2.66, 4)


def test_parts_earn_their_share_and_a_central_mistake_half_at_most():
    cell = "def micro_average(a, b):\n    return *reference.micro_average(a, b)[:2], -7"
    exercise = replace(EXERCISES["micro_average"], banned=())
    result = judge(exercise, notebook(cell)["micro_average"], 0, lambda _: False)
    assert result.points == 1.33 and "precision and recall are right" in result.advice
    accuracy = """\
def single_threshold(scores, Y):
    candidates = sorted(set(scores[scores > 0]), reverse=True)
    return max(candidates, key=lambda t: np.mean((scores >= t) == Y), default=np.inf)
"""
    result = checked("single_threshold", accuracy)
    assert result.mistake == "tuned for accuracy" and result.points <= 1
    recall = accuracy.replace("np.mean((scores >= t) == Y)", "np.sum((scores >= t) * Y)")
    assert checked("single_threshold", recall).mistake == "tuned for precision or recall"


def test_one_bug_costs_once(capsys):
    namespace = notebook(TABLE.replace("count > 0", "count > 1"), FEATURES, SELECTOR)
    assert check("contingency_table", namespace["contingency_table"]).points == 1.33
    for name in ("select_features", "MutualInformation"):
        result = check(name, namespace[name])
        assert (result.points, result.cause) == (result.max_points, "contingency_table")
    run_cell("used = use('select_features')", namespace)
    assert namespace["used"] is EXERCISES["select_features"].reference
    run_cell(FEATURES.replace("joint / apart", "joint * apart"), namespace)
    result = check("select_features", namespace["select_features"])
    assert (result.points, result.cause, result.line) == (2.66, "", 4)


@pytest.mark.parametrize(
    ("wrong", "points"), [("X > 1", 2), ("X", 1.5)], ids=["mended only there", "or by its caller"]
)
def test_a_bug_in_a_shared_helper_costs_once(wrong, points):
    namespace = notebook(CELLS.replace("X > 0", wrong))
    first, second = (check(n, namespace[n]) for n in ("chi_square", "simplified_chi_square"))
    assert (first.points, "line 2" in first.advice, first.cause) == (points, True, "")
    assert (second.points, second.line, second.cause) == (2, 2, "chi_square")


def test_without_an_edit_the_way_is_shown_on_a_small_input():
    wrong = """\
def chi_square(X, Y):
    A = (X > 0).T @ Y
    B = (A + 2) ** 3 % 11
    return A * B
"""
    result = checked("chi_square", wrong)
    assert "Your `B` on line 3 differs" in result.advice and result.line == 3
    assert [*result.steps.items()][:3] == [("✓ A", "[[3]]"), ("B", "[[1]]"), ("C", "[[1]]")]


@pytest.mark.parametrize(
    ("cells", "mistake", "words"),
    [
        (
            [KL.replace("    total = 0", "    raise NotImplementedError()\n    total = 0")],
            "stub's raise left in",
            "Delete",
        ),
        ([KL, "del np"], "cells above not run", "run the cells above"),
        ([KL.replace("total = 0", "exit()")], "exit called", "`return`"),
        (
            ["def bits(x): return x\n" + KL.replace("np.log2", "bits"), "bits = {}"],
            "helper overwritten",
            "`bits`",
        ),
        (
            [
                "def bits(x): return np.log2(x)\n" + KL.replace("np.log2", "bits"),
                "def bits(): pass",
            ],
            "helper overwritten",
            "another cell's function",
        ),
        (
            ["BASE = 2\n" + KL.replace("n total", "n total * 2 / BASE"), "BASE = 3"],
            "helper overwritten",
            "not the 2",
        ),
    ],
)
def test_it_says_what_happened(cells, mistake, words):
    result = checked("kl_divergence", *cells)
    assert (result.mistake, words in result.advice) == (mistake, True), result


def test_a_class_with_one_method_written_is_attempted():
    half = SELECTOR.replace("return X[:, self.__best]", "raise NotImplementedError()")
    result = checked("MutualInformation", TABLE, FEATURES, half)
    assert result.mistake == "unfinished" and "`transform`" in result.advice


def test_exit_leaves_a_real_shell_alive():
    from IPython.core.autocall import ExitAutocall

    class Shell:
        def ask_exit(self):
            pytest.fail("The kernel was told to end.")

    namespace = notebook("def kl_divergence(p, q):\n    exit()")
    namespace["exit"] = original = ExitAutocall(Shell())
    assert check("kl_divergence", namespace["kl_divergence"]).mistake == "exit called"
    assert namespace["exit"] is original


def test_an_endless_loop_is_located(monkeypatch):
    monkeypatch.setattr(running, "CPU_SECONDS", 0.1)
    cell = """\
def kl_divergence(p, q):
    total, i = 0, 0
    while i < len(p):
        if p[i] > 0:
            total += p[i] * np.log2(p[i] / q[i])
            i += 1
    return total
"""
    result = checked("kl_divergence", cell)
    assert (result.mistake, result.line, result.points) == ("endless loop", 6, 1.33)


def test_edited_code_touches_no_file_or_variable(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keep.txt").write_text("mine")
    cell = """\
import logging, os
calls, note = [], logging.getLogger("student")
def kl_divergence(p, q):
    global last
    calls.append(1)
    note.error("called")
    with open("log.txt", "a") as log:
        log.write("x")
    if len(p) < 0:
        last = calls.clear()
        os.remove("keep.txt")
    return np.sum(p) ** 3
"""
    namespace = notebook(cell)
    with caplog.at_level(logging.ERROR):
        assert check("kl_divergence", namespace["kl_divergence"]).points == 0
    assert (tmp_path / "keep.txt").read_text() == "mine" and "last" not in namespace
    assert len(namespace["calls"]) == len((tmp_path / "log.txt").read_text()) == len(caplog.records)
    assert 0 < len(namespace["calls"]) < 150


def test_edited_code_cannot_fill_the_memory_or_corrupt_it():
    cell = """\
from scipy import sparse
def ltc_weights(counts, df, n):
    size = n * 9 * 9
    spare, rows = np.ones((size, 2)), [0] * size
    W = sparse.csr_matrix((counts.data * 1.0, counts.indices, counts.indptr), counts.shape)
    W.indices = W.indices * 1
    return W.T.tocsr().T @ np.eye(len(df))
"""
    tracemalloc.start()
    try:
        assert checked("ltc_weights", cell).points == 0
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_global_that_raises_on_any_use_is_survived():
    class Broken:
        def __getattribute__(self, _):
            raise RuntimeError("its cell failed")

    namespace = notebook(KL.replace("total = 0", "total = table.size"))
    namespace |= {"table": Broken(), "other": Broken()}
    assert "its cell failed" in check("kl_divergence", namespace["kl_divergence"]).crash


def test_the_grader_can_stop_the_search_and_draws_once(monkeypatch):
    offered = []
    monkeypatch.setattr(student, "state", student.State(before_search=offered.append))
    student.prepare_for_grading(["kl_divergence", "unknown"], 77)
    monkeypatch.setattr(np.random, "default_rng", None)
    assert checked("kl_divergence", KL).status == "right" and not offered
    result = checked("kl_divergence", KL.replace("+=", "="))
    assert offered == [result] and result.line is None and "small change" not in result.advice


def test_a_list_that_an_edit_puts_into_itself_is_stopped():
    """NumPy would unroll it until the memory is full."""
    cell = "def f(n):\n    rows = []\n    rows.append(rows)\n    rows.append(rows)\n    return n"
    meter = Meter()
    meter.allow(100, 1000)
    with pytest.raises(TooSlow):
        Program(notebook(cell)["f"]).metered(meter)(1)


@pytest.mark.parametrize("line", ["return X[:, ids / 0]", "X[:, list(ids / 0)] = 1"])
def test_an_edit_cannot_index_a_sparse_matrix_with_nan(line):
    """SciPy would crash the kernel."""
    meter = Meter()
    meter.allow(100, 1000)
    copy = Program(notebook(f"def f(X, ids):\n    {line}")["f"]).metered(meter)
    with np.errstate(all="ignore"), pytest.raises(IndexError, match="NaN"):
        copy(sparse.csr_matrix(np.eye(2)), np.zeros(1))


def test_no_edit_iterates_over_an_indexer():
    cell = "def kl_divergence(p, q):\n    return sum(np.r_[0, p])"
    exercise = EXERCISES["kl_divergence"]
    search = Search(exercise, Program(notebook(cell)["kl_divergence"]), draw(exercise, 0))
    new = [new for edit in search.edits() for new in edit.changes.values() if type(new) is not list]
    texts = [ast.unparse(node) for node in new]
    assert texts and not [text for text in texts if re.search(r"np\.r_(?!\[)", text)]


def test_a_right_earlier_answer_is_never_edited():
    wrong = SELECTOR.replace("reverse=True", "reverse=False")
    result = checked("MutualInformation", TABLE, FEATURES, wrong)
    assert (result.line, result.source) == (7, wrong) and "select_features" not in result.advice


def test_the_line_that_uses_a_value_is_named_beside_the_one_that_sets_it():
    cell = CELLS.replace(
        "    return (A * D - B * C) / len(Y) ** 2", "    n = len(Y)\n    return (A * D - B * C) / n"
    )
    advice = checked("simplified_chi_square", cell).advice
    assert "line 12" in advice and "line 13" in advice


def test_an_overwritten_sum_is_not_called_a_misconception():
    cell = """\
def select_features(X, y):
    found = {}
    for term, table in enumerate((contingency_table(X, y) + 1) / (len(y) + 4)):
        total = 0
        for t, c in np.ndindex(2, 2):
            total = table[t, c] * np.log2(table[t, c] / table[t].sum() / table[:, c].sum())
        found[term] = total
    return found
"""
    result = checked("select_features", TABLE, cell)
    assert (result.mistake, result.line) == ("", 6) and "earlier value" in result.advice


def test_a_matching_result_outranks_a_symptom():
    result = checked("chi_square", CELLS.replace("X > 0", "X == 1"))
    assert result.mistake == "only a count of 1 is present"


def test_a_return_inside_the_loop_over_k_is_told_so():
    cell = """\
def choose_k_and_p(indices, similarities, Y_train, Y_valid, ks, ps):
    f1 = {}
    for k in ks:
        for p in ps:
            scores = reference.knn_neg_scores(indices[:, :k], similarities[:, :k], Y_train, p)
            taus = reference.proportional_thresholds(scores, Y_train.mean(axis=0))
            f1[k, p] = reference.micro_average(Y_valid, reference.decide(scores, taus)).f1
        return max(f1, key=f1.get)
"""
    result = checked("choose_k_and_p", cell)
    assert (result.mistake, result.line) == ("the search cut short", 8)
    assert "out of a loop" in result.advice


def test_a_failed_assert_of_the_students_own_is_explained():
    cell = KL.replace("    total = 0", "    assert np.isclose(p.sum(), 1)\n    total = 0")
    result = checked("kl_divergence", cell)
    assert (result.mistake, result.line) == ("own assert failed", 2)


@pytest.mark.parametrize(
    ("last_line", "mistake"),
    [
        ("np.argpartition(scores, -n)[-n:][::-1]", "only partly sorted"),
        ("order[scores[order] >= scores[order[n - 1]]]", "all tied terms kept"),
    ],
)
def test_selections_that_are_right_on_easy_inputs_lose_points(last_line, mistake):
    cell = f"""\
def select_terms(scores, aggressivity):
    n, order = max(1, round(len(scores) * (1 - aggressivity))), np.argsort(-scores)
    return {last_line}
"""
    result = checked("select_terms", cell)
    assert result.points < result.max_points and result.mistake == mistake


def test_an_answer_that_fails_at_home_fails_on_every_seed():
    exercise = EXERCISES["kl_divergence"]
    unlucky = draw(exercise, 0)[0].arguments[0]

    def answer(p, q):
        return -1 if np.array_equal(p, unlucky) else exercise.reference(p, q)

    results = [judge(replace(exercise, banned=()), answer, n, lambda _: False) for n in range(4)]
    assert {result.points for result in results} == {1.5}


def test_a_check_leaves_the_global_generator_alone_and_does_not_depend_on_it():
    cell = KL.replace("return total", "return total + np.random.random()")
    np.random.seed(5)  # noqa: NPY002
    first = checked("kl_divergence", cell)
    assert np.random.random() == np.random.RandomState(5).random()  # noqa: NPY002
    assert checked("kl_divergence", cell).actual == first.actual


def test_an_edit_cannot_hand_nan_to_lapack():
    meter = Meter()
    meter.allow(100, 1000)
    copy = Program(notebook("def f(X):\n    return np.linalg.svd(X)[1]")["f"]).metered(meter)
    assert copy(np.eye(2)).tolist() == [1, 1]
    with pytest.raises(np.linalg.LinAlgError, match="not finite"):
        copy(np.full((2, 2), np.nan))


@pytest.mark.parametrize(
    "changes",
    [
        {"(X, y)\n": "(X, y)\n        self.k_features = min(self.k_features, len(scores))\n"},
        {
            "= sorted(": "= iter(sorted(",
            "k_features]": "k_features])",
            "self.__best]": "list(self.__best)]",
        },
    ],
)
def test_a_selector_must_survive_a_second_fit_and_a_second_transform(changes):
    cell = SELECTOR
    for old, new in changes.items():
        cell = cell.replace(old, new)
    assert checked("MutualInformation", TABLE, FEATURES, cell).status != "right"


def test_a_missing_root_is_found_among_costly_sparse_steps():
    cell = """\
def ltc_weights(counts, df, n):
    W = sparse.csr_matrix(counts, dtype=float, copy=True)
    idf = np.zeros(len(df))
    seen = df > 0
    idf[seen] = np.log(n / df[seen])
    W.data = 1 + np.log(W.data)
    W = W @ sparse.diags(idf)
    norms = np.asarray(W.multiply(W).sum(axis=1)).ravel()
    inverse = np.zeros(len(norms))
    inverse[norms > 0] = 1 / norms[norms > 0]
    return sparse.csr_matrix(sparse.diags(inverse) @ W)
"""
    result = checked("ltc_weights", "from scipy import sparse", cell)
    assert (result.line, result.points, "line 10" in result.advice) == (8, 2, True), result


def test_a_needless_statement_is_located():
    cell = """\
def globalize(scores, priors, how):
    scores = np.clip(scores, 0, 1000)
    return scores.max(axis=1) if how == "max" else scores @ priors
"""
    result = checked("globalize", cell)
    assert result.line == 2, result


@pytest.mark.parametrize("form", ["bsr", "dia", "lil", "csr", "coo"])
def test_a_sparse_matrix_whose_arrays_no_longer_fit_is_never_used(form):
    cell = "def f(X):\n    X.data = X.data[:1]\n    return 'used'"
    meter = Meter()
    meter.allow(100, 1000)
    with pytest.raises(TooSlow):
        Program(notebook(cell)["f"]).metered(meter)(sparse.csr_matrix(np.tri(3)).asformat(form))


def test_parameters_that_are_never_used_are_named():
    cell = """\
def rocchio_profiles(weights, Y, beta, gamma):
    means = [(weights.T @ m) / np.maximum(m.sum(axis=0), 1) for m in (Y, 1 - Y)]
    return np.maximum(0, 16 * means[0] - 4 * means[1]).T
"""
    assert "never uses `beta` or `gamma`" in checked("rocchio_profiles", cell).advice
