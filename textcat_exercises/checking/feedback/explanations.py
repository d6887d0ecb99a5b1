"""The ways to explain a failure, in order. The first that applies is given."""

from collections.abc import Callable

from . import code_habits, notebook_state, symptoms
from .carried_over import carried_over
from .diagnosis import Diagnosis, Failure
from .known_mistakes import known_by_a_symptom, known_by_its_results
from .relations import related_result

EXPLANATIONS: list[Callable[[Failure], Diagnosis | None]] = [
    # These two take the answers whose results are all right.
    code_habits.argument_changed,
    code_habits.only_a_banned_call,
    notebook_state.endless_loop,
    notebook_state.unfinished,
    notebook_state.exit_called,
    notebook_state.cells_above_not_run,
    notebook_state.helper_overwritten,
    carried_over,
    code_habits.dense_input_only,
    symptoms.array_as_condition,
    known_by_its_results,
    # A symptom has more causes than a result has, so it is only the second choice.
    known_by_a_symptom,
    code_habits.fitted_to_visible_inputs,
    notebook_state.notebook_variable_used,
    symptoms.no_readable_result,
    symptoms.fixed_result,
    related_result,
    # It always applies.
    symptoms.seen_in_the_result,
]


def diagnose(failure: Failure) -> Diagnosis:
    return next(filter(None, (explain(failure) for explain in EXPLANATIONS)))
