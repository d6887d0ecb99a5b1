"""What `textcat mark` does to marks, without a browser."""

import contextlib
import json
import shutil
import sqlite3
import tarfile
import threading
from itertools import pairwise

import pytest

from tests.support.marking import IDEAS, QUESTION, Marker, stored_marks, with_outputs, wording
from tests.support.notebooks import (
    FIRST,
    STORED,
    Notebook,
    change_points,
    copy_course,
    grades,
    mark,
    textcat,
)
from textcat_exercises.course.marking.marks import Outdated
from textcat_exercises.course.marking.opening import open_page_api
from textcat_exercises.course.marking.points import read_points
from textcat_exercises.course.marking.similar import likeness_of
from textcat_exercises.errors import TextcatError


@pytest.fixture
def hand_in(tmp_path, quick_runner):
    def hand_in(*options, **answers):
        for student, answer in answers.items():
            notebook = Notebook().answer(QUESTION, answer) if isinstance(answer, str) else answer
            notebook.submit(tmp_path / "class", student)
        return textcat("grade", tmp_path / "class", "--out", tmp_path / "out", *options)

    return hand_in


@pytest.fixture
def out(tmp_path, hand_in):
    hand_in(a="The labels leak.", b="Bad luck.", c="Too few posts.", blank=Notebook())
    return tmp_path / "out"


@pytest.fixture
def marker(out):
    with open_page_api(out) as api:
        yield Marker(api).open("a")


def points(mark):
    return mark.score, [points for _, points in mark.items]


def test_items_and_comments_reach_the_grades_and_the_feedback(marker, out, hand_in):
    assert [item["points"] for item in marker.seen["rubric"]] == [1, 1]
    assert all(mark.score is None for name, mark in stored_marks(out).items() if name != "blank")
    marker.rubric("add", "Name the fold.", "").toggle(0).change("note", "Good.").toggle(2)
    stored = stored_marks(out)["a"]
    assert stored.items == ((marker.seen["rubric"][0]["text"], 1),)
    assert stored.comment == "Good.\n\nName the fold." and marker.seen["mark"]["note"] == "Good."
    hand_in()
    assert grades(out)["a"]["written_score"] == "1"
    assert "Name the fold." in (out / "feedback/a" / FIRST / f"{FIRST}.html").read_text("utf-8")
    marker.toggle(0).toggle(2)
    assert stored_marks(out)["a"] == (None, False, "Good.", ())


def test_the_next_unmarked_answer_follows_and_a_blank_one_needs_no_mark(marker):
    names = []
    for _ in range(3):
        names.append(marker.name)
        marker.change("full").open(next=True)
    assert sorted(names) == ["a", "b", "c"] and marker.name == names[-1]
    assert marker.seen["rows"][-1]["blank"]
    assert not any(question["unmarked"] for question in marker.api.questions())


@pytest.mark.parametrize("text", ["1,5", "1.5", " 1.50 ", "+1,5"])
def test_a_decimal_comma_is_a_decimal_point(text):
    assert read_points(text) == 1.5


def test_a_mark_that_is_no_number_or_out_of_range_is_refused(marker, out):
    marker.change("score", "1,5")
    for text in ("2.01", "15", "-1", "1,500", "1.5.1", "nan", "inf", "1e0", "0_1", "1 5", "½", "."):
        with pytest.raises(TextcatError, match=r"from 0 to 2|not a number"):
            marker.change("score", text)
    marker.rubric("add", "a bonus", "1").change("full")
    assert points(stored_marks(out)["a"]) == (2, [])
    with pytest.raises(TextcatError, match="from 0 to 2, not 3"):
        marker.toggle(0).toggle(1).toggle(2)
    assert points(stored_marks(out)["a"]) == (2, [1, 1])


def test_changing_an_item_changes_every_mark_that_has_it(marker, out):
    marker.change("full").open("b").toggle(0).change("score", "1.25").open("c").toggle(1)
    with pytest.raises(TextcatError, match="outside 0 to 2"):
        marker.rubric("edit", 0, "the leak", "1.5")
    with pytest.raises(TextcatError, match="still use"):
        marker.rubric("remove", 0)
    marker.rubric("edit", 0, "the leak", "0,5")
    stored = stored_marks(out)
    assert [points(stored[s]) for s in "abc"] == [(1.5, [0.5, 1]), (0.75, [0.5, 0.25]), (1, [1])]
    assert [text for text, _ in stored["b"].items] == ["the leak", "adjusted by the marker"]


def test_items_leave_and_return_with_their_answer_and_follow_the_rubric(marker, out, hand_in):
    marker.rubric("add", "Say why.", "").toggle(0).toggle(2)
    hand_in(a="Another answer.")
    with pytest.raises(Outdated, match="answer or its points have changed"):
        marker.change("full")
    assert stored_marks(out)["a"] == (None, False, "", ())
    (earlier,) = marker.open().seen["answer"]["setAside"]
    assert earlier["mark"] == "1 of 2, a comment" and "The labels leak." in earlier["html"]
    marker.toggle(1).rubric("edit", 0, "the leak", "0.5").rubric("edit", 2, "Say how.", "")
    hand_in(a="The labels leak.")
    assert stored_marks(out)["a"] == (0.5, True, "Say how.", (("the leak", 0.5),))
    hand_in(a="Another answer.")
    assert points(stored_marks(out)["a"]) == (1, [1])


@pytest.mark.slow
def test_a_rubric_belongs_to_the_questions_points(marker, out, hand_in, tmp_path):
    marker.change("full")
    course = copy_course(tmp_path / "course")
    change_points(course, QUESTION, 1)
    hand_in("--course", course)
    with pytest.raises(Outdated):
        marker.change("full")
    marker.open().rubric("edit", 0, "half", "0.5").rubric("edit", 1, "the rest", "0.5")
    assert points(stored_marks(out)["a"]) == (None, [])
    change_points(course, QUESTION, 2)
    hand_in()
    assert points(stored_marks(out)["a"]) == (2, [1, 1])


def test_a_mark_changed_in_the_formgrader_wins(marker, out):
    marker.change("full")
    mark(out, "a", QUESTION, 0.25, "On appeal.")
    with pytest.raises(Outdated, match="changed elsewhere"):
        marker.toggle(0)
    marker.rubric("edit", 0, "the leak", "0.5")
    assert stored_marks(out)["a"] == (0.25, True, "On appeal.", ())
    assert (marker.seen["mark"]["items"], marker.seen["mark"]["note"]) == ([], "On appeal.")


def test_two_markers_get_different_answers_and_overwrite_nothing(marker, out):
    second = Marker(marker.api, page="second")
    assert second.name != marker.name
    assert marker.change("full").open(next=True).name not in ("a", second.name)
    second.open(marker.name)
    marker.change("note", "Mine.").rubric("edit", 0, "reworded", "1")
    with pytest.raises(Outdated):
        second.change("note", "Theirs.")
    with pytest.raises(Outdated):
        second.rubric("edit", 0, "otherwise", "1")
    assert stored_marks(out)[marker.name].comment == "Mine."


@pytest.mark.slow
def test_marking_during_a_grading_run_loses_nothing(hand_in, tmp_path):
    answers = {f"s{number}": wording("leak", number) for number in range(25)}
    hand_in(**answers)
    out, given, saves = tmp_path / "out", {}, 0
    with open_page_api(out) as api:
        marker = Marker(api)
        regrading = threading.Thread(target=hand_in, args=("--seed", "another"))
        regrading.start()
        while regrading.is_alive():
            saves += 1
            marker.open(f"s{saves % 25}").change("score", str(saves % 9 / 4))
            given[marker.name] = saves % 9 / 4
            # Without a pause, this loop would keep the lock to itself.
            regrading.join(0.02)
    assert saves > 5 and {name: stored_marks(out)[name].score for name in given} == given
    assert "Notebooks run this time: 0" in hand_in()


def test_a_locked_gradebook_is_named_and_the_next_save_works(marker, out):
    with contextlib.closing(sqlite3.connect(out / "gradebook.db")) as other:
        marker.api.ledger.sql("PRAGMA busy_timeout = 10")
        other.execute("BEGIN IMMEDIATE")
        errors = marker.api.ledger.folder.naming_database_errors()
        with pytest.raises(TextcatError, match="locked"), errors:
            marker.change("full")
    assert marker.change("full").seen["mark"]["score"] == 2


def test_the_answer_comes_with_its_own_outputs(marker, hand_in, out):
    hand_in(
        a=with_outputs("$k^2$ <script>", "AAAA").add(QUESTION, "mine()", outputs=[{"text": "7"}])
    )
    answer = marker.open().seen["answer"]
    assert "<msup>" in answer["html"] and "<script" not in answer["html"]
    assert "mine()" in answer["html"]
    (near,), (far,) = answer["outputs"], answer["earlier"]
    assert "k = &lt;b&gt;412" in near and "base64,AAAA" in near and "long before" in far
    path = out / "autograded" / "a" / FIRST / f"{FIRST}.ipynb"
    path.write_text(path.read_text().replace("$k^2$", "edited"))
    assert "run textcat grade" in marker.open().seen["answer"]["problem"]


def test_without_masters_the_marker_is_told_and_writes_items(hand_in, tmp_path):
    course = copy_course(tmp_path / "course")
    shutil.rmtree(course / "solutions")
    hand_in("--course", course, a="The labels leak.")
    with open_page_api(tmp_path / "out") as api:
        marker = Marker(api)
        assert not marker.seen["rubric"] and "--course" in marker.seen["question"]["model"]
        marker.rubric("add", "right", "2").rubric("add", "vague", "-0,5").toggle(0).toggle(1)
    with open_page_api(tmp_path / "out", copy_course(tmp_path / "source")) as api:
        assert [item["points"] for item in Marker(api).seen["rubric"]] == [2, -0.5, 1, 1]
        Marker(api).rubric("remove", 3).rubric("remove", 2)
        assert len(Marker(api).seen["rubric"]) == 2
    assert stored_marks(tmp_path / "out")["a"].items == (("right", 2), ("vague", -0.5))


def test_a_folder_of_format_1_is_marked_as_it_is(tmp_path):
    with tarfile.open(STORED / "format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with open_page_api(tmp_path / "grading") as api:
        marker = Marker(api)
        assert {row["score"] for row in marker.seen["rows"]} == {0.5, 1.5, 2, None}
        assert marker.seen["answer"]["html"] and "YOUR ANSWER" not in json.dumps(
            marker.seen["answer"]
        )
        assert marker.change("score", "0,25").seen["mark"]["score"] == 0.25
    assert 0.25 in [mark.score for mark in stored_marks(tmp_path / "grading").values()]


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
