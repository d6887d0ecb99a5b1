import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from textcat_exercises.teaching import check_step, glossary, self_test
from textcat_exercises.teaching.self_tests import SelfTest, right, wrong
from textcat_exercises.teaching.steps import Slip, Step

SUMS = Step("sums", [3, 7], "Add.", "x.sum(1)", "Well summed.", [Slip([4, 6], "Columns.")])
TABLE = Step("table", [[1, 2, 3], [4, 5, 6]], "Look.", "x", "Well seen.")


@pytest.mark.parametrize("answer", [[3, 7], (3.0, 7.0), np.float32([3, 7]), np.uint8([3, 7])])
def test_any_flat_sequence_of_the_right_numbers_is_right(answer):
    assert repr(SUMS.judge(answer)) == "Step sums: right. Well summed."


@pytest.mark.parametrize(
    ("step", "answer", "advice"),
    [
        (SUMS, [4, 6], "Columns."),
        (SUMS, np.array([[4, 6]]), "Columns."),
        (SUMS, [3, 8], "the values differ"),
        (SUMS, [3, np.nan], "the values differ"),
        (SUMS, 3, "The shape is (), and should be (2,)."),
        (SUMS, [], "The shape is (0,)"),
        (SUMS, sparse.csr_matrix(TABLE.expected).sum(axis=1), "The shape is (2, 1)"),
        (SUMS, sparse.csr_matrix([[1, 2], [3, 4]]).sum(axis=1), "flattens"),
        (SUMS, None, "`NoneType`"),
        (SUMS, "3, 7", "`str`"),
        (SUMS, np.sum, "asks for numbers"),
        (SUMS, [[3], [7, 7]], "asks for numbers"),
        (SUMS, sparse.csr_matrix((10**6, 10**6)), "too large"),
        (TABLE, np.transpose(TABLE.expected), "swapped"),
        (TABLE, sparse.csr_matrix(TABLE.expected), "still sparse"),
        (TABLE, sparse.csr_matrix(TABLE.expected).todense(), "`np.matrix`"),
        (replace(TABLE, is_sparse=True), TABLE.expected, "Keep it sparse"),
    ],
)
def test_a_wrong_answer_is_told_why(step, answer, advice):
    feedback = step.judge(answer)
    assert feedback.status == "not yet"
    assert advice in feedback.advice


def unfolded(html):
    return re.sub("</summary>.*?</details>", "", html)


def test_an_untouched_step_keeps_its_hint_and_solution_folded():
    html = SUMS.judge(...)._repr_html_()
    assert "Not tried" in unfolded(html)
    for secret in (SUMS.hint, SUMS.solution):
        assert secret in html
        assert secret not in unfolded(html)


def test_a_students_value_stays_text():
    html = SUMS.judge("<b>3</b>")._repr_html_()
    assert "&lt;b&gt;3&lt;/b&gt;" in html


def test_a_question_looks_the_same_whichever_choice_is_right():
    first = SelfTest("q", "Is 1 < 2?", [right("Yes", "It is."), wrong("No", "Count.")])
    second = SelfTest("q", "Is 1 < 2?", [wrong("Yes", "Count."), right("No", "It is.")])
    assert first._repr_html_() != second._repr_html_()
    assert unfolded(first._repr_html_()) == unfolded(second._repr_html_())
    assert repr(first) == repr(second) == "Test yourself. Is 1 < 2?\n  (a) Yes\n  (b) No"


def test_an_unknown_name_is_told_the_known_ones():
    with pytest.raises(ValueError, match=r"no self-test 'nothing'.*bag-of-words"):
        self_test("nothing")
    with pytest.raises(ValueError, match="no step"):
        check_step("bag-of-words", 1)


@pytest.mark.parametrize(
    ("word", "entry"),
    [("TF IDF", "ltc"), ("nearest neighbors", "k-NN"), ("chi square", "χ²"), ("χ²", "χ²")],
)
def test_the_glossary_finds_an_entry_by_its_usual_name(word, entry):
    assert f"| **{entry}** |" in glossary(word)
    assert "**corpus**" not in glossary(word)
    assert "**corpus**" in glossary()


def test_the_glossary_says_when_it_has_nothing():
    assert glossary("zebra").startswith("No entry")
