"""Whatever feedback says of a wrong answer is true of the input that it shows."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.checking.claims import false_claims
from tests.lessons.answers import after_right_answers
from tests.support.declared import EXERCISES
from textcat_exercises.checking import judging
from textcat_exercises.checking.layout import MOST_LINES
from textcat_exercises.checking.values import show

pytestmark = pytest.mark.slow

TEXT = Path(__file__).with_name("first_attempts.txt").read_text(encoding="utf-8")
ATTEMPTS = re.findall(r"(?ms)^=== (\w+)\n(.*?)(?=^===|\Z)", TEXT)


def with_its_input(monkeypatch, name, cell):
    shown, worded = [], judging.worded

    def noting(failure, found, *rest):
        shown.append(found.trial)
        return worded(failure, found, *rest)

    monkeypatch.setattr(judging, "worded", noting)
    result = judging.judge(EXERCISES[name], after_right_answers(name, cell)[name])
    return result, shown[-1]


@pytest.mark.parametrize(("name", "cell"), ATTEMPTS, ids=[name for name, _ in ATTEMPTS])
def test_a_first_attempt(monkeypatch, name, cell):
    result, trial = with_its_input(monkeypatch, name, cell)
    assert list(result.inputs.values()) in ([], [show(one) for one in trial.arguments])
    assert false_claims(EXERCISES[name], cell, trial, result) == [], result.message

    unfolded = result.message.partition("\nMore:\n")[0]
    assert len(unfolded.splitlines()) <= MOST_LINES
    named = " ".join(re.findall(r"[Ll]ines? \d+(?:(?:, | and )\d+)*", result.advice))
    for line in re.findall(r"\d+", named):
        assert cell.split("\n")[int(line) - 1].strip() in unfolded, result.message


@pytest.mark.parametrize(
    "advice",
    [
        "Your result is right but for a constant factor: it is 2 times the expected one.",
        "Your result has the right scores, in the wrong places.",
        "Your code computes “AD − BC”, ticked below.",
        "sχ² lies between −¼ and ¼. That is not true of your result.",
        "Check the constants in it.",
    ],
)
def test_a_false_claim_is_caught(monkeypatch, advice):
    name = "simplified_chi_square"
    cell = f"def {name}(X, Y):\n    return np.tanh((X > 0).T @ Y + 0.5) / 7"
    result, trial = with_its_input(monkeypatch, name, cell)
    assert false_claims(EXERCISES[name], cell, trial, replace(result, advice=advice))
