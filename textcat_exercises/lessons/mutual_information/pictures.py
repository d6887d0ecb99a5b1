"""Lesson 1's pictures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...teaching import Picture
from ...teaching.sketching import BLUE, INK, ORANGE, box, write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def four_cells(
    axes: "Axes",
    counts: np.ndarray,
    captions: Sequence[Sequence[str]],
    rows: Sequence[str],
    columns: Sequence[str],
) -> None:
    """A dot for each document, in the order of `contingency_table`: [present, class]."""
    for (row, column), count in np.ndenumerate(counts):
        color, bottom = (ORANGE, BLUE)[column], 1 - row
        box(axes, (column + 0.02, bottom + 0.03), (0.96, 0.94), color)
        dots = column + 0.5 + 0.16 * (np.arange(count) - (count - 1) / 2)
        fill = color if row else "white"
        axes.plot(dots, [bottom + 0.66] * count, "o", color=color, mfc=fill, markersize=10)
        write(axes, (column + 0.5, bottom + 0.27), captions[row][column])
    for place in (0, 1):
        write(axes, (-0.07, 1.5 - place), rows[place], ha="right")
        write(axes, (place + 0.5, 2.14), columns[place])
    axes.set(xlim=(-0.6, 2.05), ylim=(0, 2.3))
    axes.set_axis_off()


def draw_entropy(figure: "Figure") -> None:
    def entropy(heads: np.ndarray) -> np.ndarray:
        return -heads * np.log2(heads) - (1 - heads) * np.log2(1 - heads)

    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1.2))
    heads = np.linspace(1e-6, 1 - 1e-6, 400)
    axes.plot(heads, entropy(heads), color=BLUE, linewidth=2)
    marked = np.array([0.5, 0.75, 0.99])
    axes.plot(marked, entropy(marked), "o", color=INK)
    write(axes, (0.5, 1.1), "a fair coin")
    write(axes, (0.77, 0.88), "our bent coin", ha="left")
    write(axes, (0.96, 0.09), "almost no doubt", ha="right")
    axes.set(xlabel="Probability of heads", ylabel="Entropy, in bits", yticks=[0, 0.5, 1])
    axes.spines[["top", "right"]].set_visible(False)


def draw_four_cells(figure: "Figure") -> None:
    seen = np.array([[3, 1], [1, 3]])
    independent = np.outer(seen.sum(axis=1), seen.sum(axis=0)) // seen.sum()
    rows, columns = ['"doctor"\nabsent', '"doctor"\npresent'], ["0: religion", "1: medicine"]
    for axes, counts, title in zip(
        figure.subplots(1, 2), (seen, independent), ("What we see", "If independent"), strict=True
    ):
        captions = [[f"{count} of {seen.sum()}" for count in row] for row in counts]
        four_cells(axes, counts, captions, rows, columns)
        axes.set_title(title, weight="bold", size=11, x=0.61)


PICTURES = [
    Picture(
        "entropy",
        "A coin's entropy is an arch: 0 bits if it always falls one way, and 1 bit if it is fair.",
        draw_entropy,
        inches=(5.6, 2.4),
    ),
    Picture(
        "four-cells",
        'Of four posts on religion, one has "doctor"; of four on medicine, three do. If word and '
        "class were independent, each of the four cells would hold two posts.",
        draw_four_cells,
        inches=(7.6, 2.6),
    ),
]
