"""What all explorers share: controls, a picture, figures, progress and errors."""

import base64
import contextlib
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

from .. import reference
from ..display.canvas import HEIGHT, WIDTH, Canvas, Chart
from ..display.pages import render
from ..errors import TextcatError
from .controls import move

Step = Callable[[], object]
REDRAW_SECONDS = 0.8
SAVED_NOTE = "An explorer with sliders: run this cell in JupyterLab to use it."


class View(NamedTuple):
    chart: Chart
    html: str


class Explorer(ABC):
    """`controls` maps names to widgets; setting a widget's `value` is like moving it."""

    def __init__(
        self, controls: dict[str, Any], shown: Sequence[str] | None, options: dict[str, Any]
    ) -> None:
        shown = list(controls) if shown is None else [shown] if isinstance(shown, str) else shown
        starts = {name: value for name, value in options.items() if name not in reference.__all__}
        if unknown := [name for name in (*shown, *starts) if name not in controls]:
            raise TypeError(
                f"There is no control {unknown[0]!r}. The controls are {list(controls)}."
            )
        self.controls, self._canvas, self._is_busy = controls, Canvas(), False
        for name, value in starts.items():
            _start_at(controls[name], name, value)
        fitted = {"width": f"{WIDTH}px", "max_width": "100%", "object_fit": "contain"}
        self.picture = widgets.Image(format="png", width=WIDTH, height=HEIGHT, layout=fitted)
        self.figures, self.problem = (
            widgets.HTML(layout={"max_width": f"{WIDTH}px"}),
            widgets.HTML(),
        )
        self._progress = widgets.IntProgress(
            description="Preparing", layout={"visibility": "hidden"}
        )
        row = widgets.HBox([controls[name] for name in shown], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([row, self.problem, self.picture, self._progress, self.figures])
        with self._reporting():
            self._prepare(self._needed()[:1])
            self._draw()
        for control in controls.values():
            if control.has_trait("value"):
                control.observe(lambda _: self.refresh(), "value")

    def __getitem__(self, name: str) -> Any:
        return self.controls[name].value

    @abstractmethod
    def _view(self) -> View:
        """The picture and the figures. It must work once the first of `_needed` has run."""

    def _needed(self) -> list[Step]:
        """Slow work that the current picture still lacks."""
        return []

    def _ahead(self) -> list[Step]:
        """Slow work that other positions of the sliders still lack."""
        return []

    def refresh(self, ahead: bool = True) -> None:
        if not self._is_busy:
            with self._reporting():
                self._prepare(self._needed() + (self._ahead() if ahead else []))
                self._draw()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show an error in the explorer: from a callback it would reach only the log."""
        self._is_busy = True
        try:
            yield
            self.problem.value = ""
        except (Exception, KeyboardInterrupt) as error:
            text = (
                str(error)
                if isinstance(error, TextcatError)
                else f"{type(error).__name__}: {error}"
            )
            self.problem.value = render("explorer_problem.html", text=text[:600])
        finally:
            self._is_busy = False
            self._progress.layout.visibility = "hidden"
            # An old picture must not pass for the answer to the new setting.
            for part in (self.picture, self.figures):
                part.layout.display = "none" if self.problem.value else None

    def _prepare(self, steps: list[Step]) -> None:
        if steps:
            self._progress.value, self._progress.max = 0, len(steps)
            self._progress.layout.visibility = "visible"
        drawn_at = time.monotonic()
        for step in steps:
            step()
            self._progress.value += 1
            if step is not steps[-1] and time.monotonic() - drawn_at > REDRAW_SECONDS:
                self._draw()
                drawn_at = time.monotonic()

    def _draw(self) -> None:
        view = self._view()
        self.picture.value = self._canvas.draw(view.chart)
        self.figures.value = view.html

    def _ipython_display_(self) -> None:
        if not _has_front_end():
            self.refresh(ahead=False)
            if not self.problem.value:
                display(self._still(), raw=True)
            html = self.problem.value or self.figures.value
            display({"text/html": html, "text/plain": SAVED_NOTE}, raw=True)
            return
        # The picture travels with the widget, for viewers that cannot run one.
        handle = display(self.widget._repr_mimebundle_() | self._still(), raw=True, display_id=True)
        was_partial = not self.problem.value and self._needed()
        self.refresh()
        if was_partial:
            handle.update(self.widget._repr_mimebundle_() | self._still(), raw=True)

    def _still(self) -> dict[str, str]:
        picture = base64.b64encode(self.picture.value).decode()
        return {"text/plain": SAVED_NOTE} | ({"image/png": picture} if picture else {})


def functions_among(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in reference.__all__}


def _start_at(control: Any, name: str, value: Any) -> None:
    if isinstance(control, widgets.SelectionSlider):
        move(control, value)
    elif isinstance(control, widgets.Dropdown) and value not in [v for _, v in control.options]:
        raise ValueError(f"{name} must be one of {[v for _, v in control.options]}, not {value!r}.")
    else:
        control.value = value


def _has_front_end() -> bool:
    """JupyterLab offers to answer `input()`; nbconvert and the grader do not."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent().get("content", {}) if kernel else {}
    return bool(request.get("allow_stdin")) and "NBGRADER_EXECUTION" not in os.environ
