import os
from dataclasses import replace

import pytest

from tests.lessons.answers import SOURCES, WITH_CASES, load
from tests.support.declared import EXERCISES
from textcat_exercises import check, reference
from textcat_exercises.checking.judging import judge
from textcat_exercises.checking.trials import HOME_SEED, draw

SEEDS = range(int(os.environ.get("TEXTCAT_TEST_SEEDS", 6)))
ANSWERS = {style: load(source) for style, source in SOURCES.items()}
pytestmark = pytest.mark.parametrize("name", WITH_CASES)


def test_the_declaration_is_complete(name):
    exercise = EXERCISES[name]
    assert len(exercise.mistakes) >= 3 and len(exercise.hints) == 3
    assert all(mistake.examples for mistake in exercise.mistakes)
    assert check(name, getattr(reference, name)).points == exercise.points


@pytest.mark.parametrize(
    "style", ["masters", *(pytest.param(s, marks=pytest.mark.slow) for s in ("loops", "float32"))]
)
def test_right_answers_get_full_marks(name, style):
    for seed in SEEDS:
        result = judge(EXERCISES[name], ANSWERS[style][name], seed)
        assert result.points == result.max_points, f"seed {seed}: {result}"


@pytest.mark.slow
def test_each_mistake_loses_marks_and_is_named(name):
    # The examples are built from the reference, which an answer may not call.
    exercise = replace(EXERCISES[name], banned=())
    for seed in SEEDS[1 : max(2, len(SEEDS) // 3)]:
        for mistake in exercise.mistakes:
            example = mistake.examples[seed % len(mistake.examples)]
            result = judge(exercise, example, seed, lambda _: False)
            assert result.mistake == mistake.name, f"seed {seed}: {result}"
            assert result.points < result.max_points and mistake.message in result.message
            assert not mistake.central or result.points <= result.max_points / 2


@pytest.mark.slow
def test_a_memorised_answer_fails_at_grading(name):
    exercise = EXERCISES[name]
    if isinstance(exercise.reference, type):
        exercise = replace(
            exercise, reference=lambda *a: EXERCISES[name].drive(reference.MutualInformation, *a)
        )
        exercise = replace(exercise, drive=lambda answer, *arguments: answer(*arguments))
    memory = {_key(trial.arguments): trial.expected for trial in draw(exercise, HOME_SEED)}

    def memorised(*arguments):
        return memory.get(_key(arguments), next(iter(memory.values())))

    assert judge(exercise, memorised).status == "right"
    for seed in SEEDS[1:4]:
        assert judge(exercise, memorised, seed).points == 0


def _key(arguments):
    arrays = (a.toarray() if hasattr(a, "toarray") else a for a in arguments)
    return repr([a.tolist() if hasattr(a, "tolist") else a for a in arrays])
