"""Which terms tell two categories apart, and how many are needed."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..corpora import Corpus, CorpusError
from ..display.charts import accuracy_chart
from ..display.pages import render
from ..experiments.functions import Functions
from ..experiments.two_classes import Ranked, TwoClasses
from .controls import SCORE_NAMES, category_menu, checkbox, counter, menu, set_stops, slider
from .explorer import Explorer, Step, View, functions_among

TERMS_LISTED, POST_LENGTH, POSTS = 10, 900, 50
ROUND_NUMBERS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80)
KS = (*range(1, 10), *(number * 10**power for power in range(5) for number in ROUND_NUMBERS))


class TermsExplorer(Explorer):
    """Naive Bayes on the k best terms, for two categories of a corpus.

    Controls: k, post, first, second, score, model, and headers if `stripped` is given: the same
    corpus without its headers.
    """

    def __init__(
        self,
        corpus: Corpus,
        stripped: Corpus | None = None,
        *,
        controls: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        if len(corpus.categories) < 2:
            raise CorpusError(f"This explorer compares two categories; {corpus.name} has only one.")
        self._corpora = {True: corpus, False: stripped or corpus}
        self._using = Functions(**functions_among(options))
        self._classes = functools.lru_cache(8)(self._load)
        self._ranked_for: object = None
        available = {
            "k": slider("Terms k", KS, 10),
            "post": counter("Test post", 0, POSTS, 0),
            "first": category_menu("One class", corpus, "alt.atheism"),
            "second": category_menu("The other", corpus, "sci.med"),
            "score": menu("Score", {"select_features": "MI, counts plus 1"} | SCORE_NAMES),
            "model": menu("Naive Bayes", {"bernoulli": "Bernoulli", "multinomial": "multinomial"}),
        }
        if available["first"].value == available["second"].value:
            available["second"].index = int(available["first"].index == 0)
        if stripped:
            available["headers"] = checkbox("Keep headers, footers and quotes", True)
        super().__init__(available, controls, options)

    def _load(self, headers: bool, first: str, second: str) -> TwoClasses:
        return TwoClasses(self._corpora[headers], (first, second), self._using)

    def _choice(self) -> tuple[tuple[bool, str, str], str, str]:
        headers = self["headers"] if "headers" in self.controls else True
        return (headers, self["first"], self["second"]), self["score"], self["model"]

    def _needed(self) -> list[Step]:
        return [] if self._ranked_for == self._choice() else [self._rank]

    def _rank(self) -> None:
        pair, score, model = self._choice()
        self._ranked: Ranked = self._classes(*pair).rank(score, model)
        self._ranks = {term: rank for rank, term in enumerate(self._ranked.terms)}
        set_stops(self.controls["k"], [*(k for k in KS if k < len(self._ranks)), len(self._ranks)])
        self.controls["post"].max = len(self._classes(*pair).test_texts) - 1
        self._ranked_for = self._choice()

    def _view(self) -> View:
        ranked, k, classes = self._ranked, self["k"], self._classes(*self._choice()[0])
        names = np.array([self["first"], self["second"]])
        places = [*range(min(k, TERMS_LISTED)), *([k - 1] if k > TERMS_LISTED else [])]
        pieces = re.split(r"(\w+)", classes.test_texts[self["post"]][:POST_LENGTH])
        html = render(
            "explorer_terms.html",
            k=k,
            accuracies=ranked.accuracies,
            best=[
                (i + 1, ranked.terms[i], ranked.scores[i], names[ranked.classes[i]]) for i in places
            ],
            post=[(piece, self._ranks.get(piece.lower(), k) < k) for piece in pieces],
            group=names[classes.y_test[self["post"]]],
        )
        return View(accuracy_chart(ranked.accuracies, k), html)
