"""From points to the grade that is uploaded. Lesson 1 has 10 automatic and 4 written points."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.marking import as_the_page_gets_it
from tests.support.notebooks import (
    FIRST,
    KL_IN_NATS,
    LESSONS,
    Notebook,
    feedback,
    grades,
    make_zip,
    mark,
    read_csv,
    textcat,
)
from textcat_exercises.course.ledger.marks import Entry
from textcat_exercises.course.ledger.work import THE_FILE
from textcat_exercises.course.marking.opening import open_marking
from textcat_exercises.course.marking.page_api import PageApi
from textcat_exercises.course.policy.policy_file import TEMPLATE

pytestmark = pytest.mark.usefixtures("quick_runner")
SOLVED, NATS = Notebook().bytes(), Notebook().answer("kl_divergence", KL_IN_NATS).bytes()
CANVAS = 'Student,ID,Lab (7)\nPoints Possible,,14\n"A",11,{}\n"B",12,{}\n"Ng, Noah",13,{}\n'
TWO = {"a_11_5_lab.ipynb": SOLVED, "b_LATE_12_6_lab.ipynb": SOLVED}
DUE = f"[{FIRST}]\ndue = 2026-10-15 23:59:00\n"


class Instructor:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.out.mkdir()

    def grade(
        self, policy=None, files=TWO, *options, present=("", "", ""), export=CANVAS, exit_code=0
    ):
        if policy is not None:
            (self.out / "policy.toml").write_text(policy, encoding="utf-8")
        if export:
            (self.folder / "export.csv").write_text(export.format(*present))
            options += "--gradebook", self.folder / "export.csv"
        archive = make_zip(self.folder / "a.zip", files)
        self.said = textcat("grade", archive, "--out", self.out, *options, exit_code=exit_code)
        return self

    @property
    def uploaded(self):
        return {r["ID"]: float(r["Lab (7)"]) for r in read_csv(self.out / "upload.csv") if r["ID"]}

    @property
    def grades(self):
        return [row["grade"] for row in grades(self.out).values()]


@pytest.fixture
def prof(tmp_path):
    return Instructor(tmp_path)


def test_by_default_nothing_is_adjusted(prof):
    assert prof.grade().uploaded == {"11": 10, "12": 10}
    assert (prof.out / "policy.toml").read_bytes() == TEMPLATE.read_bytes()


def test_every_line_of_the_new_file_works_without_its_mark(prof):
    text = re.sub(r"(?m)^# (\[\w+\]$|[\w.\"]+ = )", r"\1", TEMPLATE.read_text("utf-8"))
    assert prof.grade(text.replace("1021", "11"), {"a_11_5_lab.ipynb": SOLVED}).uploaded == {
        "11": 4.2,
        "13": 4.2,
    }


def test_weights_and_a_flat_penalty(prof):
    prof.grade()
    mark(prof.out, "12", "leakage", 2)
    prof.grade("automatic_weight = 30\nwritten_weight = 70\nlate_flat = 20")
    assert prof.uploaded == {"11": 4.2, "12": 6.3} and "grade 10 -> 4.2" in prof.said
    assert (
        "Total 12 of 14 Weighted: exercises 30%, written answers 70% 9.1 of 14 "
        "Late: less 20% of the maximum 6.3 of 14 Grade 6.3 of 14"
    ) in feedback(prof.out, "12")


def test_a_lessons_own_lines_come_first(prof):
    policy = "late_flat = 100\n[{}]\nlate_flat = 10"
    assert prof.grade(policy.format(FIRST)).uploaded["12"] == 8.6
    assert prof.grade(policy.format(LESSONS[1])).uploaded["12"] == 0


def test_with_only_a_flag_days_are_not_guessed(prof):
    assert prof.grade("late_per_day = 10\n" + DUE).uploaded == {"11": 10}
    assert "set late_flat" in grades(prof.out)["12"]["doubt"]
    assert (
        prof.grade("late_per_day = 10\n" + DUE + "extension.12 = 2026-10-20").uploaded["12"] == 10
    )
    assert "extended to 2026-10-20 23:59: no late penalty" in feedback(prof.out, "12")


def blackboard(student, when):
    stem = f"Lab_{student}_attempt_{when:%Y-%m-%d-%H-%M-%S}"
    return {f"{stem}.txt": f"Name: N ({student})", f"{stem}_lab.ipynb": SOLVED}


def brightspace(student, when):
    hour = f"{when.hour % 12 or 12}{when:%M %p}"
    return {f"{student}-5 - {student} - Oct {when.day}, 2026 {hour}/lab.ipynb": SOLVED}


def exchange(student, when):
    stamp = f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
    return {f"{student}/{FIRST}/lab.ipynb": SOLVED, f"{student}/{FIRST}/timestamp.txt": stamp}


TIMES = "15 23:59:40", "16 00:00:00", "16 23:59:00", "17 00:10:00", "30 12:00:00", "19 08:00:00"
BY_DAYS = f"late_per_day = 10\nlate_at_most = 50\nlate_flat = 99\n{DUE}extension.6 = 2026-10-18"
TIMED = {n: datetime.fromisoformat(f"2026-10-{text}") for n, text in enumerate(TIMES, 1)}
AFTER_DAYS = ["10", "8.6", "8.6", "7.2", "3", "8.6"]


@pytest.mark.parametrize("named", [blackboard, brightspace, exchange])
def test_each_day_that_has_begun(named, prof):
    files = {name: text for n, when in TIMED.items() for name, text in named(n, when).items()}
    assert prof.grade(BY_DAYS, files, export=None).grades == AFTER_DAYS
    assert [row["late"] for row in grades(prof.out).values()] == ["", *["late"] * 5]


def test_moodles_worksheet_has_the_time(prof):
    export = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
    files = {f"N{n}_{n}_assignsubmission_file/lab.ipynb": SOLVED for n in TIMED}
    for n, when in TIMED.items():
        export += f'Participant {n},N{n},Submitted,,14,"{when:%A, %d %B %Y, %I:%M %p}"\n'
    assert prof.grade(BY_DAYS, files, export=export).grades == AFTER_DAYS
    extended = export.replace("N5,Submitted", "N5,Submitted - Extension granted until: 31 October")
    assert prof.grade(BY_DAYS, files, export=extended).grades[4] == "10"


def test_where_lateness_is_unknown_the_instructor_is_told(prof):
    prof.grade(
        "late_flat = 20\n" + DUE, {"a/lab.ipynb": SOLVED, "b/lab.ipynb": SOLVED}, export=None
    )
    assert prof.grades == ["10", "10"] and "No late penalty for 2 of the students" in prof.said


GROUP = 'group.one = ["ng, noah", 12]\nlate_flat = 20'


def test_all_members_get_the_groups_grade(prof):
    answered = Notebook().answer("leakage", "A leak.").bytes()
    files = {"a_11_5_lab.ipynb": NATS, "team_one_LATE_12_6_lab.ipynb": answered}
    assert "to mark: 1." in prof.grade(GROUP, files).said and "looks like a group" not in prof.said
    mark(prof.out, "12", "leakage", 2)
    assert prof.grade(GROUP, files).uploaded == {"11": 8, "12": 9.2, "13": 9.2}
    page = feedback(prof.out, "13")
    assert (
        "For Ng, Noah" in page
        and "your group's notebook, as B handed" in page
        and "A leak." in page
    )
    assert prof.grade(f"{GROUP}\n[{FIRST}]\ngroup = {{}}", files).uploaded == {"11": 8, "12": 9.2}


def test_copies_of_one_notebook_are_marked_once_and_the_earlier_time_counts(prof):
    answered = Notebook().answer("leakage", "A leak.").bytes()
    files = {"b_LATE_12_6_lab.ipynb": answered, "ngnoah_13_7_lab.ipynb": answered}
    prof.grade(GROUP, files)
    (row,) = as_the_page_gets_it(prof.out)["questions"][0]["rows"]
    mark(prof.out, row["id"], "leakage", 1)
    assert prof.grade(GROUP, files).uploaded == {"12": 11, "13": 11}


def test_between_different_notebooks_a_person_chooses(prof):
    files = {"b_12_6_lab.ipynb": SOLVED, "ngnoah_13_7_lab.ipynb": NATS}
    assert prof.grade(GROUP, files).uploaded == {} and "only one can count" in prof.said
    mark(prof.out, "13", THE_FILE)
    assert prof.grade(GROUP, files).uploaded == {"12": 8, "13": 8}
    files["b_12_6_lab.ipynb"] = Notebook().answer("leakage", "New.").bytes()
    assert prof.grade(GROUP, files).uploaded == {}


@pytest.mark.parametrize("policy", ["group.a = [12, 13]", "group.a = [13, 12]"])
def test_nothing_on_another_members_copy_is_passed_over(policy, prof):
    files = {"b_12_6_lab.ipynb": SOLVED, "ngnoah_13_7_lab.ipynb": SOLVED}
    assert prof.grade(policy, files | {"ngnoah_13_8_answers.pdf": b"%PDF"}).uploaded == {}
    files = dict.fromkeys(files, Notebook().answer("leakage", "A leak.").bytes())
    prof.grade("", files)
    mark(prof.out, "12", "leakage", 0)
    mark(prof.out, "13", "leakage", 2)
    assert prof.grade(policy, files).uploaded == {}
    mark(prof.out, "13", THE_FILE)
    assert prof.grade(policy, files).uploaded == {"12": 12, "13": 12}


def test_the_page_drops_the_other_notebook_once_one_is_confirmed(prof):
    prof.grade(GROUP, {"b_12_6_lab.ipynb": SOLVED, "ngnoah_13_7_lab.ipynb": NATS})
    request = {"entries": [], "items": [], "stamp": "", "page": "", "answer": ""}
    with open_marking(prof.out, "prof") as marking:
        api = PageApi(marking)
        chosen, _ = api.sync(request)["questions"][0]["rows"]
        word = Entry("1", chosen["answer"], "prof", 1, [], [], evidence=chosen["evidence"])
        questions = api.sync(request | {"entries": [word._asdict()]})["questions"]
    assert {row["id"] for one in questions for row in one["rows"]} == {chosen["id"]}


def test_an_extra_point_is_one_point_at_any_weight(prof):
    prof.grade()
    mark(prof.out, "11", "leakage", 0, extra=1)
    mark(prof.out, "12", "kl_divergence-check", extra=1)
    assert prof.grade("automatic_weight = 30\nwritten_weight = 70").grades[:2] == ["5.2", "5.2"]


def test_a_missing_file_is_restored_and_marking_too_refuses_a_mistaken_one(prof):
    path = prof.grade("late_flat = 20").out / "policy.toml"
    path.unlink()
    assert "is restored" in prof.grade().said and prof.uploaded["12"] == 7.2
    path.write_text("[01_mutual_informaton]\nlate_flat = 20")
    assert "line 1" in textcat("mark", prof.out, "--packets", "ann", exit_code=1)


def test_a_change_by_hand_for_one_of_a_moodle_team_blocks_no_other(prof):
    export = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    export += "".join(f"Participant {n},N{n},,Red,{{}},14\n" for n in (1, 2, 3))
    files = {"Red_9_assignsubmission_file/lab.ipynb": SOLVED}
    prof.grade(None, files, export=export)
    prof.grade(None, files, export=export, present=("10", "10", "5"))
    mark(prof.out, "9", "leakage", 2)
    prof.grade(None, files, export=export, present=("10", "10", "5"))
    assert [row["Grade"] for row in read_csv(prof.out / "upload.csv")][:2] == ["12.00"] * 2
    assert prof.said.count("keeps") == 1


def test_the_report_tells_namesakes_apart(prof):
    prof.grade(export=CANVAS.replace('"B"', '"A"'))
    report = (prof.out / "report.html").read_text("utf-8")
    assert ">A (11)</a>" in report and ">A (12)</a>" in report and ">Ng, Noah</a>" in report


def test_a_grade_of_ours_is_replaced_and_one_changed_by_hand_is_kept(prof):
    prof.grade()
    for points in (1, 2):
        for student in ("11", "12"):
            mark(prof.out, student, "leakage", points)
        # The first of these two files is never uploaded.
        assert prof.grade(present=("10.00", "8", "")).uploaded == {"11": 10 + points}
        assert "B (12): keeps '8', which somebody set by hand" in prof.said
    assert "gradebook" not in feedback(prof.out, "12")
    prof.grade(present=("12", "8", ""))
    assert prof.grade(present=("10", "8", "")).uploaded == {}
    assert prof.grade(None, TWO, "--overwrite", present=("10", "8", "")).uploaded == {
        "11": 12,
        "12": 12,
    }


def test_another_policy_retires_the_upload(prof):
    assert "upload-outdated.csv" in prof.grade().grade("late_flat = 5", export=None).said


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("late_flat = 20%", 1, "Numbers have no %"),
        ("late_flat = 0.2", 1, "from 1 to 100"),
        ("late_flat = true", 1, "from 1 to 100"),
        ("late_falt = 20", 1, "Did you mean late_flat?"),
        ("automatic_weight = 30\nwritten_weight = 60", 1, "add up to 100"),
        ("due = 2026-10-15", 1, "below a lesson's name"),
        ("[01]\ndue = 2026-10-15", 1, f"Did you mean {FIRST}?"),
        (f'[{FIRST}]\ndue = "15.10.2026"', 2, "without quotes"),
        (f"{DUE}extension.ann.lee = 2026-10-18", 3, "has a dot"),
        (f"{DUE}extension.11 = 2026-10-18\nextension.21 = 2026-10-18", 4, "no student '21'"),
        ('group.a = ["11", "12"]\ngroup.b = ["13", "A"]', 2, "A (11) is in another group too"),
        ('group.a = "11, 12"', 1, "a list of students"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, message, prof):
    said = prof.grade(f"\ufeff# Mine.\n\n{text}\n", exit_code=1).said
    assert "policy.toml" in said and re.search(rf"line {line + 2}\b", said) and message in said
    assert not (prof.out / "upload.csv").exists()
