"""Classes, and the grading folders that commit 88601f4 made of them."""

import shutil
import tarfile
from unittest import mock

import pytest

from tests.support.marking import as_the_page_gets_it, stored_marks, view_of
from tests.support.notebooks import STORED, feedback, grades, mark, read_csv, textcat
from textcat_exercises.course.ledger.earlier_formats import migration

LEAK, FOLDS = (
    "the held-out labels leak into the selection",
    "the cross-validated one, with the reason",
)


def unpacked(name, folder):
    with tarfile.open(STORED / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "grading"


@pytest.fixture
def out(tmp_path):
    """Marked in its page and in the formgrader. Student 13 then handed in second.zip."""
    return unpacked("format_2_marked", tmp_path)


def points(out):
    return {
        s: [row[n] for n in ("score", "written_score", "total")] for s, row in grades(out).items()
    }


@pytest.mark.slow
def test_a_regrade_changes_no_grade(tmp_path):
    out = unpacked("format_2", tmp_path)
    before = points(out)
    assert [total for *_, total in before.values()] == ["12.5", "11.75", ""]
    output = textcat("grade", tmp_path / "class", "--out", out)
    assert "run this time: 3" in output and "Changed" not in output
    assert points(out) == before and "set aside" in grades(out)["c"]["notes"]
    assert "Name the held-out labels." in feedback(out, "a") and LEAK in feedback(out, "a")


def test_every_mark_item_override_and_comment_is_there(out):
    marks, overrides = stored_marks(out), stored_marks(out, "kl_divergence-check")
    assert marks["11"].items == ((LEAK, 1), (FOLDS, 1), ("vague", -0.5))
    assert marks["11"].comment == "Name the fold.\n\nGood."
    assert marks["12"].items == ((LEAK, 1), ("adjusted by the marker", 0.25))
    assert (marks["14"].score, marks["14"].items, marks["14"].comment) == (2.5, (), "On appeal.")
    assert (overrides["12"].score, overrides["12"].comment) == (1.5, "Only the base.")
    assert stored_marks(out, "select_features-check")["11"].score == 4.5
    assert stored_marks(out, "names-or-topics")["12"].score == 1.25
    items = (item for item in as_the_page_gets_it(out)["items"] if item["cell"] == "leakage")
    assert [i["text"] for i in items if not i["is_removed"]] == [
        LEAK,
        FOLDS,
        "Name the fold.",
        "vague",
    ]
    assert "First try." in view_of(out, "13")["remarks"][0]


def test_a_conversion_that_fails_leaves_the_folder_to_the_earlier_release(out):
    with mock.patch.object(migration, "entries_of", side_effect=OSError("Disk full")):
        textcat("mark", out, "--packets", "ann", exit_code=1)
    assert (out / "records/format").read_text().strip() == "2"
    assert stored_marks(out)["11"].score == 1.5
    assert (out / "records/format").read_text().strip() == "3"


def test_the_formgrader_has_left_the_folder_and_nothing_is_deleted(out):
    before = {
        path.read_bytes() for path in out.rglob("*") if path.is_file() and path.name != "format"
    }
    seed = (out / ".grading-seed").read_text()
    stored_marks(out)
    assert not {"nbgrader_config.py", "autograded", "source"} & {p.name for p in out.iterdir()}
    after = {path.read_bytes() for path in out.rglob("*") if path.is_file()}
    assert len(before - after) <= 1 and (out / "records/gradebook-format-2.db").stat().st_size
    assert seed.strip().encode() in (out / "gradebook.db").read_bytes()
    assert (out / "records" / "format").read_text() == "3\n"


@pytest.mark.slow
@pytest.mark.parametrize("is_only_the_database", [False, True])
def test_what_was_set_aside_returns_with_its_answer(is_only_the_database, out):
    before = points(out)
    if is_only_the_database:
        (restored := out.with_name("restored")).mkdir()
        shutil.copy(out / "gradebook.db", restored)
        out = restored
    # A slip earns more than it did in that release, and the command says so.
    output = textcat("grade", out.parent / "second.zip", "--out", out)
    assert "automatic points 9 -> 9.33" in output and output.count("->") == 1
    assert points(out) == before | {"13": ["9.33", before["13"][1], before["13"][2]]}
    textcat("grade", out.parent / "first.zip", "--out", out)
    assert points(out) == before | {"13": ["9.75", "2", "11.75"]}
    assert all(
        text in feedback(out, "13") for text in ("Nearly bits.", "Name the fold.", f"+1 {FOLDS}")
    )


@pytest.mark.slow
def test_the_grades_that_it_wrote_for_upload_are_still_ours(out):
    export = out.parent / "export.csv"
    export.write_text(export.read_text().replace("11,", "11,26.00").replace("12,", "12,20"))
    for student in ("11", "12"):
        mark(out, student, "leakage", 2)
    textcat("grade", out.parent / "second.zip", "--out", out, "--gradebook", export)
    uploaded = {row["ID"]: row["Lab (7)"] for row in read_csv(out / "upload.csv") if row["ID"]}
    assert uploaded == {"11": "27.00", "14": "27.00"}
