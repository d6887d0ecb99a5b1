import itertools
import re

import numpy as np
import pytest

from tests.audit.auditor import audit, repaired_every_way
from tests.support.notebooks import Notebook
from textcat_exercises import check, hint
from textcat_exercises.audit import open_task
from textcat_exercises.audit.flaws import FLAWS
from textcat_exercises.audit.key import findings_for
from textcat_exercises.lessons.audit import audit_findings as lesson

ID = "master-copy"
RIGHT = findings_for(ID)
_, FIRST, SECOND, _ = RIGHT
ABSENT = [flaw for flaw in FLAWS if flaw not in RIGHT]


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(lesson, "_misses", itertools.count(1))
    monkeypatch.setattr(lesson, "sleep", taken.append)
    return taken


def checked(findings, **options):
    return check("audit_findings", lambda: findings, **options)


def only(*names):
    return {name: RIGHT[name] for name in ("id", *names)}


@pytest.mark.parametrize("id", ["Ab 1234", 20260017])
def test_an_audit_made_from_the_task_alone_earns_full_points(id):
    task = open_task(id)
    typed = {name: np.round(pair, 4) for name, pair in audit(task).items() if name != "id"}
    result = checked({"id": id, **typed})
    assert (result.status, result.points, result.personal_id) == ("right", 6, task.id)


def test_each_way_of_dropping_duplicates_counts():
    ways = list(repaired_every_way(open_task(ID), "duplicates"))
    assert len(set(ways)) == 3
    assert [checked(RIGHT | {"duplicates": figures}).points for figures in ways] == [6, 6, 6]


def test_names_and_figures_may_be_written_loosely():
    cut_off = {name.upper(): [int(x * 1e4) / 1e4 for x in RIGHT[name]] for name in list(RIGHT)[1:]}
    assert checked({**cut_off, "ID": " Master-Copy"}).points == 6
    assert checked({"id": ID, "Peeked_K": (0.1234, 0.0567)}).mistake == "not confirmed"


@pytest.mark.parametrize(
    ("findings", "points"),
    [
        (only(), 0),
        (only("both"), 0),
        (only(SECOND), 2),
        (only(FIRST, "both"), 2),
        (only(FIRST, SECOND), 4),
        (RIGHT | {"both": (0.5123, 0.0123)}, 4),
        (RIGHT | {FIRST: np.add(RIGHT[FIRST], [0.0002, 0])}, 2),
        (RIGHT | {FIRST: np.add(RIGHT[FIRST], [0, 0.0002])}, 2),
        (RIGHT | {FIRST: RIGHT[SECOND], SECOND: RIGHT[FIRST]}, 0),
    ],
)
def test_points_come_a_finding_at_a_time(findings, points):
    result = checked(findings)
    assert (result.status, result.points, result.personal_id) == ("wrong", points, ID)
    assert checked(findings, points=3).points == points / 2


def test_the_stubs_example_costs_nothing_where_it_is_left_in():
    stub = Notebook("07_audit", solved=False)["audit_findings"]["source"]
    example = eval(re.search(r"(?s)return (\{.*?\})", stub)[1], {"my_id": lambda: ID})
    assert checked(example).advice.startswith("Name a flaw")
    one = checked(example | only(FIRST))
    assert (one.points, one.mistake) == (2, "unfinished")
    assert "repair them together" in checked(example | only(FIRST, SECOND)).advice


@pytest.mark.parametrize(
    ("entry", "mistake"),
    [({"overfitting": (0.5, 0.1)}, "unknown name"), ({SECOND: ..., "both": None}, "no figures")],
)
def test_an_entry_that_cannot_be_read_costs_only_itself(entry, mistake):
    result = checked(only(FIRST) | entry)
    assert (result.points, result.mistake) == (2, mistake)


@pytest.mark.parametrize("figures", [open_task(ID).reported, RIGHT["both"], (0.7, 0.1)])
def test_going_through_the_list_earns_and_reveals_nothing(figures):
    messages = set()
    for a, b in itertools.permutations(FLAWS, 2):
        result = checked({"id": ID, a: figures, b: figures, "both": RIGHT["both"]})
        assert result.points == 0
        messages.add(result.message.replace(f"`{a}`", "A").replace(f"✗ {a} · ✗ {b}", "A B"))
    assert len(messages) == 1


def test_a_right_figure_under_a_wrong_name_looks_like_any_wrong_figure():
    near = np.add(RIGHT[FIRST], 0.001)
    results = [checked({"id": ID, ABSENT[0]: f}) for f in (RIGHT[FIRST], near, (0.1234, 0.0567))]
    assert results[0] == results[1] == results[2]
    assert not [flaw for flaw in (FIRST, SECOND) if flaw in results[0].message]


@pytest.mark.slow
def test_a_classmates_findings_do_not_fit():
    assert {checked(RIGHT | {"id": f"s{number}"}).points for number in range(30)} == {0}


def test_many_misses_slow_the_check_but_cost_nothing(pauses):
    for _ in range(lesson.FREE_MISSES + 2):
        checked({"id": ID, FIRST: (0.1234, 0.0567)})
    assert checked(RIGHT).points == 6
    assert pauses == [lesson.PAUSE_SECONDS] * 2


@pytest.mark.parametrize(
    ("findings", "mistake", "advice"),
    [
        (only() | {FIRST: np.multiply(RIGHT[FIRST], 100)}, "percentages", "fractions"),
        (only() | {FIRST: RIGHT[FIRST][::-1]}, "figures swapped", "score comes first"),
        (only() | {FIRST: open_task(ID).reported}, "figures unchanged", "report's own"),
        (only("both") | {FIRST: RIGHT["both"]}, "repairs mixed", "alone"),
        (only() | {FIRST: np.round(RIGHT[FIRST], 2)}, "too few decimals", "4 decimals"),
        (only() | {"duplicate": RIGHT[FIRST]}, "unknown name", "Did you mean `duplicates`?"),
        (only() | {"overfitting": RIGHT[FIRST]}, "unknown name", "early selection, duplicates"),
        (RIGHT | {ABSENT[0]: (0.5, 0.1)}, "too many flaws", "at most two"),
        (only(FIRST) | {FIRST.upper(): (0.5, 0.1)}, "too many flaws", "twice"),
        *(
            (only() | {FIRST: value}, "no figures", "two numbers")
            for value in (
                0.8,
                None,
                ...,
                "0.8, 0.2",
                (0.8, np.nan),
                (0, 8, 0, 2),
                (0.8, (0.1, 0.2)),
            )
        ),
        ([FIRST, SECOND], "wrong form", "returns a dict"),
        (None, "wrong form", "returns a dict"),
        ({FIRST: RIGHT[FIRST]}, "no id", '"id": my_id()'),
        (RIGHT | {"id": lambda: ID}, "no id", "`function`"),
        (RIGHT | {"id": ""}, "no id", "blank"),
        (RIGHT | {"id": "practice"}, "no id", "placeholder"),
    ],
)
def test_a_known_mistake_is_named(findings, mistake, advice):
    result = checked(findings)
    assert (result.points, result.mistake) == (0, mistake)
    assert advice in result.message


def my_id():
    raise NotImplementedError


def unwritten():
    raise NotImplementedError


def test_answers_that_return_nothing():
    assert check("audit_findings", unwritten).status == "not attempted"
    assert check("audit_findings", lambda: RIGHT | {"id": my_id()}).mistake == "no id"
    assert check("audit_findings", RIGHT).mistake == "wrong form"
    crashed = check("audit_findings", lambda: 1 / 0)
    assert (crashed.status, crashed.points) == ("crashed", 0)
    assert "ZeroDivisionError" in crashed.message


def test_there_are_three_hints():
    assert "of 3" in hint("audit_findings")
