"""Labelled controls, and the names that they show."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..corpora import Corpus

SCORE_NAMES = {
    "chi_square": "χ²",
    "correlation_coefficient": "CC",
    "simplified_chi_square": "sχ²",
    "document_frequency": "#",
    "mutual_information": "MI",
    "information_gain": "IG",
    "pointwise_mutual_information": "pointwise MI",
    "relevancy_score": "relevancy",
    "odds_ratio": "odds ratio",
}
POWERS = (0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0)


def _look(label: str, width: int) -> dict[str, Any]:
    layout = widgets.Layout(width=f"{width}px", margin="2px 16px 2px 0")
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def menu(label: str, names: Mapping[Any, str], value: Any = None) -> widgets.Dropdown:
    options = [(name, key) for key, name in names.items()]
    start = value if value in names else options[0][1]
    return widgets.Dropdown(options=options, value=start, **_look(label, 270))


def category_menu(label: str, corpus: Corpus, preferred: str) -> widgets.Dropdown:
    """The categories, largest first."""
    order = np.argsort(-corpus.train.Y.sum(axis=0), kind="stable")
    return menu(label, {corpus.categories[c]: corpus.categories[c] for c in order}, preferred)


def slider(label: str, values: Iterable[float], value: float) -> widgets.SelectionSlider:
    control = widgets.SelectionSlider(options=[value], **_look(label, 415))
    set_stops(control, values)
    return control


def set_stops(control: widgets.SelectionSlider, values: Iterable[float]) -> None:
    """Give a slider other stops, and move it to the one nearest to where it was."""
    options, before = tuple((f"{value:,g}", value) for value in values), control.value
    if options != control.options:
        with control.hold_sync():
            control.options = options
            move(control, before)


def move(control: widgets.SelectionSlider, value: float) -> None:
    control.value = min((stop for _, stop in control.options), key=lambda stop: abs(stop - value))


def counter(label: str, low: int, high: int, value: int) -> widgets.IntSlider:
    return widgets.IntSlider(min(value, high), low, high, **_look(label, 415))


def checkbox(label: str, value: bool) -> widgets.Checkbox:
    return widgets.Checkbox(value, indent=False, **_look(label, 270))


def button(label: str, action: Callable[[], None]) -> widgets.Button:
    control = widgets.Button(description=label, layout=widgets.Layout(width="auto"))
    control.on_click(lambda _: action())
    return control
