"""A class, and the grading folder that commit 88601f4 made of it, marked in part."""

import runpy
import tarfile

import pytest
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from tests.support.notebooks import FIRST, STORED, grades, textcat


@pytest.fixture
def out(tmp_path):
    with tarfile.open(STORED / "format_2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "grading"


@pytest.mark.slow
def test_a_regrade_changes_no_grade_and_keeps_all_hand_work(out):
    before = grades(out)
    assert [row["total"] for row in before.values()] == ["12.5", "11.75", ""]
    assert "set aside" in before["c"]["notes"]
    output = textcat("grade", out.parent / "class", "--out", out)
    assert "run this time: 3" in output and "Changed" not in output
    assert grades(out) == before
    page = (out / "feedback" / "a" / FIRST / f"{FIRST}.html").read_text(encoding="utf-8")
    assert "Name the held-out labels." in page and "leak into the selection" in page


def test_its_settings_for_the_formgrader_still_load(out):
    config = runpy.run_path(str(out / "nbgrader_config.py"), {"get_config": Config})["c"]
    assert import_item(config.Autograde.exporter_class).__name__ == "NoAutograding"
