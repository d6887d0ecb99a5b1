"""The tasks that ids give. tests/benchmarks/audit.py tries the same on 500 ids."""

import hashlib
import itertools
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from tests.audit.auditor import repaired_every_way, run, same
from tests.audit.properties import effects, verify_no_third_flaw, verify_repairs
from tests.support.notebooks import ROOT
from textcat_exercises.audit import listing, open_task, resamples, words
from textcat_exercises.audit.flaws import FLAWS, OTHER_REPAIRS
from textcat_exercises.audit.ids import IdError, normalized
from textcat_exercises.audit.key import answer_key
from textcat_exercises.audit.plan import PAIRS, plan_for

# Handed-in audits are graded against these tasks. A change that alters one alters their grades.
DIGESTS = {
    "ab1234": "dce6bf46cf58eaa7",
    "42": "a5c83c4dcb3c6143",
    "zoë@example.org": "7a4ae131bbc2649c",
    "master-copy": "b84da902898ef904",
}
# One id for each pair of flaws, in the order of PAIRS.
IDS = "5 31 11 47 133 29 84 21 14 8 52 30 2 16 20 4 1 13 18 3 63 33 70 6 15 12 42 9"
ID_OF_PAIR = dict(zip(PAIRS, IDS.split(), strict=True))


def digest(id):
    task, plan = open_task(id), plan_for(id)
    repairs = ([], plan.flaws[:1], plan.flaws[1:], plan.flaws)
    figures = [np.round(plan.figures(*repaired), 8).tolist() for repaired in repairs]
    content = [task.train, task.valid, task.test, task.code, task.target, plan.flaws, figures]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def test_an_id_always_gives_the_same_task():
    assert {id: digest(id) for id in DIGESTS} == DIGESTS


@pytest.mark.slow
def test_the_order_of_sets_has_no_say():
    code = "from tests.audit.test_tasks import digest; print(digest('ab1234'))"
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert printed.strip() == DIGESTS["ab1234"]


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS, ids=" + ".join)
def test_each_flaw_overturns_a_claim_and_there_is_no_third(pair):
    id = ID_OF_PAIR[pair]
    assert tuple(effects(id)) == pair
    verify_no_third_flaw(open_task(id))
    verify_repairs(open_task(id))


@pytest.mark.slow
@pytest.mark.parametrize("pair", list(itertools.combinations(OTHER_REPAIRS, 2)), ids=" + ".join)
def test_every_accepted_figure_comes_from_an_honest_repair(pair):
    id = ID_OF_PAIR[pair]
    for names in (pair[:1], pair[1:], pair):
        assert same(list(repaired_every_way(open_task(id), *names)), plan_for(id).figures(*names))


@pytest.mark.slow
def test_those_ids_cover_every_wording():
    plans = [plan_for(id) for id in ID_OF_PAIR.values()]
    lines = {line.strip() for plan in plans for line in listing.listing(plan).splitlines()}
    for step in listing.STEPS:
        for code in itertools.chain(*step.wordings):
            assert {line.strip() for line in code.splitlines()} <= lines, code
    assert set(map(listing.layout_of, plans)) == {*listing.NAMES_READ, *listing.NAMES_UNREAD}


@pytest.mark.parametrize("pair", [FLAWS[i : i + 2] for i in range(0, 8, 2)], ids=" + ".join)
def test_the_key_shows_repairs_that_give_its_figures(pair):
    id = ID_OF_PAIR[pair]
    task, key = open_task(id), answer_key(id)
    for flaw in pair:
        code = listing.listing(plan_for(id), [flaw])
        assert f"{flaw} repaired: {run(task, code)}" in key
        added = set(code.splitlines()) - set(task.code.splitlines())
        assert added and all(f"+ {line}" in key for line in added)


def test_the_manual_shows_a_real_key():
    assert answer_key("cd5678") in (ROOT / "docs/teaching/audit.md").read_text(encoding="utf-8")


def test_the_report_does_not_name_its_flaws():
    for id in list(ID_OF_PAIR.values())[::4]:
        task = open_task(id)
        assert [flaw for flaw in FLAWS if flaw in task.report.lower()] == []
        assert f"{task.reported.score:.4f}" in task.report and task.code in task.report


def test_no_word_has_two_roles():
    for theme in words.THEMES:
        terms = [*theme.words, *words.ALARMS, *words.EVERYDAY, *words.FIRST_NAMES]
        terms += [*words.LAST_NAMES, "from", "withheld"]
        assert len(set(terms)) == len(terms)


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        *((form, "ab1234") for form in ("AB1234", " ab 1234\n", "ab\u00a01234", "\ufeffab1234")),
        ("ＡＢ１２３４", "ab1234"),
        *((form, "42") for form in (42, np.int64(42), "0042", "4 2")),
        ("Zoe\u0308@Example.org", "zoë@example.org"),
        ("राहुल", "राहुल"),
    ],
)
def test_an_id_may_be_typed_in_many_ways(typed, id):
    assert normalized(typed) == normalized(id) == id


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((form, "blank") for form in ("", "  ", "...", "???")),
        *((form, "placeholder") for form in ("<your id>", "YOUR_ID_HERE", "Practice")),
        *((form, "in quotes") for form in (None, ..., 42.0, True, ["ab1234"])),
        ("ab`<b>", "but not '`'"),
        ("a" * 10**6, "at most 100"),
        pytest.param(10**5000, "at most 100", id="huge number"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_id_gives_the_practice_task_and_the_reason(typed, reason):
    with pytest.raises(IdError, match=reason):
        normalized(typed)
    task = open_task(lambda: typed)
    assert task.id == "practice"
    assert "earns no points" in repr(task) and reason in task._repr_markdown_()


def test_an_experiment_cannot_spoil_the_next_run():
    def experiment(train, valid, test):
        train.clear()
        return 0.5, np.float32(0.25)

    task = open_task("ab1234")
    assert repr(task.run(experiment)) == "(0.5000, 0.2500)"
    assert task.train
    with pytest.raises(ValueError, match="return score, gain"):
        task.run(lambda *parts: (0.5, (0.1, 0.2)))
    with pytest.raises(TypeError, match="the function itself"):
        task.run((0.5, 0.25))


def test_resamples_draw_with_replacement():
    rows = resamples(200)
    assert (rows.min(), rows.max()) == (0, 199)
    assert np.mean([len(set(row)) for row in rows]) == pytest.approx(200 * (1 - 1 / np.e), abs=1)
    with pytest.raises(ValueError, match=r"len\(test\)"):
        resamples([1, 2])
