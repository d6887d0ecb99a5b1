"""The paper's pipeline on one corpus, with each stage computed once."""

import functools
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from scipy import sparse

from ..cache import cached
from ..corpora import Corpus
from ..estimators import knn, rocchio
from ..estimators.inputs import require_one_of
from ..estimators.scoring import evidence_scores
from ..reference import decide, knn_scores
from ..reference.arrays import Array, Matrix
from ..reference.effectiveness import Effectiveness
from .counts import count_terms
from .functions import Functions
from .outcome import Outcome, effectiveness
from .setting import Selection, Setting

# The paper's largest k. One search this deep serves every smaller k and every p.
DEPTH = 70
PARTS = ("test", "holdout", "leave-one-out")
MOST_THREADS = 4


class Experiment:
    """Select terms, weigh them, classify and evaluate.

    A keyword argument puts a student's function in the place of the one in `reference` of that
    name, as in `Experiment(corpus, chi_square=use("chi_square"))`. Results are kept on disk only
    when all functions are the library's.
    """

    def __init__(self, corpus: Corpus, **functions: Callable[..., Any]) -> None:
        if not isinstance(corpus, Corpus):
            raise TypeError("An experiment needs a corpus, from `textcat_exercises.corpora`.")
        self.corpus, self.using = corpus, Functions(**functions)
        self.terms, self.X_train, self.X_test = cached(
            ("counts", corpus.fingerprint),
            lambda: count_terms(corpus.train.texts, corpus.test.texts, corpus.stop_words),
        )
        self.priors = corpus.train.Y.mean(axis=0)
        self._labels = sparse.csr_array(corpus.train.Y, dtype=float)
        self._relevant = corpus.test.Y.sum(axis=0)
        self._outcomes: dict[Setting, Outcome] = {}
        self._searching = threading.RLock()
        self._term_scores = functools.cache(self._score_terms)
        self._selected = functools.lru_cache(256)(self._select)
        self._weights = functools.lru_cache(3)(self._weigh)
        self._neighbors = functools.lru_cache(6)(self._search)

    def term_scores(self, setting: Setting) -> Array:
        """One score a term."""
        return self._term_scores(setting.score, setting.how)

    def selected(self, setting: Setting) -> Array:
        """The ids of the terms that are kept, best first."""
        return self._selected(setting.selection)

    def weights(self, setting: Setting) -> tuple[Matrix, Matrix]:
        """The ltc weights of the training and of the test documents."""
        return self._weights(setting.selection)

    def neighbors(self, setting: Setting, part: str = "test") -> tuple[Array, Array]:
        """(indices, similarities) for the "test", "holdout" or "leave-one-out" documents."""
        require_one_of("part", part, PARTS)
        size = len(self.corpus.train)
        if setting.k > size:
            raise ValueError(f"k is {setting.k}, but there are only {size} training documents.")
        with self._searching:
            found = self._neighbors(setting.selection, part, min(max(setting.k, DEPTH), size))
        return found[0][:, : setting.k].copy(), found[1][:, : setting.k].copy()

    def scores(self, setting: Setting, part: str = "test") -> Array:
        """Documents × categories, for the "test", "holdout" or "leave-one-out" documents."""
        require_one_of("part", part, PARTS)
        Y = self.corpus.train.Y
        if setting.classifier == "knn":
            # A student's function is promised a dense Y; the library's is quicker on a sparse one.
            labels = Y if self.using.own else self._labels
            found = self.neighbors(setting, part)
            return evidence_scores(*found, labels, setting.evidence, setting.p, self.using)
        train, test = self.weights(setting)
        if part == "test":
            return test @ self.using.rocchio_profiles(train, Y, rocchio.BETA, rocchio.GAMMA).T
        return rocchio.validation_scores(train, Y, part, rocchio.BETA, rocchio.GAMMA)

    def thresholds(self, setting: Setting) -> Array:
        """Each category's τ."""
        if setting.thresholds == "zero":
            return np.zeros(len(self.priors))
        part = "test" if setting.validation == "batch" else setting.validation
        return self._fit_thresholds(setting, self._candidate_scores(setting, part))

    def run(self, setting: Setting) -> Outcome:
        if setting not in self._outcomes:
            evaluate = functools.partial(self._evaluate, setting)
            key = ("outcome", self.corpus.fingerprint, setting)
            self._outcomes[setting] = evaluate() if self.using.own else cached(key, evaluate)
        return self._outcomes[setting]

    def run_all(self, settings: Iterable[Setting]) -> list[Outcome]:
        """`run` each setting. Those of one selection of terms share a search and run in threads."""
        settings = list(settings)
        groups: dict[Selection, list[Setting]] = {}
        for setting in dict.fromkeys(settings):
            if setting not in self._outcomes:
                groups.setdefault(setting.selection, []).append(setting)
        for first, *others in groups.values():
            self.run(first)
            if not self.using.own:
                with ThreadPoolExecutor(min(effective_n_jobs(-1), MOST_THREADS)) as pool:
                    list(pool.map(self.run, others))
        return [self.run(setting) for setting in settings]

    def _score_terms(self, score: str, how: str) -> Array:
        def compute() -> Array:
            by_category = getattr(self.using, score)(self.X_train, self.corpus.train.Y)
            return self.using.globalize(by_category, self.priors, how)

        key = ("term scores", self.corpus.fingerprint, score, how)
        return compute() if self.using.own else cached(key, compute)

    def _select(self, selection: Selection) -> Array:
        scores = self._term_scores(selection.score, selection.how)
        return np.array(self.using.select_terms(scores, selection.aggressivity))

    def _weigh(self, selection: Selection) -> tuple[Matrix, Matrix]:
        kept = np.sort(self._selected(selection))
        train, test = self.X_train[:, kept], self.X_test[:, kept]
        weigh, frequency, size = self.using.ltc_weights, train.getnnz(axis=0), train.shape[0]
        return weigh(train, frequency, size), weigh(test, frequency, size)

    def _search(self, selection: Selection, part: str, depth: int) -> tuple[Array, Array]:
        train, test = self._weights(selection)
        if part == "test":
            return self.using.nearest_neighbors(test, train, depth)
        return knn.validation_neighbors(train, depth, part)

    def _candidate_scores(self, setting: Setting, part: str) -> Array:
        scores = self.scores(setting, part)
        if not setting.needs_positive_neighbor:
            return scores
        has_one = knn_scores(*self.neighbors(setting, part), self._labels) > 0
        return np.where(has_one, scores, -np.inf)

    def _fit_thresholds(self, setting: Setting, scores: Array) -> Array:
        if setting.thresholds == "proportional":
            return self.using.proportional_thresholds(scores, self.priors)
        labels = self.corpus.train.Y[-len(scores) :]
        return np.full(len(self.priors), self.using.single_threshold(scores, labels))

    def _evaluate(self, setting: Setting) -> Outcome:
        scores, Y = self._candidate_scores(setting, "test"), self.corpus.test.Y
        on_batch = (setting.thresholds, setting.validation) == ("proportional", "batch")
        thresholds = self._fit_thresholds(setting, scores) if on_batch else self.thresholds(setting)
        if setting.needs_positive_neighbor:
            decisions = (scores >= thresholds) & (scores > -np.inf)
        else:
            decisions = decide(scores, thresholds)
        accepted = np.flatnonzero(decisions)
        micro, macro = effectiveness(Y, self._relevant, accepted)
        if "micro_average" in self.using.own:
            micro = Effectiveness(*self.using.micro_average(Y, decisions.astype(int)))
        if "macro_average" in self.using.own:
            macro = Effectiveness(*self.using.macro_average(Y, decisions.astype(int)))
        kept = self.selected(setting)
        is_kept = np.bincount(kept, minlength=len(self.terms))
        empty = int(np.count_nonzero(self.X_test @ is_kept == 0))
        return Outcome(micro, macro, len(kept), empty, accepted, decisions.shape)
