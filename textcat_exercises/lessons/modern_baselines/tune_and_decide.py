"""`tune_and_decide`: choosing C on held-out texts, and then training on all."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake
from ...checking.exercise import Arguments, Function
from ...checking.values import close_on_one_scale
from ...reference.arrays import Array
from ...reference.linear import Scorer
from .. import samples
from .stories import stories

Texts = Sequence[str]


class QuickScorer:
    """Ridge regression on shared words: a linear classifier that is exact, and takes no time."""

    def __deepcopy__(self, _: Any) -> "QuickScorer":
        """It has no state, and the search remembers results only for the same object."""
        return self

    def __call__(self, train_texts: Texts, Y_train: Array, new_texts: Texts, C: float) -> Array:
        known = [set(text.split()) for text in train_texts]
        every = known + [set(text.split()) for text in new_texts]
        shared = np.array([[1 + len(one & other) for other in known] for one in every])
        system = shared[: len(known)] + np.eye(len(known)) * 10 / C
        scores = shared[len(known) :] @ np.linalg.solve(system, 2.0 * np.asarray(Y_train) - 1)
        # No score is exactly 0, so > and ≥ decide alike.
        return scores - 1e-9

    def __repr__(self) -> str:
        return "a quick stand-in for linear_scores"


def _tuning(
    split: Callable[[int], tuple[slice, slice]] = lambda cut: (slice(cut), slice(cut, None)),
    merit: Callable[..., float] = lambda *both: reference.micro_average(*both).f1,
    choose: Callable[[list[float]], Any] = np.argmax,
    refits: bool = True,
    decide: Callable[[Array], Array] = lambda scores: scores > 0,
) -> Function:
    """`tune_and_decide`, with some of its steps replaced."""

    def answer(score: Scorer, texts: Texts, Y: Array, test_texts: Texts, Cs: list[float]) -> Any:
        fit, valid = split(len(texts) - len(texts) // 5)
        f1s = [merit(Y[valid], score(texts[fit], Y[fit], texts[valid], C) > 0) for C in Cs]
        last = slice(None) if refits else fit
        return np.array(f1s), decide(score(texts[last], Y[last], test_texts, Cs[choose(f1s)]))

    return answer


def _calls_by(answer: Function, trial: Any) -> list[tuple[list[str], list[str]]]:
    """The training and the new texts of each call that the answer makes to `score`."""
    score, texts, Y, test_texts, Cs = trial.arguments
    calls = []

    def spy(train_texts: Texts, Y_train: Array, new_texts: Texts, C: float) -> Array:
        calls.append((list(train_texts), list(new_texts)))
        return score(train_texts, Y_train, new_texts, C)

    if trial.seen.error:
        raise ValueError("An answer that crashed shows no pattern of calls.")
    answer(spy, list(texts), Y.copy(), list(test_texts), list(Cs))
    return calls


def _scores_what_it_learned(answer: Function, trial: Any) -> bool:
    return any(set(known) & set(new) for known, new in _calls_by(answer, trial))


def _holds_out_others(answer: Function, trial: Any) -> bool:
    texts = trial.arguments[1]
    last_fifth = set(texts[len(texts) - len(texts) // 5 :])
    held = [set(new) for _, new in _calls_by(answer, trial) if set(new) <= set(texts)]
    return any(new != last_fifth for new in held) and not _scores_what_it_learned(answer, trial)


MISTAKES = [
    Mistake(
        "a leak from the validation texts",
        "A leak: the texts on which you measure each C are among those that it was trained on. "
        "That rewards learning them by heart. Train on the first four fifths only.",
        _tuning(split=lambda cut: (slice(None), slice(cut, None))),
        _tuning(split=lambda cut: (slice(None), slice(None))),
        _tuning(split=lambda cut: (slice(cut), slice(cut))),
        symptom=_scores_what_it_learned,
        central=True,
    ),
    Mistake(
        "other texts held out",
        "Your validation texts are not the last fifth. News is in order of time, so hold out the "
        "latest, without shuffling, and train on what came before.",
        _tuning(split=lambda cut: (slice(-cut, None), slice(-cut))),
        _tuning(split=lambda cut: (slice(cut, None), slice(cut))),
        symptom=_holds_out_others,
    ),
    Mistake(
        "not trained again",
        "Your decisions come from only four fifths of the training texts. Once C is chosen, the "
        "validation texts have done their job: train once more, on all.",
        _tuning(refits=False),
    ),
    Mistake(
        "not the best C",
        "Your F1s are right, but the decisions come from another C than the best. After a loop, "
        "`C` is just the last one. `np.argmax` gives the place of the highest F1.",
        _tuning(choose=np.argmin),
        _tuning(choose=lambda f1s: -1),
        _tuning(choose=lambda f1s: 0),
        central=True,
    ),
    Mistake(
        "another measure",
        "Your figures are not micro-F1. Take `.f1` of `reference.micro_average`.",
        _tuning(merit=lambda *both: reference.macro_average(*both).f1),
        _tuning(merit=lambda *both: reference.micro_average(*both).precision),
        _tuning(merit=lambda *both: reference.micro_average(*both).recall),
        _tuning(merit=lambda truth, decisions: (truth == decisions).mean()),
    ),
    Mistake(
        "scores for decisions",
        "You return the test texts' scores. A decision is whether the score is above 0.",
        _tuning(decide=lambda scores: scores),
    ),
    Mistake(
        "score not used",
        "You never call `score`. Call it wherever you would call `linear_scores`, so that any "
        "classifier can be tuned with the same care.",
        lambda _, texts, Y, test_texts, Cs: _tuning()(
            lambda *arguments: -QuickScorer()(*arguments), texts, Y, test_texts, Cs
        ),
        symptom=lambda answer, trial: not _calls_by(answer, trial),
    ),
]


def _contest(rng: Generator, size: int, winner: int = 1, n_Cs: int = 3) -> Arguments:
    """One C is best, at the place `winner`, and no other way to train decides as that one does."""

    def draw() -> Arguments:
        Y = samples.few_labels(rng, 15 + 5 * size + 10, 2)
        texts = stories(rng, Y)
        return QuickScorer(), texts[:-10], Y[:-10], texts[-10:], [0.1, 2.0, 100.0][:n_Cs]

    def is_telling(drawn: Arguments) -> bool:
        score, texts, Y, test_texts, Cs = drawn
        f1s, decisions = _tuning()(*drawn)
        if len(set(f1s.round(3))) < len(Cs):
            return False
        others = [score(texts, Y, test_texts, C) > 0 for C in np.delete(Cs, f1s.argmax())]
        others.append(_tuning(refits=False)(*drawn)[1])
        return not any(close_on_one_scale(decisions, other) for other in others)

    drawn = samples.until(draw, is_telling)
    Cs = drawn[4]
    Cs.insert(winner, Cs.pop(_tuning()(*drawn)[0].argmax()))
    return QuickScorer(), *drawn[1:]


def _with_a_late_category(rng: Generator, size: int) -> Arguments:
    """Only the last training text has it, so it is missed at every C."""

    def draw() -> Arguments:
        score, texts, Y, test_texts, Cs = _contest(rng, size, n_Cs=2)
        late = np.arange(len(Y)) == len(Y) - 1
        return score, texts, np.column_stack([Y, late]), test_texts, Cs

    return samples.until(draw, lambda drawn: np.ptp(_tuning()(*drawn)[0]) > 0.001)


def _small_contest(rng: Generator, size: int) -> Arguments:
    def draw() -> Arguments:
        Y = samples.few_labels(rng, 12, 2)
        texts = stories(rng, Y, 2)
        return QuickScorer(), texts[:10], Y[:10], texts[10:], [0.1, 100.0]

    return samples.until(draw, lambda drawn: np.ptp(_tuning()(*drawn)[0]) > 0.01)


EXERCISE = Exercise(
    reference=reference.tune_and_decide,
    points=3,
    one_scale=True,
    parts=("list of F1s", "matrix of decisions"),
    by_hand=_small_contest,
    steps=lambda *arguments: {
        "how many texts are held out": len(arguments[1]) // 5,
        "F1 for each C": _tuning()(*arguments)[0],
    },
    cases=[
        Case("the best C in the middle", _contest, 2),
        Case("the best C first", partial(_contest, winner=0, n_Cs=2), 2),
        Case("the best C last", partial(_contest, winner=1, n_Cs=2), 2),
        Case("a category that is new in the last fifth", _with_a_late_category, 1),
    ],
    mistakes=MISTAKES,
    hints=[
        "`score` is called once for each C, and then once more. What does each call learn from, "
        "and what does it score?",
        "With `cut = len(train_texts) - len(train_texts) // 5`, the slices `[:cut]` and `[cut:]` "
        "part the texts, and the rows of `Y_train` too.",
        "For each C, compare `score(...) > 0` on the last fifth with its labels. Then "
        "`Cs[np.argmax(f1s)]` is the C for one last call, on all the training texts.",
    ],
)
