"""A student is matched exactly, or listed."""

import csv
import io

import pytest

from tests.course.lms.test_lms import NATS, SOLVED, grade
from tests.support.notebooks import Notebook, grades, make_zip, textcat

pytestmark = pytest.mark.usefixtures("quick_runner")
ENGLISH = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)"
GERMAN = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)"
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Lab_1 [Total Pts: 28 Score] |1344"\t"Lab 2 [Total Pts: 5 Score] |1345"
"Ng"\t"Noah"\t"n_ng"\t"1"\t"Needs Grading"\t"3"
"Øst"\t"Åse"\t"20231234"\t"2"\t"Needs Marking"\t""
"Ng"\t"Ann"\t"ng"\t"3"\t""\t""
"""  # noqa: E501
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:28 Weight:5>,End-of-Line Indicator
#1,#nng,Ng,Noah,,#
#2,#al1,Lee,Ann,,#
#3,#al2,Lee,Ann,,#
#4,#bo,Ek,Bo,,#
"""  # noqa: E501


def moodle(tmp_path, header, rows, folders):
    """(the output, each participant's grade)."""
    export = header + "".join(f"\nParticipant {row},,14.00,-" for row in rows)
    files = {f"{name}_assignsubmission_file/lab.ipynb": data for name, data in folders.items()}
    column = header.split(",")[4]
    output, filled = grade(
        tmp_path, make_zip(tmp_path / "a.zip", files), export, "--column", column
    )
    return output, [row[4] for row in csv.reader(io.StringIO(filled))][1:]


@pytest.mark.slow
@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
@pytest.mark.parametrize(
    ("groups", "folder", "entered"),
    [
        (
            ["Lab 1 Team 2", "Lab 2 Team 1", "Lab 1 Team 2"],
            "Lab 1 Team 2_7",
            ["10.00", "", "10.00"],
        ),
        (["Gruppe A", "Gruppe B", "Gruppe A"], "Gruppe A_12", ["10.00", "", "10.00"]),
        (["Mon: A/B", "Mon", "Mon: A/B_2"], "Mon AB_12", ["10.00", "", ""]),
        (["Default group", "Red", "Default group"], "Default group", ["10.00", "", "10.00"]),
    ],
)
def test_a_moodle_team(header, groups, folder, entered, tmp_path):
    rows = [f"{number},Name {number},,{group}" for number, group in enumerate(groups, 11)]
    assert moodle(tmp_path, header, rows, {folder: SOLVED})[1] == entered


def test_moodle_lists_whom_it_cannot_tell_apart(tmp_path):
    rows = ["1,Ann Lee,,", "2,Bo Ek,,", "3,Cy,,A/B", "4,Di,,A:B"]
    folders = {"Ann Lee_1": SOLVED, "Bo Ek Jr_2": SOLVED, "AB_9": SOLVED}
    output, entered = moodle(tmp_path, ENGLISH, rows, folders)
    assert entered == ["10.00", "", "", ""]
    assert "Bo Ek Jr (2): is not in the gradebook" in output and "AB (9): is not in" in output


def test_moodle_flags_late_work_and_drafts_and_reads_a_long_cell(tmp_path):
    rows = [
        "1,Ann,Submitted for grading - 2 days late,",
        "2,Bo,Draft (not submitted),",
        f"3,Cy,No submission - Assignment is overdue by: 2 days,{'x' * 140_000}",
    ]
    output, _ = moodle(tmp_path, ENGLISH, rows, {"Ann_1": SOLVED, "Participant_2": SOLVED})
    assert "Drafts, graded all the same:\n  Bo (2)" in output
    textcat("grade", tmp_path / "a.zip", "--out", tmp_path / "out")
    found = [(row["late"], "draft" in row["notes"]) for row in grades(tmp_path / "out").values()]
    assert found == [("late", False), ("", True), ("", False)]


def test_a_canvas_group_with_a_number_grades_no_stranger(tmp_path):
    export = 'Student,ID,Lab (7)\nPoints Possible,,14\n"Ek, Bo",3,\n"Ng, Noah",11,\n"Li, Al",12,\n'
    files = {"table_3_11_500_lab.ipynb": SOLVED, "lial_12_501_3_11_lab.ipynb": NATS}
    output, filled = grade(tmp_path, make_zip(tmp_path / "a.zip", files), export)
    assert filled.splitlines()[2:] == ['"Li, Al",12,,8.00'] and "table (3): is not in" in output


def test_blackboard(tmp_path):
    files = {}
    for user, name, when, content in (
        ("n_ng", "Noah Ng", "2026-09-20-22-35-01", NATS),
        ("n_ng", "Noah Ng", "2026-09-03-09-00-00", SOLVED),
        ("20231234", "Åse Øst", "2026-09-20-10-00-00", SOLVED),
    ):
        files[f"Lab_1_2_{user}_attempt_{when}.txt"] = f"Name: {name} ({user})\r\nAssignment: Lab"
        files[f"Lab_1_2_{user}_attempt_{when}_lab.ipynb"] = content
    files["Lab_1_2_lost_attempt_2026-09-20-10-00-00_lab.ipynb"] = SOLVED
    (tmp_path / "export.xls").write_bytes(BLACKBOARD.encode("utf-16"))
    options = "--out", tmp_path / "out", "--gradebook", tmp_path / "export.xls", "--column", "Lab_1"
    output = textcat("grade", make_zip(tmp_path / "a.zip", files), *options)
    assert (tmp_path / "out" / "upload.csv").read_text().splitlines() == [
        '"Username","Lab_1 [Total Pts: 28 Score] |1344"',
        '"n_ng","16.00"',
        '"20231234","20.00"',
    ]
    assert "lost_attempt_2026-09-20-10-00-00_lab.ipynb belongs to no student" in output
    names = {student: row["name"] for student, row in grades(tmp_path / "out").items()}
    assert names == {"n_ng": "Ng, Noah", "20231234": "Øst, Åse", "ng": "Ng, Ann"}


@pytest.mark.slow
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(joint, tmp_path):
    files = {
        "101-55 - Noah Ng - Sep 20, 2026 1035 PM": NATS,
        "101-55 - Noah Ng - Sep 20, 2026 935 PM": SOLVED,
        "101-55 - Noah Ng - Sep 20, 2026 1235 AM": SOLVED,
        "101-55 - Noah Ng - Aug 30, 2026 1159 PM": SOLVED,
        "102-55 - Ann Lee - Sep 20, 2026 900 AM": SOLVED,
        "103-55 - al2 Ann Lee - Sep 20, 2026 900 AM": SOLVED,
    }
    named = {f"{name}{joint}lab.ipynb": content for name, content in files.items()}
    archive = make_zip(tmp_path / "a.zip", named | {"index.html": b""})
    output, filled = grade(tmp_path, archive, BRIGHTSPACE)
    assert filled.splitlines() == [
        "OrgDefinedId,Username,Lab 1 Points Grade <Numeric MaxPoints:28 Weight:5>,"
        "End-of-Line Indicator",
        "#1,#nng,16.00,#",
        "#3,#al2,20.00,#",
    ]
    assert "Ann Lee (102-55): is not in the gradebook, or could be more than one" in output
    assert set(grades(tmp_path / "out")) == {"101-55", "102-55", "103-55", "al1", "bo"}
    later = named | {f"104-55 - Bo Ek - Sep 21, 2026 900 AM{joint}lab.ipynb": SOLVED}
    grade(tmp_path, make_zip(archive, later), BRIGHTSPACE)
    assert set(grades(tmp_path / "out")) == {"101-55", "102-55", "103-55", "104-55", "al1"}


def test_ids_that_differ_only_in_case_get_folders_of_their_own(tmp_path):
    files = {"Ann/lab.ipynb": SOLVED, "ann/lab.ipynb": NATS, "aux/lab.ipynb": SOLVED}
    textcat("grade", make_zip(tmp_path / "a.zip", files), "--out", tmp_path / "out")
    folders = {path.name.casefold() for path in (tmp_path / "out" / "feedback").iterdir()}
    assert len(folders) == 3 and "aux" not in folders
    scores = {student: row["score"] for student, row in grades(tmp_path / "out").items()}
    assert scores == {"Ann": "10", "ann": "8", "aux": "10"}


def test_moodle_in_other_languages_and_as_a_spreadsheet_saved_it(tmp_path):
    export = """\
ID;Name;Estado;Bewertung;Bestwertung;Bewertung kann geändert werden
Teilnehmer 1;Ann;Enviado para calificar - 2 días 3 horas después;;14,00;Ja
Teilnehmer 2;Bo;Zur Bewertung abgegeben;;14,00;Nein
Teilnehmer 3;Cy;Ingestuurd - 2 dagen te laat;;14,00;Ja
"""
    folders = {"Ann_1": SOLVED, "Bo_2": SOLVED, "Cy_3": Notebook(solved=False).bytes()}
    files = {f"{name}_assignsubmission_file/lab.ipynb": data for name, data in folders.items()}
    archive = make_zip(tmp_path / "a.zip", files)
    output, filled = grade(tmp_path, archive, export, "--column", "Bewertung")
    assert [row[3] for row in csv.reader(io.StringIO(filled))][1:] == ["10,00", "", "0,00"]
    assert [row["late"] for row in grades(tmp_path / "out").values()] == ["late", "", "unknown"]
    assert "Bo (2): is locked" in output
    assert "before the feedback zip" in output and "skip a grade of 0" in output
