"""Where to cut one category's scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpora import Corpus, CorpusError
from ..display.charts import Curve, Operating, thresholds_chart
from ..display.pages import render
from ..experiments import Experiment, Setting
from ..experiments.one_category import precision_recall_curve
from ..reference import decide
from ..reference.arrays import Array
from .controls import category_menu, set_stops, slider
from .explorer import Explorer, Step, View, functions_among

STOPS, BINS = 100, 40


class ThresholdsExplorer(Explorer):
    """One category's k-NN scores, and where each rule puts τ under leave-one-out.

    Controls: category, tau.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        aggressivity: float = 0.9,
        controls: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self.experiment = Experiment(corpus, **functions_among(options))
        k = min(Setting().k, len(corpus.train))
        self._setting = Setting(aggressivity=aggressivity, k=k, validation="leave-one-out")
        self._rules: dict[str, Array] = {}
        start = options.pop("tau", 1.0)
        available = {
            "tau": slider("Threshold τ", [start], start),
            "category": category_menu("Category", corpus, "crude"),
        }
        super().__init__(available, controls, options)

    def _needed(self) -> list[Step]:
        return [] if self._rules else [self._find_thresholds]

    def _find_thresholds(self) -> None:
        if len(self.experiment.corpus.train) < 2:
            raise CorpusError("Setting thresholds needs at least two training documents.")
        self._scores = self.experiment.scores(self._setting)
        self._rules = {
            rule.capitalize(): self.experiment.thresholds(self._setting.but(thresholds=rule))
            for rule in ("proportional", "single")
        }

    def _view(self) -> View:
        category = self.experiment.corpus.categories.index(self["category"])
        scores, truth = self._scores[:, category], self.experiment.corpus.test.Y[:, category]
        cuts = {name: float(thresholds[category]) for name, thresholds in self._rules.items()}
        top = 1.02 * max(0.1, scores.max(), *filter(np.isfinite, cuts.values()))
        step = float(f"{top / STOPS:.1g}")
        set_stops(self.controls["tau"], np.arange(0, top, step).round(6).tolist())

        rows = []
        for name, tau in (cuts | {"Your τ": self["tau"]}).items():
            decisions = decide(scores, tau).astype(int)
            measures = self.experiment.using.micro_average(truth[:, None], decisions[:, None])
            point = Operating(name, tau, *measures[:2])
            rows.append((point, measures[2], decisions.sum(), (decisions * truth).sum()))
        edges = np.linspace(0, top, BINS + 1)
        inside, outside = (np.histogram(scores[truth == label], edges)[0] for label in (1, 0))
        precision, recall = precision_recall_curve(scores, truth)
        *rules, chosen = (row[0] for row in rows)
        chart = thresholds_chart(
            edges, inside, outside, Curve("", recall, precision), rules, chosen
        )
        html = render(
            "explorer_thresholds.html", rows=rows, category=self["category"], size=truth.sum()
        )
        return View(chart, html)
