import re

import pytest

from tests.lessons.answers import SOURCES
from tests.support.marking import IDEAS, wording
from tests.support.notebooks import FIRST, ROOT, Notebook, grades, textcat
from textcat_exercises.course.notebook.lessons import Course
from textcat_exercises.course.notebook.questions import RUBRIC, model_answers
from textcat_exercises.course.reports.shared_passages import Part, suspect_pairs

ODD_CODE = """
def kl_divergence(p, q):
    total, place = 0.0, len(p) - 1
    while not place < 0:
        mine, theirs = float(p[place]), float(q[place])
        if mine == 0 or abs(mine - theirs) < 1e-300:
            place -= 1
            continue
        total = total - mine * (np.log(theirs) - np.log(mine)) / np.log(2.0)
        place = place - 1
    return max([total, -1e9]) if total == total else float("inf")
"""
DISGUISED = re.sub("(total|place)", r"my_\1", ODD_CODE).replace(":\n", ":  # so\n")
ODD_PROSE = (
    "Picture a pub quiz whose host <b>peeks</b> at your answers before choosing the questions: "
    "of course you shine, though you know nothing at all, and next Tuesday with an honest host you "
    "are back to guessing like everybody else in the room."
)
MODEL = model_answers(Course(ROOT), FIRST)["leakage"].text.partition(RUBRIC)[0]


def pairs_in(out):
    report = (out / "report.html").read_text("utf-8")
    return set(re.findall(r"<summary>(.*?): \d+% of the code", report)), report


@pytest.fixture
def hand_in(tmp_path, quick_runner):
    """Beside twelve who have the usual code, and the usual ideas in their own words."""

    def hand_in(**notebooks):
        for number, idea in enumerate([*IDEAS] * 4):
            notebooks[f"s{number}"] = Notebook().answer("leakage", wording(idea, number))
        for student, notebook in notebooks.items():
            notebook.submit(tmp_path / "class", student)
        textcat("grade", tmp_path / "class", "--out", tmp_path / "out")
        return pairs_in(tmp_path / "out")

    return hand_in


def test_rare_code_or_prose_is_shown_side_by_side_and_costs_nothing(hand_in, tmp_path):
    notebooks = {
        "ann": Notebook().answer("kl_divergence", ODD_CODE),
        "bo": Notebook().answer("kl_divergence", DISGUISED),
        "cy": Notebook().answer("leakage", ODD_PROSE),
        "di": Notebook().answer("leakage", "Well. " + ODD_PROSE.replace("Tuesday", "week")),
        "ed": Notebook().answer("names-or-topics", MODEL),
    }
    pairs, report = hand_in(**notebooks)
    assert pairs == {"ann and bo", "cy and di", "ed and the master&#39;s answers"}
    assert re.search(r"<mark>[^<]*my_total", report) and "next</mark> week <mark>with" in report
    assert "contingency_table" not in report.partition("in common")[2].partition("Every student")[0]
    assert "<b>peeks" not in report and grades(tmp_path / "out")["bo"]["score"] == "10"
    (tmp_path / "out" / "policy.toml").write_text('group.a = ["cy", "di"]')
    assert "cy and di" not in hand_in(**notebooks)[0]


def test_a_model_answer_that_everybody_has_is_still_copied():
    copies = [[Part("", MODEL, False)]] * 40
    assert [pair.second for pair in suspect_pairs(copies, [], sources=1)] == [39] * 39


def test_what_is_common_or_was_handed_out_is_no_sign():
    work = [Part("", ODD_CODE, True), Part("", ODD_PROSE, False)]
    assert suspect_pairs([work] * 2, []) and suspect_pairs([work] * 4 + [[]] * 100, [])
    assert not suspect_pairs([work] * 30 + [[]] * 70, []) and not suspect_pairs([work] * 2, work)
    assert not suspect_pairs([], []) and not suspect_pairs([[], []], [])


def test_differently_written_right_answers_are_no_pair():
    assert not suspect_pairs([[Part("", source, True)] for source in SOURCES.values()], [])
