"""One call of an answer, and everything that was seen of it."""

import reprlib
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from . import crashes
from .code.call_cache import duplicate
from .code.program import Place, source_of
from .exercise import Arguments, Exercise, Function
from .guards import KEPT_OUTPUT, TooSlow, quiet, reseed, time_limit, watch_calls
from .values import WrongForm, conform, cut, dense, show

CPU_SECONDS, WALL_SECONDS = 2.0, 30.0
# Once an answer has hung, its other inputs need not be waited for as long.
CPU_SECONDS_AFTER_A_HANG = 0.3


@dataclass
class Attempt:
    value: Any = None
    """The result in the reference's containers, or None."""
    returned: str = ""
    """The result as text, if it could not be read."""
    complaint: str = ""
    """Why the result could not be read."""
    error: type[BaseException] | None = None
    crash: str = ""
    raised_in: str = ""
    """The function or class in which the student's last line stands."""
    place: Place | None = None
    """That line."""
    operands: dict[str, str] = field(default_factory=dict)
    """What the variables of the failing expression held."""
    meets_a_matrix: bool = False
    wants_one_truth: bool = False
    """Whether an array stood where Python needs True or False."""
    undefined: str = ""
    """The name of a NameError."""
    changed: str = ""
    """The parameter whose argument was changed in place."""
    banned: str = ""
    printed: str = ""

    @property
    def shown(self) -> str:
        return self.returned if self.value is None else show(self.value)


def attempt(
    exercise: Exercise,
    answer: Function,
    arguments: Arguments,
    template: Any,
    *,
    banned: Sequence[str] = (),
    patience: float | None = None,
    more_seconds: float = 0.0,
    has_hung: bool = False,
    seed: int = 0,
    describe: bool = True,
) -> Attempt:
    """Call `answer` on a copy of the arguments. Only the user's own interrupt gets out."""
    seen, copies = Attempt(), fresh(arguments)
    calls: list[str] = []
    seconds = min(CPU_SECONDS, CPU_SECONDS_AFTER_A_HANG) if has_hung else CPU_SECONDS
    seconds += more_seconds + 10 * (patience or 0)
    reseed(seed)
    with quiet() as output:
        try:
            with time_limit(seconds, max(WALL_SECONDS, 2 * seconds)):
                with watch_calls(banned, patience) as calls:
                    result = exercise.drive(answer, *copies)
                try:
                    seen.value = conform(result, template)
                except WrongForm as problem:
                    seen.complaint = cut(str(problem))
                    seen.returned = cut(reprlib.repr(result)) if describe else ""
                seen.changed = changed_parameter(exercise, arguments, copies)
        except KeyboardInterrupt:
            raise
        except WrongForm as problem:
            seen.complaint = cut(str(problem))
        except BaseException as error:
            seen.value, seen.error = None, type(error)
            if describe:
                _describe(error, seen)
            if describe and not patience:
                # The grader listens, since the cause may be its own.
                sys.audit("textcat.crashed", error)
    seen.banned, seen.printed = "".join(calls), cut(output.text, KEPT_OUTPUT)
    return seen


def fresh(arguments: Arguments) -> Arguments:
    return tuple(map(duplicate, arguments))


def changed_parameter(exercise: Exercise, before: Arguments, after: Arguments) -> str:
    pairs = zip(exercise.parameters, before, after, strict=False)
    return next((name for name, old, new in pairs if not _unchanged(old, new)), "")


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray) or sparse.issparse(before):
        old, new = dense(before), dense(after)
        is_same = old.shape == new.shape and old.tobytes() == new.tobytes()
        return is_same or np.array_equal(old, new, equal_nan=old.dtype.kind == "f")
    if isinstance(before, set | frozenset):
        return before == after
    # The default repr holds an address, which differs for a copy.
    return " at 0x" in repr(before) or repr(before) == repr(after)


def _describe(error: BaseException, seen: Attempt) -> None:
    own = crashes.own_frames(error)
    lines = crashes.quoted_frames(own)
    if not isinstance(error, TooSlow):
        lines.append(cut("".join(traceback.format_exception_only(error)).strip(), 400))
    seen.crash = "\n".join(lines)
    seen.undefined = str(error.name or "") if type(error) is NameError else ""
    if not own:
        return
    frame, line = own[-1]
    seen.raised_in = frame.f_code.co_qualname.partition(".")[0]
    seen.wants_one_truth = crashes.wants_one_truth(error, frame)
    if line:
        seen.place = Place(line, source_of(frame.f_code, frame.f_globals))
    if seen.place and isinstance(error, Exception) and not seen.undefined:
        values = crashes.operands(frame, seen.place)
        seen.operands = {cut(name, 40): crashes.described(one) for name, one in values.items()}
        seen.meets_a_matrix = np.matrix in map(type, values.values())
