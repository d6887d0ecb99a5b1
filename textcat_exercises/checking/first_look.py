"""In a notebook, a failing input is shown at once, and gives way to the whole feedback."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace

from .guards import ipython_shell
from .result import Result


@contextlib.contextmanager
def first_look() -> Iterator[Callable[[Result], None] | None]:
    """A function that shows a result until the block ends; None outside a notebook."""
    shell = ipython_shell()
    if not hasattr(shell, "kernel"):
        yield None
        return
    # Taken now, since the shell has another one while a check holds back an answer's displays.
    publisher, transient, was_shown = shell.display_pub, {"display_id": secrets.token_hex()}, False

    def show(result: Result) -> None:
        nonlocal was_shown
        was_shown = True
        # No points yet: finding the line may raise them.
        headline = f"{result.name}: not right yet"
        html = replace(result, advice="Looking for the cause …").html(headline)
        publisher.publish({"text/plain": headline, "text/html": html}, transient=transient)

    try:
        yield show
    finally:
        if was_shown:
            publisher.publish({"text/plain": "", "text/html": ""}, transient=transient, update=True)
