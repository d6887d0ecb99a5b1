"""Colours and strokes for the pictures."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Point = tuple[float, float]

# Okabe and Ito's colours, as in the explorers, and a pale tint of each to write on.
BLUE, ORANGE, GREEN, GREY, INK = "#0072b2", "#d55e00", "#009e73", "#666666", "#111111"
PALE = {BLUE: "#d9eaf4", ORANGE: "#f9e3d2", GREEN: "#d5efe7", GREY: "#eeeeee"}


def sheet(figure: "Figure", width: float, height: float) -> "Axes":
    """A blank drawing area that fills the figure, with (0, 0) at the lower left."""
    axes = figure.add_subplot(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    return axes


def write(axes: "Axes", at: Point, text: str, **style: Any) -> None:
    style = {"ha": "center", "va": "center", "color": INK, **style}
    axes.text(*at, text, **style)


def box(axes: "Axes", corner: Point, size: Point, color: str, text: str = "", **style: Any) -> None:
    """A tinted rectangle, given by its lower left corner, with text in the middle."""
    (x, y), (width, height) = corner, size
    xs, ys = [x, x + width, x + width, x], [y, y, y + height, y + height]
    axes.fill(xs, ys, facecolor=PALE[color], edgecolor=color, linewidth=1.2, clip_on=False)
    write(axes, (x + width / 2, y + height / 2), text, **style)


def arrow(axes: "Axes", start: Point, end: Point, color: str = INK, **style: Any) -> None:
    stroke = {"arrowstyle": "-|>", "color": color, "linewidth": 1.4, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=stroke | style)
