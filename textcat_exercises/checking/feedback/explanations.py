"""The ways to explain a failure, in order. The first that applies is given."""

from collections.abc import Callable

from . import code_habits, notebook_state, symptoms
from .diagnosis import Diagnosis, Failure
from .known_mistakes import known_mistake

EXPLANATIONS: list[Callable[[Failure], Diagnosis | None]] = [
    # These two take the answers whose results are all right.
    code_habits.argument_changed,
    code_habits.only_a_banned_call,
    notebook_state.endless_loop,
    notebook_state.unfinished,
    notebook_state.exit_called,
    notebook_state.cells_above_not_run,
    notebook_state.helper_overwritten,
    code_habits.dense_input_only,
    known_mistake,
    code_habits.fitted_to_visible_inputs,
    notebook_state.notebook_variable_used,
    code_habits.default_value_shared,
    symptoms.no_readable_result,
    # It always applies.
    symptoms.seen_in_the_result,
]


def diagnose(failure: Failure) -> Diagnosis:
    return next(filter(None, (explain(failure) for explain in EXPLANATIONS)))
