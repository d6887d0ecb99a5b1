"""What is right in a wrong result, found by comparing it with the expected one."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from ..exercise import Exercise
from ..parts import is_part_right, number_of_parts, part_name, passes_with
from ..points import Nearness
from ..trials import Trial, other_readings, ran_out
from ..values import WrongForm, conform, dense, flat, is_array
from . import array_relations
from .array_relations import Relation
from .diagnosis import Diagnosis, Failure, smallest

# On fewer inputs, two results can be related by chance.
FEWEST_INPUTS = 3
MOST_ORDERS = 24


class Finding(NamedTuple):
    name: str
    words_for: Callable[[Trial], str]
    """The sentence for this input; empty where the input doesn't show it."""
    is_whole: bool
    """Whether it accounts for all that is wrong."""


def related_result(failure: Failure) -> Diagnosis | None:
    """A relation is named only if it holds on every input that fails."""
    exercise = failure.exercise
    for trials in itertools.chain([failure.trials], other_readings(exercise, failure.trials)):
        failed = [trial for trial in trials if not trial.passed and not ran_out(trial)]
        if not failed or any(trial.actual is None for trial in failed):
            continue
        finding = next(_findings(exercise, failed), None)
        if finding:
            nearness = Nearness.KNOWN_WAY if finding.is_whole else Nearness.UNKNOWN
            trial = smallest([trial for trial in failed if finding.words_for(trial)])
            return Diagnosis(
                finding.name, "", trial, nearness=nearness, words_for=finding.words_for
            )
    return None


def _findings(exercise: Exercise, failed: list[Trial]) -> Iterator[Finding]:
    count = number_of_parts(failed)
    if not count:
        yield from _in_collections(exercise, failed)
        yield from _in_part(exercise, failed, None)
    elif all(len(trial.actual) == count for trial in failed):
        yield from _parts_swapped(exercise, failed, count)
        yield from _in_tuple(exercise, failed, count)


def _parts_swapped(exercise: Exercise, failed: list[Trial], count: int) -> Iterator[Finding]:
    for order in itertools.islice(itertools.permutations(range(count)), MOST_ORDERS):

        def words_for(trial: Trial, order: tuple[int, ...] = order) -> str:
            try:
                turned = conform(tuple(trial.actual[place] for place in order), trial.expected)
            except WrongForm:
                return ""
            moved = [part_name(exercise, n) for n, place in enumerate(order) if n != place]
            sentence = f"Your {' and your '.join(moved)} are right, but in each other's places."
            return sentence if passes_with(exercise, trial, None, turned) else ""

        if len(failed) >= FEWEST_INPUTS and all(map(words_for, failed)):
            yield Finding("parts swapped", words_for, True)


def _in_tuple(exercise: Exercise, failed: list[Trial], count: int) -> Iterator[Finding]:
    wrong = [p for p in range(count) if not all(is_part_right(exercise, t, p) for t in failed)]
    found = [one for part in wrong if (one := next(_in_part(exercise, failed, part), None))]
    whole = [one for one in found if one.is_whole]

    def words_for(trial: Trial) -> str:
        sentences = [one.words_for(trial) for one in whole or found]
        return " ".join(sentences) if all(sentences) else ""

    if found and any(map(words_for, failed)):
        yield Finding((whole or found)[0].name, words_for, len(whole) == len(wrong))


def _in_part(exercise: Exercise, failed: list[Trial], part: int | None) -> Iterator[Finding]:
    pairs = [_arrays(trial, part) for trial in failed]
    arrays = [pair for pair in pairs if pair]
    if len(arrays) < len(pairs) or all(_is_an_argument(_of(t.actual, part), t) for t in failed):
        return
    # The first or last entry of a dict means nothing.
    is_keyed = isinstance(_of(failed[0].expected, part), Mapping)
    subject = "Your result" if part is None else f"Your {part_name(exercise, part)}"
    for relation in array_relations.candidates(arrays, exercise.nouns):

        def words_for(trial: Trial, relation: Relation = relation) -> str:
            if not (pair := _arrays(trial, part)) or not _holds(exercise, trial, part, relation):
                return ""
            is_wrong = not passes_with(exercise, trial, part, _of(trial.actual, part))
            return f"{subject} {words}" if is_wrong and (words := relation.words(*pair)) else ""

        is_apt = relation.is_whole or not is_keyed
        if is_apt and all(_holds(exercise, trial, part, relation) for trial in failed):
            showing = sum(bool(words_for(trial)) for trial in failed)
            if showing >= min(FEWEST_INPUTS, max(len(failed), 2)):
                yield Finding(relation.name, words_for, relation.is_whole)


def _is_an_argument(result: Any, trial: Trial) -> bool:
    """Handing the input back is no work, whatever it has in common with the right result."""
    given = (argument for argument in trial.arguments if is_array(argument))
    return any(np.array_equal(flat(result), flat(argument)) for argument in given)


def _of(result: Any, part: int | None) -> Any:
    return result if part is None else result[part]


def _arrays(trial: Trial, part: int | None) -> tuple[Any, Any] | None:
    """(the answer's numbers, the expected ones). A dict is read in the order of its keys."""
    got, wanted = _of(trial.actual, part), _of(trial.expected, part)
    if isinstance(wanted, Mapping) and isinstance(got, Mapping) and got.keys() == wanted.keys():
        got, wanted = [got[key] for key in wanted], list(wanted.values())
    if not is_array(got) or not is_array(wanted):
        return None
    return dense(got).astype(float), dense(wanted).astype(float)


def _holds(exercise: Exercise, trial: Trial, part: int | None, relation: Relation) -> bool:
    """Whether undoing it gives a result that the exercise accepts."""
    pair, template = _arrays(trial, part), _of(trial.expected, part)
    if not pair or (undone := relation.undo(*pair)) is None or undone.shape != pair[1].shape:
        return False
    # Whole numbers must come out whole.
    undone = np.where(np.abs(undone - np.round(undone)) < 1e-9, np.round(undone), undone)
    if isinstance(template, Mapping):
        undone = dict(zip(template, undone, strict=True))
    return passes_with(exercise, trial, part, conform(undone, template))


def _in_collections(exercise: Exercise, failed: list[Trial]) -> Iterator[Finding]:
    """For words, pairs and other items that are no array of numbers."""
    entries = exercise.nouns.entries
    relations: dict[str, tuple[Callable[[list[str], list[str]], bool], str]] = {
        "permuted": (
            lambda got, wanted: sorted(got) == sorted(wanted),
            f"Your result has the right {entries}, in the wrong order.",
        ),
        "some missing": (
            lambda got, wanted: set() < set(got) < set(wanted),
            f"The {entries} in your result are right, but some are missing.",
        ),
        "some too many": (
            lambda got, wanted: set(got) > set(wanted) > set(),
            f"Your result has all the right {entries}, and others besides.",
        ),
    }
    for name, (holds, sentence) in relations.items():

        def words_for(trial: Trial, holds: Any = holds, sentence: str = sentence) -> str:
            got, wanted = _items(trial.actual), _items(trial.expected)
            return sentence if wanted and holds(got, wanted) else ""

        if len(failed) > 1 and all(map(words_for, failed)):
            yield Finding(name, words_for, name == "permuted")


def _items(result: Any) -> list[str]:
    is_collection = isinstance(result, list | tuple | Set) and not is_array(result)
    return list(map(repr, result)) if is_collection else []
