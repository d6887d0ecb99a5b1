"""Handing answers out, and taking marks back."""

import itertools
import json
import random
import re
import shutil
from collections import Counter

import pytest
from nbformat.v4 import new_output

from tests.support.marking import QUESTION, data_of, saved_marks, stored_marks, with_outputs
from tests.support.notebooks import FIRST, feedback, grades, mark, textcat
from textcat_exercises.course.marking.shares import EVERYONE, ToMark, split

pytestmark = pytest.mark.slow
TEXTS = {"a": "The labels leak.", "b": "Bad luck.", "c": "Too few posts."}


def packets(out, *options, markers="ann,bo"):
    textcat("mark", out, "--packets", markers, *options)
    return [out / "packets" / f"{name}.html" for name in markers.split(",")]


def students_in(packet):
    return {row["id"] for one in data_of(packet)["questions"] for row in one["rows"]}


def imported(out, *files, exit_code=0):
    return textcat("mark", out, "--import", *files, exit_code=exit_code)


@pytest.mark.parametrize("by", ["question", "student"])
def test_every_answer_has_one_marker_and_the_shares_are_even(by):
    chance = random.Random(0)
    for _ in range(100):
        markers, shared = [*"abcd"][: chance.randrange(1, 5)], chance.randrange(4)
        cells = map(str, range(chance.randrange(1, 5)))
        tasks = [ToMark("", c, str(s)) for c in cells for s in range(60) if chance.random() < 0.95]
        shares = split(tasks, markers, by, shared, {})
        counts = Counter(shares.values())
        assert shares.keys() == set(tasks) and counts[EVERYONE] == shared
        assert max(counts[one] for one in markers) <= 1.25 * len(tasks) / len(markers)
        pieces = {
            (getattr(t, by.replace("question", "cell")), m)
            for t, m in shares.items()
            if m != EVERYONE
        }
        whole = len({piece for piece, _ in pieces})
        assert len(pieces) <= whole + (len(markers) - 1 if by == "question" else 0)


def test_a_packet_holds_only_its_share(out):
    mark(out, "c", QUESTION, 1)
    for packet in packets(out):
        (student,) = students_in(packet)
        text = packet.read_text("utf-8")
        assert [name for name, answer in TEXTS.items() if answer in text] == [student]
        assert (out / ".grading-seed").read_text().strip() not in text


def test_hidden_names_are_not_in_the_file(hand_in, tmp_path):
    paths = "C:\\Users\\Zoe quux\\Temp\\1.py:2: RuntimeWarning\n/home/wombat/lab.py"
    warned = with_outputs("A leak.", "AAAA")
    warned.add(QUESTION, "1 / 0", outputs=[new_output("stream", text=paths)])
    hand_in(**{"zoe.quux": warned, "al.wombat": "Luck."})
    (tmp_path / "class/zoe.quux" / FIRST / "quux-answers.pdf").write_bytes(b"%PDF")
    hand_in()
    (packet,) = packets(tmp_path / "out", "--hide-names", markers="ann")
    text = packet.read_text("utf-8")
    assert "file.pdf" in text and "RuntimeWarning" in text and not re.search("quux|wombat", text)


def test_a_second_run_can_share_answers_and_leaves_no_stale_packet(out):
    packets(out)
    ann, bo = packets(out, "--shared", 2)
    assert len(students_in(ann) & students_in(bo)) == 2
    for student in students_in(ann) & students_in(bo):
        mark(out, student, QUESTION, 1)
    assert sum(path.exists() for path in packets(out)) == 1


def test_an_answer_stays_with_its_marker(out, hand_in, tmp_path):
    ann, bo = packets(out)
    before = students_in(ann), students_in(bo)
    imported(out, saved_marks(ann, tmp_path / "ann.json", dict.fromkeys(TEXTS, 1)))
    (again, *_) = sorted(before[0])
    hand_in(**{again: "Another answer."})
    assert [students_in(packet) for packet in packets(out)] == [{again}, before[1]]


def test_files_merge_in_any_order_and_any_number_of_times(out, tmp_path):
    ann, bo = packets(out, "--shared", 3)
    first = saved_marks(ann, tmp_path / "first.json", {"a": 1, "b": 2, "c": 0.5}, comment="Ann's.")
    other = saved_marks(bo, tmp_path / "other.json", {"a": 1, "b": 1, "c": 2}, comment="Bo's.")
    data, later = json.loads(first.read_text()), tmp_path / "later.json"
    old = next(entry for entry in data["entries"] if entry["adjustment"] == 0.5)
    data["entries"].append(old | {"id": "new", "replaces": [old["id"]], "adjustment": 2})
    later.write_text(json.dumps(data))
    outcomes = []
    for number, order in enumerate(itertools.permutations([first, other, later])):
        copy = shutil.copytree(out, tmp_path / f"copy{number}")
        output = imported(copy, *order, order[0])
        outcomes.append((stored_marks(copy), output.partition("DISAGREEMENTS")[2].splitlines()[1]))
    marks, line = outcomes[0]
    assert outcomes == outcomes[:1] * 6 and [marks[s].score for s in "abc"] == [1, None, 2]
    assert sorted(marks["a"].comment.split()) == ["Ann's.", "Bo's."]
    assert line.startswith(f"  b, {FIRST}, leakage: ") and "ann gave 2 of 2" in line


def test_a_disagreement_is_held_until_a_person_decides(out, hand_in, tmp_path):
    ann, bo = packets(out, "--shared", 3)
    files = [saved_marks(ann, tmp_path / "ann.json", {"a": 2, "b": 2, "c": 1})]
    files.append(saved_marks(bo, tmp_path / "bo.json", {"a": 1, "b": 0.5, "c": 1}))
    imported(out, *files)
    assert "bo gave 1 of 2" in grades(out)["a"]["doubt"] and grades(out)["a"]["grade"] == ""
    assert "gave" not in feedback(out, "a")
    for student in "ab":
        mark(out, student, QUESTION, 1.5)
    assert "DISAGREEMENTS" not in imported(out, *files) and grades(out)["a"]["grade"] == "11.5"
    report = re.sub(r"<[^>]*>|\s", "", (out / "report.html").read_text("utf-8"))
    assert "ann383%3+42%bo342%3-42%" in report and "prof" not in report


def test_a_mark_for_an_answer_that_has_changed_is_listed_and_waits(out, hand_in, tmp_path):
    (ann,) = packets(out, markers="ann")
    hand_in(a="Another answer.")
    output = imported(out, saved_marks(ann, tmp_path / "ann.json", {"a": 2, "b": 1}))
    assert (
        output.partition("CHANGED")[2].splitlines()[1] == f"  a, {FIRST}, leakage: ann gave 2 of 2"
    )
    assert [stored_marks(out)[student].score for student in "ab"] == [None, 1]
    hand_in(a=TEXTS["a"])
    assert stored_marks(out)["a"].score == 2


def test_a_mark_follows_an_item_that_was_changed_meanwhile(out, tmp_path):
    (ann,) = packets(out, markers="ann")
    first, second = data_of(ann)["items"]
    marks = saved_marks(ann, tmp_path / "ann.json", {"a": 0}, items=[first["id"]])
    both = saved_marks(ann, tmp_path / "both.json", {"b": 0}, items=[first["id"], second["id"]])
    change = {"entries": [], "items": [first | {"points": 1.5, "time": 5}]}
    (tmp_path / "change.json").write_text(json.dumps(change))
    output = imported(out, tmp_path / "change.json", marks, both)
    assert stored_marks(out)["a"].score == 1.5 and "ann gave 2.5 of 2" in output


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: text.replace('"adjustment": 2', '"adjustment": NaN'), "damaged"),
        (lambda text: text.replace('"adjustment": 2', '"adjustment": "2"'), "damaged"),
        (lambda text: text.replace('"items": []', '"items": ["lost"]'), "item that is missing"),
        (lambda text: text.replace('"answer": "', '"answer": "x'), "another grading folder"),
        (lambda text: '{"cells": []}', "holds no marks"),
        (lambda text: "", "needs the column student"),
    ],
)
def test_a_damaged_file_changes_nothing(damage, message, out, tmp_path):
    (ann,) = packets(out, markers="ann")
    sound, bad = (saved_marks(ann, tmp_path / f"{s}.json", {s: 2}) for s in "ab")
    bad.write_text(damage(bad.read_text()))
    output = imported(out, sound, bad, exit_code=1)
    assert message in output and "b.json" in output and stored_marks(out)["a"].score is None


def test_slips_on_the_command_line_are_named(out):
    (ann,) = packets(out, markers="ann")
    assert "it is a packet" in imported(out, ann, exit_code=1)
    assert "different names" in textcat("mark", out, "--packets", "ann,Ann", exit_code=1)
    assert "Choose a lesson" in textcat("mark", out, "--packets", "a", "--lesson", "9", exit_code=1)
    assert "need --packets" in textcat("mark", out, "--hide-names", exit_code=2)
