"""Why one document did or did not get one category."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpora import Corpus
from ..display.charts import decision_chart
from ..display.pages import render
from ..experiments import Experiment, Setting
from ..experiments.experiment import DEPTH
from ..experiments.one_category import batch_column
from .controls import POWERS, button, category_menu, counter, slider
from .explorer import Explorer, View, functions_among

EXCERPT_LENGTH = 280


class DecisionExplorer(Explorer):
    """A test document's neighbours and their signed shares, under proportional batch thresholds.

    Controls: story, category, k, p, next (a button).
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
        self._base, self._note = Setting(aggressivity=aggressivity), ""
        own = [corpus.categories[c] for c in np.flatnonzero(corpus.test.Y[0])]
        available = {
            "story": counter("Test story", 0, len(corpus.test) - 1, 0),
            "k": counter("Neighbours k", 1, min(DEPTH, len(corpus.train)), 10),
            "p": slider("Power p", POWERS, 1),
            "category": category_menu("Category", corpus, own[0] if own else ""),
            "next": button("Next disagreement", self.next_disagreement),
        }
        super().__init__(available, controls, options)

    def _settings(self) -> tuple[Setting, Setting]:
        plain = self._base.but(k=self["k"])
        return plain, plain.but(evidence="negative", p=self["p"])

    def next_disagreement(self) -> None:
        """Go to the next story, and a category of it, on which k-NN and k-NN_neg disagree."""
        categories = self.experiment.corpus.categories
        with self._reporting():
            plain, negative = self.experiment.run_all(self._settings())
            cells = np.setxor1d(plain.accepted, negative.accepted)
            if len(cells):
                place = np.searchsorted(cells, (self["story"] + 1) * len(categories)) % len(cells)
                story, category = divmod(int(cells[place]), len(categories))
                self.controls["story"].value = story
                self.controls["category"].value = categories[category]
            else:
                self._note = "With this k and p the two agree on every story."
            self._draw()

    def _view(self) -> View:
        corpus, story = self.experiment.corpus, self["story"]
        category, settings = corpus.categories.index(self["category"]), self._settings()
        indices, similarities = (found[story] for found in self.experiment.neighbors(settings[0]))
        has_it = corpus.train.Y[indices, category] == 1
        shares = np.where(has_it, 1, -1) * similarities ** self["p"]
        columns = [batch_column(self.experiment, setting, category) for setting in settings]
        titles = [corpus.train.titles[index] for index in indices]
        html = render(
            "explorer_decision.html",
            title=corpus.test.titles[story],
            excerpt=corpus.test.texts[story][:EXCERPT_LENGTH],
            labels=[corpus.categories[c] for c in np.flatnonzero(corpus.test.Y[story])],
            category=self["category"],
            verdicts=[
                (name, column.scores[story], column.threshold, bool(column.decisions[story]))
                for name, column in zip(("k-NN", "Negative evidence"), columns, strict=True)
            ],
            neighbors=zip(titles, similarities, has_it, shares, strict=True),
            note=self._note,
        )
        self._note = ""
        return View(decision_chart(shares, max(columns[1].threshold, 0)), html)
