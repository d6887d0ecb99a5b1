import pytest

from tests.support.notebooks import results_without_running
from textcat_exercises.course.runner.results import Runner


@pytest.fixture
def quick_runner(monkeypatch):
    """For tests of the bookkeeping."""
    monkeypatch.setattr(Runner, "__enter__", lambda self: self)
    monkeypatch.setattr(Runner, "results", results_without_running)
