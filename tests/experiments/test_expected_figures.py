"""Figures on the real corpora, from two independent implementations and from the lessons' text."""

import numpy as np
import pytest

from textcat_exercises import reference
from textcat_exercises.corpora import load_newsgroups
from textcat_exercises.experiments import Setting, accuracy_by_k
from textcat_exercises.experiments.functions import Functions
from textcat_exercises.experiments.paper import KS, TABLE_4_COLUMNS, TABLE_5_COLUMNS
from textcat_exercises.experiments.two_classes import TwoClasses

GROUPS = ("alt.atheism", "sci.med")
TABLE_4 = {
    0.999: ".543 .003 .545 .485 .486 .003 .495",
    0.99: ".729 .662 .754 .517 .671 .667 .716",
    0.96: ".776 .785 .799 .515 .759 .743 .771",
    0.9: ".790 .811 .797 .518 .776 .772 .776",
    0: ".785 .785 .785 .785 .752 .752 .752",
}
TABLE_5 = {
    5: ".751 .853 .799  .717 .908 .802  .720 .906 .802  .723 .900 .802",
    10: ".756 .857 .804  .709 .922 .802  .712 .920 .802  .716 .916 .804",
    30: ".763 .864 .811  .685 .945 .794  .697 .941 .801  .706 .936 .805",
    70: ".766 .866 .813  .642 .958 .769  .675 .956 .792  .693 .949 .801",
}


def about(figures, tolerance=0.005):
    return pytest.approx([float(figure) for figure in figures.split()], abs=tolerance)


def f1(wire, **options):
    return wire.run(Setting(**options)).micro.f1


def test_the_readings_of_add_one(newsgroups):
    two = TwoClasses(newsgroups, GROUPS, Functions())
    assert (two.X_train.shape, two.X_test.shape[0]) == ((1074, 5236), 715)
    god = list(two.terms).index("god")
    readings = [
        reference.select_features(two.X_train, two.y_train, s)
        for s in ("counts", "cells", "total", "none")
    ]
    assert [values[god] for values in readings] == about(".191738256 .191030 .192906 .195283", 1e-6)
    grid = np.union1d(np.geomspace(1, 5236, dtype=int), np.geomspace(600, 5236, dtype=int))
    smoothed, plain = (
        accuracy_by_k(
            two.X_train,
            two.y_train,
            two.X_test,
            two.y_test,
            sorted(values, key=values.get, reverse=True),
        )
        for values in readings[::3]
    )
    assert smoothed[[0, 99, -1]].tolist() == about(".680 .922 .950", 0.0005)
    assert smoothed[29] > smoothed[-1] - 0.05
    assert (len(grid), grid[smoothed[grid - 1].argmax()]) == (93, 1893)
    assert [smoothed[grid - 1].max(), plain[grid - 1].max()] == about(".952 .955", 0.0005)


def test_a_signature_survives_stripping(newsgroups):
    stripped = load_newsgroups(remove=("headers", "footers", "quotes"))
    ranked = TwoClasses(stripped, GROUPS, Functions()).rank("select_features", "bernoulli")
    assert {"gordon", "pitt", "chastity", "intellect"} <= set(ranked.terms[:10])
    assert "keith" not in ranked.terms[:50] and ranked.accuracies[-1] < 0.9


def test_reuters(wire):
    train, test = wire.corpus.train, wire.corpus.test
    assert (wire.X_train.shape, test.Y.shape) == ((9603, 28761), (3299, 115))
    assert [(split.Y.sum(), (~split.Y.any(axis=1)).sum()) for split in (train, test)] == [
        (9648, 1828),
        (3744, 280),
    ]
    assert np.isclose(wire.term_scores(Setting()), 9603).sum() == 36
    simplified = Setting(score="simplified_chi_square", aggressivity=0)
    assert wire.terms[wire.selected(simplified)[:5]].tolist() == ["vs", "cts", "net", "shr", "qtr"]
    assert {"oil", "trade"} <= set(wire.terms[wire.selected(simplified.but(how="avg"))[-100:]])


@pytest.mark.parametrize("level", TABLE_4)
def test_table_4(wire, level):
    ours = [wire.run(base.but(aggressivity=level)).micro.f1 for base in TABLE_4_COLUMNS.values()]
    assert ours == about(TABLE_4[level], 0.03 if level >= 0.99 else 0.01)


@pytest.mark.parametrize("k", TABLE_5)
def test_table_5(wire, k):
    ours = [wire.run(base.but(k=k)).micro for base in TABLE_5_COLUMNS.values()]
    assert [x for m in ours for x in (m.recall, m.precision, m.f1)] == about(TABLE_5[k])


def test_validation_rules_guards_and_averages(wire):
    ours = [
        f1(wire, k=k, validation=rule, **options)
        for rule in ("holdout", "leave-one-out")
        for k in (10, 70)
        for options in ({}, {"evidence": "negative", "p": 2})
    ]
    assert ours == about(".809 .815 .819 .808 .832 .825 .846 .813")
    guarded = wire.run(Setting(evidence="negative", guard="positive-neighbour")).micro
    assert [guarded.recall, guarded.precision] == about(".761 .861")
    assert [
        f1(wire, validation="leave-one-out", thresholds=t) for t in ("proportional", "single")
    ] == about(".837 .829")
    decisions = wire.run(Setting()).decisions
    macros = [
        reference.macro_average(wire.corpus.test.Y, decisions, zero_division=z).f1 for z in (0, 1)
    ]
    assert macros == about(".443 .556")


def test_the_findings_of_lessons_2_and_4(wire):
    def lead(level, classifier):
        shared = {"aggressivity": level, "classifier": classifier}
        return f1(wire, score="simplified_chi_square", **shared) - f1(wire, **shared)

    assert all(
        lead(level, c) > 0.01
        for level in (0.96, 0.98, 0.99, 0.995, 0.999)
        for c in ("knn", "rocchio")
    )
    assert lead(0.9, "knn") < -0.01 < lead(0.9, "rocchio")
    assert wire.run(Setting(aggressivity=0.999)).empty_documents > 0.99 * 3299
    held_out = Setting(validation="leave-one-out")
    each, one = wire.thresholds(held_out), wire.thresholds(held_out.but(thresholds="single"))
    assert each[wire.priors.argmax()] == pytest.approx(one[0], rel=0.05)
    assert np.median(each) < one[0] / 2
    assert (~wire.run(held_out.but(thresholds="single")).decisions.any(axis=0)).mean() > 0.5
    plain, negative = (
        wire.run(Setting(k=10, evidence=e)).decisions for e in ("positive", "negative")
    )
    assert (plain > negative).sum() > 2 * (plain < negative).sum()


def test_the_findings_of_lessons_3_and_5(wire):
    def at_zero(k, p):
        return wire.run(Setting(k=k, p=p, evidence="negative", thresholds="zero")).micro

    assert max(KS, key=lambda k: at_zero(k, 1).f1) == 5
    assert (
        at_zero(70, 1).precision > at_zero(5, 1).precision
        and at_zero(70, 1).recall < at_zero(5, 1).recall
    )
    assert (
        at_zero(70, 3).recall > at_zero(70, 1).recall
        and at_zero(70, 3).f1 > at_zero(5, 3).f1 - 0.01
    )
    assert f1(wire, k=5, p=2, evidence="negative", validation="holdout") > f1(
        wire, k=5, validation="holdout"
    )
    for rule in ("batch", "holdout", "leave-one-out"):
        assert f1(wire, k=70, p=2, evidence="negative", validation=rule) < f1(
            wire, k=70, validation=rule
        )
