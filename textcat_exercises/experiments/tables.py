"""Which figure stands where in each of the paper's tables."""

from typing import NamedTuple

from ..reference import macro_average
from . import paper
from .experiment import Experiment
from .setting import Setting


class TableCell(NamedTuple):
    row: float
    column: str
    setting: Setting
    averaging: str
    measure: str
    printed: float


class Table(NamedTuple):
    name: str
    title: str
    row_name: str
    cells: list[TableCell]


def table_2(rule: str) -> list[Table]:
    # A single threshold needs labels, which the batch rule doesn't have.
    rule = "leave-one-out" if rule == "batch" else rule

    def cells(averaging: str, offset: int) -> list[TableCell]:
        return [
            TableCell(k, kind, setting, averaging, measure, paper.TABLE_2[k][offset + 3 * i + j])
            for k in paper.KS
            for i, kind in enumerate(("proportional", "single"))
            for setting in [Setting(k=k, thresholds=kind, validation=rule)]
            for j, measure in enumerate(paper.MEASURES)
        ]

    return [
        Table("2", f"Table 2: thresholds, {title} ({rule})", "k", cells(averaging, offset))
        for title, averaging, offset in (
            ("micro-averaged", "micro", 0),
            ("macro-averaged with 0/0 = 0", "macro", 6),
            ("macro-averaged with 0/0 = 1", "macro, 0/0 = 1", 6),
        )
    ]


def table_3(frequencies: dict[str, tuple[int, int]]) -> list[tuple[str, int, int]]:
    """(subset of the categories, our count, the paper's) from each topic's story counts."""
    memberships = [
        (True, train + test >= 1, train >= 1, train >= 2, min(train, test) >= 1)
        for train, test in frequencies.values()
    ]
    ours = map(sum, zip(*memberships, strict=True))
    return list(zip(paper.TABLE_3, ours, paper.TABLE_3.values(), strict=True))


def table_4(rule: str) -> list[Table]:
    cells = [
        TableCell(
            level, name, base.but(aggressivity=level, validation=rule), "micro", "f1", row[column]
        )
        for level, row in paper.TABLE_4.items()
        for column, (name, base) in enumerate(paper.TABLE_4_COLUMNS.items())
    ]
    return [Table("4", f"Table 4: term selection ({rule})", "aggressivity", cells)]


def table_5(rule: str) -> list[Table]:
    return [
        Table("5", f"Table 5: negative evidence ({rule}, {title})", "k", cells)
        for title, guard in (
            ("score > 0", "positive-score"),
            ("a positive neighbour", "positive-neighbour"),
        )
        for cells in [_by_k(paper.TABLE_5_COLUMNS, paper.MEASURES, rule, guard)]
    ]


def future_work(rule: str) -> list[Table]:
    groups = {
        "non-integer powers": {
            f"negative, p = {p}": Setting(evidence="negative", p=p) for p in (0.5, 1.5, 2.5, 4, 6)
        },
        "powers of positive evidence": {f"positive, p = {p}": Setting(p=p) for p in (1, 2, 3, 4)},
        "WHIRL": {name: Setting(evidence=name) for name in ("whirl", "whirl-negative")},
    }
    return [
        Table("future", f"Future work: {title} ({rule})", "k", _by_k(columns, ("f1",), rule))
        for title, columns in groups.items()
    ]


def measured(cell: TableCell, experiment: Experiment) -> float:
    outcome = experiment.run(cell.setting)
    if cell.averaging in ("micro", "macro"):
        return getattr(getattr(outcome, cell.averaging), cell.measure)
    lenient = macro_average(experiment.corpus.test.Y, outcome.decisions, zero_division=1)
    return getattr(lenient, cell.measure)


def _by_k(
    columns: dict[str, Setting], measures: tuple[str, ...], rule: str, guard: str = "positive-score"
) -> list[TableCell]:
    return [
        TableCell(k, name, setting, "micro", measure, paper.printed(setting, measure))
        for k in paper.KS
        for name, base in columns.items()
        for setting in [base.but(k=k, validation=rule, guard=guard)]
        for measure in measures
    ]
