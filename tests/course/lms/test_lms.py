"""From an LMS's zip to the file that its gradebook imports."""

import codecs
import struct
import sys
import unicodedata
import zipfile
import zlib
from pathlib import PurePosixPath

import nbformat
import pytest

from tests.support.notebooks import FIRST, KL_IN_NATS, LESSONS, Notebook, grades, make_zip, textcat
from textcat_exercises.course.lms import download as sources
from textcat_exercises.course.lms.systems import owners_of, read_sheet
from textcat_exercises.errors import TextcatError

SOLVED, NATS = Notebook().bytes(), Notebook().answer("kl_divergence", KL_IN_NATS).bytes()
CANVAS = """\
Student,ID,SIS Login ID,Section,Lab 1 (77),Lab 2 (78),Current Score
,,,,Manual Posting,,
    Points Possible,,,,7.00,20.00,(read only)
"Zoë, A",11,za,S,{},3.50,1.00
"Late, B",12,lb,S,{},,
"Broken, C",13,bc,S,,,
"Excused, D",14,ed,S,EX,,
"Entered, E",15,ee,S,{},,
"Absent, F",16,af,S,,,
"Unmarked, G",17,ug,S,,,
"Student, Test",99,t,S,,,
"""
FOR_CANVAS = """\
Student,ID,SIS Login ID,Section,Lab 1 (77)
    Points Possible,,,,7.00
"Zoë, A",11,za,S,5.00
"Late, B",12,lb,S,4.67
"""
MOODLE = """\
Identifier,Full name,Email address,Group,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade)
Participant 1,José Ñ,j@example.org,,{},28.00,Yes,-
Participant 2,李 雷,l@example.org,,{},28.00,Yes,-
Participant 3,Locked One,o@example.org,,,28.00,No,-
Participant 4,Team Mate,m@example.org,Red team,{},28.00,Yes,-
Participant 5,Other Mate,n@example.org,Red team,{},28.00,Yes,-
Participant 6,No File,f@example.org,,,28.00,Yes,-
"""
MOODLE_FILES = {
    "José Ñ_1_assignsubmission_file/lab.ipynb": SOLVED,
    "李 雷_2_assignsubmission_file_lab.ipynb": NATS,
    "Locked One_3_assignsubmission_file_/lab.ipynb": SOLVED,
    "Red team_6_assignsubmission_file/lab.ipynb": NATS,
}


class Unflagged(zipfile.ZipInfo):
    """A name stored as macOS or Windows does, with no word about its encoding."""

    encoding = "utf-8"

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding, "replace"), self.flag_bits & ~sources.UTF8_FLAG


class Windows(Unflagged):
    encoding = "cp850"


def grade(tmp_path, archive, export, *options, exit_code=0):
    (tmp_path / "export.csv").write_bytes(export.encode())
    out = ["--out", tmp_path / "out", "--gradebook", tmp_path / "export.csv"]
    output = textcat("grade", archive, *out, *options, exit_code=exit_code)
    return output, None if exit_code else (tmp_path / "out" / "upload.csv").read_bytes().decode()


@pytest.mark.slow
def test_canvas(tmp_path):
    archive = make_zip(
        tmp_path / "submissions.zip",
        {
            f"zoëa_11_500_{FIRST}.ipynb": NATS,
            f"zoëa_11_600_{FIRST}-1.ipynb": SOLVED,
            "lateb_LATE_12_501_lab.ipynb": NATS,
            "lateb_LATE_12_text.html": b"Sorry",
            "brokenc_13_502_lab.ipynb": SOLVED[:500],
            "excusedd_14_503_lab.ipynb": SOLVED,
            "enterede_15_504_lab.ipynb": SOLVED,
            "unmarkedg_17_505_lab.ipynb": Notebook().answer("leakage", "Text").bytes(),
            "dropped_18_506_lab.ipynb": SOLVED,
            "stray.txt": b"",
        },
    )
    export = CANVAS.format("", "", "6.00")
    assert "Lab 1 (77)\n  Lab 2 (78)" in grade(tmp_path, archive, export, exit_code=1)[0]
    output, filled = grade(tmp_path, archive, export, "--column", "lab 1")
    assert filled == FOR_CANVAS
    for line in (
        "(13): failed",
        "(14): is excused",
        "(15): keeps",
        "(16): has no sub",
        "(17): has written",
        "(18): is not in",
    ):
        assert line in output
    not_graded = output.partition("Files not graded")[2].partition("Written answers")[0]
    assert "stray.txt" in not_graded and "brokenc" not in not_graded
    rows = grades(tmp_path / "out")
    assert (rows["12"]["late"], rows["16"]["status"], rows["16"]["score"]) == (
        "late",
        "missing",
        "",
    )
    with zipfile.ZipFile(tmp_path / "out" / f"feedback-{FIRST}.zip") as returned:
        feedback = nbformat.reads(returned.read("lateb_LATE_12_501_lab.ipynb"), 4)
    nbformat.validate(feedback)
    assert "in nats" in feedback.cells[0].outputs[0].data["text/html"]
    assert (tmp_path / "out" / "grades.csv").read_bytes().startswith(codecs.BOM_UTF8)
    overwritten = grade(tmp_path, archive, export, "--column", "77", "--overwrite")[1]
    assert overwritten == FOR_CANVAS + '"Entered, E",15,ee,S,5.00\n'
    textcat("grade", archive, "--out", tmp_path / "out")
    assert grades(tmp_path / "out")["11"]["name"] == "Zoë, A"

    def resaved(text):
        text = (
            text.replace(",", ";")
            .replace("; ", ", ")
            .replace(";   ", ",")
            .replace(".", ",")
            .replace('"', "")
        )
        return "\ufeff" + text.upper().replace("\n", "\r\n") + ";;;;;;\r\n"

    assert grade(tmp_path, archive, resaved(export), "--column", "Lab 1")[1].splitlines() == [
        "Student;ID;SIS Login ID;Section;LAB 1 (77)",
        "    Points Possible;;;;7,00",
        "ZOË, A;11;ZA;S;5,00",
        "LATE, B;12;LB;S;4,67",
    ]


def test_a_canvas_group_is_pointed_out(tmp_path, quick_runner):
    files = {"group_1_11_500_lab.ipynb": SOLVED, "lateb_12_501_lab.ipynb": NATS}
    archive = make_zip(tmp_path / "submissions.zip", files)
    output, filled = grade(tmp_path, archive, CANVAS.format("", "", ""), "--column", "77")
    assert filled == FOR_CANVAS.replace("4.67", "4.00")
    assert "group_1 (11): looks like a group" in output
    assert output.count("looks like a group") == 1


@pytest.mark.parametrize("system", ["as downloaded", "macOS", "Windows"])
def test_moodle(system, tmp_path, quick_runner):
    files, entry = MOODLE_FILES, zipfile.ZipInfo
    if system == "macOS":
        files = {unicodedata.normalize("NFD", f"Lab/{name}"): data for name, data in files.items()}
        files, entry = (
            files | {"__MACOSX/Lab/._x_9_assignsubmission_file": b"", "Lab/.DS_Store": b""},
            Unflagged,
        )
    if system == "Windows":
        files, entry = (
            {f"Lab\\{name}".replace("/", "\\"): data for name, data in files.items()},
            Windows,
        )
    output, filled = grade(
        tmp_path, make_zip(tmp_path / "a.zip", files, entry), MOODLE.format(*[""] * 4)
    )
    assert filled == MOODLE.format("20.00", "16.00", "16.00", "16.00")
    assert "(3): is locked" in output and "No File (6): has no submission" in output
    assert grades(tmp_path / "out")["1"]["name"] == "José Ñ"
    assert ("not in UTF-8" in output) == (system == "Windows")
    with zipfile.ZipFile(tmp_path / "out" / f"feedback-{FIRST}.zip") as returned:
        assert "Locked One_3_assignsubmission_file_/feedback.html" in returned.namelist()


@pytest.mark.parametrize(
    ("files", "export", "message"),
    [
        ({"anon_x7Qz_5_lab.ipynb": SOLVED}, CANVAS, "anonymous"),
        ({"a_11_5_lab.ipynb": SOLVED}, MOODLE, "from Canvas"),
        ({"a_111_5_lab.ipynb": SOLVED}, CANVAS, "No submission belongs"),
        ({"Blue team_1_assignsubmission_file/a.ipynb": SOLVED}, MOODLE, "Group column"),
        (
            {"a_11_5_a.ipynb": SOLVED, "a_11_6_b.ipynb": Notebook(LESSONS[1]).bytes()},
            CANVAS,
            LESSONS[1],
        ),
        ({"../a_11_5_lab.ipynb": SOLVED}, CANVAS, "leaves its folder"),
        ({"C:\\a_11_5_lab.ipynb": SOLVED}, CANVAS, "leaves its folder"),
        ({"lab.ipynb": SOLVED}, CANVAS, "one folder a student"),
    ],
    ids=range(8),
)
def test_refusals_come_before_any_grading(files, export, message, tmp_path):
    column = "Lab 1" if export is CANVAS else "Grade"
    archive = make_zip(tmp_path / "a.zip", files)
    assert message in grade(tmp_path, archive, export, "--column", column, exit_code=1)[0]
    assert not (tmp_path / "out").exists()


def test_a_name_stored_in_the_unicode_extra_field(tmp_path):
    entry, name = Windows("?/lab.ipynb"), "李/lab.ipynb".encode()
    entry.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"?/lab.ipynb")) + name
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(entry, SOLVED)
    with sources.open_files(tmp_path / "a.zip") as (file,):
        assert file.path.parts[0] == ("李" if sys.version_info >= (3, 12) else "?")
        assert file.read() == SOLVED


def test_large_and_damaged_archives(tmp_path, monkeypatch):
    archive = tmp_path / "a.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a_1_2_lab.ipynb", bytes(10**6))
    monkeypatch.setattr(sources, "MOST_ARCHIVE_BYTES", 10**5)
    assert "over the limit" in textcat("grade", archive, "--out", tmp_path / "out", exit_code=1)
    archive.write_bytes(archive.read_bytes()[:-30])
    assert "complete zip" in textcat("grade", archive, "--out", tmp_path / "out", exit_code=1)


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        (f"doejane_11_500_20231234_{FIRST}.ipynb", "11", False),
        ("Default group_assignsubmission_file/lab.ipynb", "Default group", None),
        ("LATE_anon_aB3x_55_lab.ipynb", "anon_aB3x", True),
        (f"team_1_123_456_{FIRST}.ipynb", "123", False),
        ("group_7_LATE_123_456_lab_2_3_final.ipynb", "123", True),
        ("Participant_8_assignsubmission_file_lab_1_2_x.ipynb", "8", None),
    ],
)
def test_names(name, student, late):
    (owner,) = owners_of([sources.File(PurePosixPath(name), 0, 0, None)], LESSONS, True).values()
    assert (owner.id, owner.late) == (student, late)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CANVAS.encode("cp1252"), "CSV UTF-8"),
        (b"", "neither a Canvas"),
        (b"Autumn term\n" + CANVAS.encode(), "begins with 'Autumn term'"),
        (CANVAS.replace("7.00", "").encode(), "Points Possible"),
        (CANVAS.replace(",11,", ",1.1E+11,").encode(), "not a whole number"),
        (CANVAS.replace("3.50", "3,50").encode(), "more cells than the header"),
        (CANVAS[:120].encode() + b'\n"Cut', "well-formed"),
        (MOODLE.encode() + b"Total,,,,,168.00,,", "Identifier is 'Total'"),
    ],
    ids=range(8),
)
def test_an_unusable_export_names_the_cause(content, message, tmp_path):
    (tmp_path / "export.csv").write_bytes(content)
    with pytest.raises(TextcatError, match=message):
        read_sheet(tmp_path / "export.csv", "Grade" if b"Identifier" in content else "Lab 1")


@pytest.mark.parametrize(
    "text",
    [
        "Lab 1 (77),ID,Student\r7.00,,Points Possible\r,11,Zoë\r",
        "STUDENT\tid\tLab 1 (77)\nPoints Possible\t\t7.00\nZoë\t11\t\n",
        "sep=,\nStudent,ID,Lab 1 (77)\nPoints Possible,,7.00\nZoë,11,\n",
    ],
)
def test_canvas_gets_the_form_that_it_imports(text, tmp_path):
    (tmp_path / "export.csv").write_bytes(text.encode())
    sheet = read_sheet(tmp_path / "export.csv", None)
    assert sheet.upload({sheet.lines[0]: 3.5}) == (
        "Student,ID,Section,Lab 1 (77)\n    Points Possible,,,7.00\nZoë,11,,3.50\n"
    )
