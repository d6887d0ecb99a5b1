"""`marks.csv` goes through a spreadsheet, and comes back."""

import csv

import pytest

from tests.support.marking import QUESTION, as_the_page_gets_it, stored_marks
from tests.support.notebooks import FIRST, grades, mark, read_csv, textcat

pytestmark = pytest.mark.slow


def edited(out, path=None, delimiter=",", drop=(), **changes):
    """`changes` are by student, for one question."""
    rows = read_csv(out / "marks.csv")
    for row in (row for row in rows if row["question"] == QUESTION):
        row |= changes.get(row["student"], {})
    path = path or out.parent / "edited.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        names = [name for name in rows[0] if name not in drop]
        writer = csv.DictWriter(file, names, delimiter=delimiter, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(reversed(rows))
    return path


def imported(out, path, exit_code=0):
    return textcat("mark", out, "--import", path, "--marker", "me", exit_code=exit_code)


def test_it_has_a_row_for_each_written_answer(out, hand_in):
    mark(out, "a", QUESTION, 1.5, "=1+1\nis 2")
    hand_in(b="@SUM(A1)")
    rows = read_csv(out / "marks.csv")
    assert [*rows[0]][:6] == ["student", "assignment", "question", "points", "comment", "marker"]
    shown = {
        r["student"]: [r["points"], r["comment"], r["marker"], r["answer"]]
        for r in rows
        if r["question"] == QUESTION
    }
    assert len(rows) == 8 and shown["a"] == ["1.5", "'=1+1\nis 2", "prof", "The labels leak."]
    assert shown["b"] == ["", "", "", "'@SUM(A1)"] and shown["blank"] == ["0", "", "", ""]


def test_only_edited_rows_count(out, hand_in):
    items = [one["id"] for one in as_the_page_gets_it(out)["items"] if one["cell"] == QUESTION]
    mark(out, "a", QUESTION, 0, "- a list\n- of two", items=items[:1])
    mark(out, "c", QUESTION, 0, items=items[:1])
    hand_in()
    changes = {"b": {"points": "1,5", "comment": "Zoë's.", "marker": "bo"}, "c": {"comment": "Ok."}}
    path, before = edited(out, delimiter=";", **changes), stored_marks(out)
    mark(out, "a", QUESTION, 2, "On appeal.")
    assert "on 2 answers." in imported(out, path) and "in already" in imported(out, path)
    marks = stored_marks(out)
    assert (marks["b"].score, marks["b"].comment, marks["b"].markers) == (1.5, "Zoë's.", ("bo",))
    assert (marks["c"].items, marks["c"].markers) == (before["c"].items, ("me",))
    assert marks["a"].score == 2 and grades(out)["b"]["total"] == "11.5"


def test_an_edit_beside_a_newer_mark_is_a_disagreement_that_the_next_file_can_settle(out):
    path = edited(out, a={"points": "1"})
    mark(out, "a", QUESTION, 2)
    assert "prof gave 2 of 2 and me gave 1 of 2" in imported(out, path)
    assert "DISAGREEMENTS" not in imported(out, edited(out, a={"points": "1.5"}))
    assert stored_marks(out)["a"].score == 1.5


def test_a_comment_alone_settles_no_disagreement(out):
    path = edited(out, a={"points": "1"})
    mark(out, "a", QUESTION, 2)
    imported(out, path)
    assert "give points" in imported(out, edited(out, a={"comment": "Hi."}), exit_code=1)
    assert stored_marks(out)["a"].dispute


def test_a_marker_corrects_their_own_copy(out):
    copies = [
        edited(out, out.parent / f"{n}.csv", a={"points": p, "comment": c, "marker": "ann"})
        for n, (p, c) in enumerate([("1", "Typo hre."), ("2", "Typo here."), ("", "")])
    ]
    for path in (copies[0], copies[1], copies[0], copies[1]):
        imported(out, path)
    assert stored_marks(out)["a"][:3] == (2, 0, "Typo here.")
    imported(out, copies[2])
    assert stored_marks(out)["a"][:3] == (None, 0, "")


def test_a_row_that_was_left_alone_corrects_nothing(out):
    imported(out, edited(out, a={"points": "1"}))
    first = edited(out, out.parent / "first.csv", a={"points": "2"})
    second = edited(out, out.parent / "second.csv", b={"points": "0"})
    imported(out, first)
    imported(out, second)
    assert [stored_marks(out)[name].score for name in "ab"] == [2, 0]


def test_an_edit_for_an_earlier_answer_is_listed(out, hand_in):
    path, bare = edited(out, a={"points": "1"}), out.parent / "bare.csv"
    edited(out, bare, drop=["version"], a={"points": "1"})
    hand_in(a="Another answer.")
    assert "CHANGED" in imported(out, path) and stored_marks(out)["a"].score is None
    assert "keep the column version" in imported(out, bare, exit_code=1)


def test_the_first_five_columns_are_enough(out, tmp_path):
    path = tmp_path / "own.csv"
    path.write_text(f"student,assignment,question,points,comment\na,{FIRST},{QUESTION},2,\n")
    imported(out, path)
    path.write_text(path.read_text().replace(",2,", ",1,"))
    assert stored_marks(out)["a"].score == 2 and "DISAGREEMENTS" in imported(out, path)


def test_an_id_that_the_spreadsheet_took_for_a_number(hand_in, tmp_path):
    hand_in(**{"007": "A leak."})
    imported(tmp_path / "out", edited(tmp_path / "out", **{"007": {"student": "7", "points": "2"}}))
    assert stored_marks(tmp_path / "out")["007"].score == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"points": "15"}, "from 0 to 2, not 15"),
        ({"points": "1. Mai"}, "not a number"),
        ({"points": "1", "student": "c"}, "another row's"),
        ({"points": "1", "version": "7"}, "version was changed"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_taken(change, message, out):
    output = imported(out, edited(out, a={"points": "2"}, b=change), exit_code=1)
    assert message in output and f"{FIRST}, {QUESTION}" in output
    assert stored_marks(out)["a"].score is None


def test_edits_in_place_outlast_a_grading_run(out, hand_in):
    content = edited(out, out / "marks.csv", a={"points": "2"}).read_bytes()
    assert "was edited" in hand_in() and (out / "marks.csv").read_bytes() == content
    assert "was edited" not in imported(out, out / "marks.csv")
    assert (out / "marks.csv").read_bytes() != content and stored_marks(out)["a"].score == 2
