from types import SimpleNamespace

import pytest

from tests.support.marking import QUESTION
from tests.support.notebooks import Notebook, textcat
from textcat_exercises.course.ledger.earlier_formats import migration


@pytest.fixture(autouse=True)
def same_secret(monkeypatch):
    """A folder's secret decides the order of its answers, and which of them are shared."""
    monkeypatch.setattr(migration, "secrets", SimpleNamespace(token_hex=lambda _: "seeded"))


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
