"""What `textcat mark` hands to the page, without a browser."""

import contextlib
import shutil
import sqlite3
import tarfile
import threading
from itertools import pairwise

import pytest

from tests.support.marking import (
    IDEAS,
    QUESTION,
    as_the_page_gets_it,
    stored_marks,
    view_of,
    with_outputs,
    wording,
)
from tests.support.notebooks import (
    KL_IN_NATS,
    LESSONS,
    STORED,
    Notebook,
    change_points,
    copy_course,
    grades,
    make_zip,
    mark,
    textcat,
)
from textcat_exercises.course.marking.opening import open_marking
from textcat_exercises.course.marking.points import read_points
from textcat_exercises.course.marking.similar import likeness_of
from textcat_exercises.errors import TextcatError


def question_in(out, cell=QUESTION, **options):
    return next(
        one for one in as_the_page_gets_it(out, **options)["questions"] if one["cell"] == cell
    )


def rubric_in(out, maximum=2, **options):
    items = as_the_page_gets_it(out, **options)["items"]
    return [one for one in items if (one["cell"], one["maximum"]) == (QUESTION, maximum)]


@pytest.mark.parametrize("text", ["1,5", "1.5", " 1.50 ", "+1,5"])
def test_a_decimal_comma_is_a_decimal_point(text):
    assert read_points(text) == 1.5


@pytest.mark.parametrize("text", ["1,500", "1.5.1", "nan", "inf", "1e0", "0_1", "1 5", "½", "."])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(TextcatError, match="not a number"):
        read_points(text)


def test_a_blank_answer_has_its_points_and_comes_last(out):
    assert [row["automatic"] for row in question_in(out)["rows"]] == [None, None, None, 0]


@pytest.mark.slow
def test_a_rubric_belongs_to_the_questions_points(out, hand_in, tmp_path):
    mark(out, "a", QUESTION, 0, items=[item["id"] for item in rubric_in(out)])
    course = copy_course(tmp_path / "course")
    change_points(course, QUESTION, 1)
    shutil.move(course / "solutions", tmp_path / "solutions")
    hand_in("--course", course)
    carried_on = rubric_in(out, 1)
    assert [item["text"] for item in carried_on] == [item["text"] for item in rubric_in(out)]
    assert stored_marks(out)["a"].score is None
    shutil.move(tmp_path / "solutions", course / "solutions")
    change_points(course, QUESTION, 2)
    hand_in()
    assert [points for _, points in stored_marks(out)["a"].items] == [1, 1]


@pytest.mark.slow
def test_marking_during_a_grading_run_loses_nothing(hand_in, tmp_path):
    hand_in(**{f"s{number}": wording("leak", number) for number in range(25)})
    out, given, saves = tmp_path / "out", {}, 0
    regrading = threading.Thread(target=hand_in, args=("--seed", "another"))
    regrading.start()
    while regrading.is_alive():
        saves += 1
        given[f"s{saves % 25}"] = saves % 9 / 4
        mark(out, f"s{saves % 25}", QUESTION, saves % 9 / 4)
    assert saves > 1 and {name: stored_marks(out)[name].score for name in given} == given
    assert "Notebooks run this time: 0" in hand_in()


def test_a_locked_gradebook_is_named(out):
    other = sqlite3.connect(out / "gradebook.db")
    refusal = pytest.raises(TextcatError, match=r"locked\. Close")
    with contextlib.closing(other), refusal, open_marking(out, "") as marking:
        marking.ledger.sql("PRAGMA busy_timeout = 10")
        other.execute("BEGIN IMMEDIATE")
        marking.ledger.remember(anything=1)


def test_the_answer_comes_with_its_own_outputs(hand_in, out):
    hand_in(
        a=with_outputs("$k^2$ <script>", "AAAA").add(QUESTION, "mine()", outputs=[{"text": "7"}])
    )
    view = view_of(out, "a")
    (text, below), (near,), (far,) = view["answer"], view["outputs"], view["earlier"]
    assert "<msup>" in text and "<script" not in text and "mine()" in below
    assert "k = &lt;b&gt;412" in near and "base64,AAAA" in near and "long before" in far


def test_an_exercise_comes_with_its_feedback_its_code_and_its_helpers(hand_in, out):
    code = KL_IN_NATS.replace("np.sum", "total")
    hand_in(
        a=Notebook().answer("kl_divergence", code).add("setup", "total = lambda x: x.sum() < 1")
    )
    mark(out, "a", "kl_divergence-check", 2)
    (card,) = view_of(out, "a", "kl_divergence-check")["answer"]
    assert "0 of 2 points" in card and "np.log(" in card and "x.sum() &lt; 1" in card


def test_namesakes_are_told_apart_and_names_last_the_term(tmp_path, quick_runner):
    (export := tmp_path / "export.csv").write_text(
        'Student,ID,Lab (7)\nPoints Possible,,14\n"Li, Wei",11,\n"Li, Wei",12,\n"Ng, Al",13,\n'
    )
    for lesson, options in zip(LESSONS, (["--gradebook", export], []), strict=False):
        names = "liwei_11", "liwei_12", "ngal_13"
        files = {f"{name}_5_lab.ipynb": Notebook(lesson).bytes() for name in names}
        textcat("grade", make_zip(tmp_path / "a.zip", files), "--out", tmp_path / "out", *options)
    rows = question_in(tmp_path / "out", "which-score")["rows"]
    labels = {(row["name"], row.get("tag")) for row in rows}
    assert labels == {("Li, Wei", "11"), ("Li, Wei", "12"), ("Ng, Al", None)}
    assert grades(tmp_path / "out")["13"]["name"] == "Ng, Al"


def test_without_masters_the_marker_is_told(hand_in, tmp_path):
    course, out = copy_course(tmp_path / "course"), tmp_path / "out"
    shutil.rmtree(course / "solutions")
    hand_in("--course", course, a="The labels leak.")
    assert not rubric_in(out) and "--course" in question_in(out)["model"]
    masters = copy_course(tmp_path / "source")
    assert [[i["points"] for i in rubric_in(out, masters=masters)] for _ in "12"] == [[1, 1]] * 2


def test_a_folder_of_format_1_is_marked_as_it_is(tmp_path):
    with tarfile.open(STORED / "format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    out = tmp_path / "grading"
    assert len(question_in(out)["rows"]) >= 4
    assert {mark.given for mark in stored_marks(out).values()} == {0.5, 1.5, 2, None}
    assert "YOUR ANSWER" not in view_of(out, "11")["answer"][0]


def test_another_folder_is_refused_and_left_alone(tmp_path):
    assert "is not a grading folder" in textcat("mark", tmp_path, exit_code=1)
    assert not list(tmp_path.iterdir())


def test_like_answers_come_together():
    ideas = [*IDEAS] * 100
    order = likeness_of(tuple(wording(idea, seed) for seed, idea in enumerate(ideas))).order
    assert sorted(order) == list(range(300))
    # In the students' own order, the idea changes at every step.
    assert sum(ideas[one] != ideas[other] for one, other in pairwise(order)) <= 10


def test_only_nearly_identical_answers_are_pointed_out():
    text = " ".join(IDEAS.values())
    backwards, picture = " ".join(text.split()[::-1]), "![](attachment:image.png)"
    texts = text, picture, backwards, text.upper().replace("LUCKY", "odd") + "!", picture, "", ""
    assert likeness_of(texts).twins == [{3}, set(), set(), {0}, set(), set(), set()]
    assert likeness_of(()) == ([], []) and likeness_of(("alone",)) == ([0], [set()])
