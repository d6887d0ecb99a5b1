"""Lesson 3's pictures."""

from typing import TYPE_CHECKING

import numpy as np

from ...teaching import Picture
from ...teaching.sketching import BLUE, GREY, INK, ORANGE, PALE, arrow, write

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_cosine(figure: "Figure") -> None:
    axes = figure.add_subplot(xlim=(-0.03, 1.95), ylim=(-0.05, 1.17), aspect="equal")
    angles = np.linspace(0, np.pi / 2, 90)
    axes.plot(np.cos(angles), np.sin(angles), ":", color=GREY, linewidth=1)
    query = (0.6, 0.8)
    for number, (document, label_at) in enumerate(
        [((1, 0), (1.04, 0.04)), ((0, 1), (0.03, 1.09)), ((0.8, 0.6), (0.85, 0.6))]
    ):
        arrow(axes, (0, 0), document, BLUE, linewidth=1.8)
        cosine = np.dot(query, document)
        label = f"document {number} = {document}\n{np.degrees(np.arccos(cosine)):.0f}° away: "
        write(axes, label_at, f"{label}cosine {cosine:g}", ha="left", color=BLUE, size=9.5)
    arrow(axes, (0, 0), query, ORANGE, linewidth=3)
    write(axes, (0.64, 0.85), f"the query = {query}", ha="left", color=ORANGE, weight="bold")
    between = np.linspace(np.arctan2(0.6, 0.8), np.arctan2(0.8, 0.6), 20)
    axes.fill([0, *0.5 * np.cos(between)], [0, *0.5 * np.sin(between)], color=PALE[ORANGE])
    axes.set(xlabel='Weight of "wheat"', ylabel='Weight of "export"', xticks=[0, 1], yticks=[0, 1])
    axes.spines[["top", "right"]].set_visible(False)


def draw_votes(figure: "Figure") -> None:
    similarities = np.array([0.8, 0.5, 0.4])
    equations = {"Equation 1": [1, 0, 0], "Equation 2, p = 1": [1, -1, -1]}
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (title, signs) in zip(panels, equations.items(), strict=True):
        votes = similarities * signs
        for place, vote in enumerate([*votes, votes.sum()]):
            color = GREY if place == len(votes) else BLUE if vote > 0 else ORANGE
            axes.barh(place, vote, 0.6, color=PALE[color], edgecolor=color)
            label = f"{vote:+.1f}".replace("-", "−") if vote else "no vote"
            side = "right" if vote < 0 else "left"
            write(axes, (vote + np.copysign(0.04, vote), place), label, ha=side)
        axes.axvline(0, color=INK, linewidth=1)
        axes.axhline(2.5, color=GREY, linewidth=0.6)
        axes.set(xlim=(-1.1, 1.1), ylim=(3.5, -0.5))
        axes.set_xticks([-0.55, 0.55], ["← against", "for →"])
        axes.set_title(title, weight="bold", size=11)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    voters = ["first: about wheat", "second: not about wheat", "third: not about wheat"]
    panels[0].set_yticks(range(4), [*voters, "wheat's score"])


def draw_threshold(figure: "Figure") -> None:
    axes = figure.add_subplot(xlim=(0, 10), ylim=(0, 1.25), xticks=[], yticks=[])
    scores, threshold = np.linspace(0, 10, 501), 5
    outside = np.exp(-(((scores - 3) / 1.75) ** 2))
    inside = 0.62 * np.exp(-(((scores - 6.7) / 1.9) ** 2))
    for heights, color, line, errs, hatch in (
        (outside, ORANGE, "--", scores >= threshold, "\\\\\\\\"),
        (inside, BLUE, "-", scores <= threshold, "////"),
    ):
        axes.plot(scores, heights, line, color=color, linewidth=2)
        axes.fill_between(
            scores, heights, where=errs, facecolor=PALE[color], edgecolor=color, hatch=hatch
        )
    axes.axvline(threshold, color=INK, linewidth=2)
    write(axes, (4.9, 1.17), "← we say no", ha="right", weight="bold")
    write(axes, (5.1, 1.17), "we say yes →", ha="left", weight="bold")
    write(axes, (1.1, 0.85), "stories not\nabout wheat", color=ORANGE)
    write(axes, (8.7, 0.6), "stories\nabout wheat", color=BLUE)
    write(axes, (6.7, 0.4), "rightly assigned")
    for text, start, end in (
        ("missed", (3.0, 0.32), (4.55, 0.09)),
        ("wrongly assigned", (7.0, 0.2), (5.4, 0.07)),
    ):
        axes.annotate(text, end, start, ha="center", arrowprops={"arrowstyle": "-", "color": INK})
    axes.set(xlabel="Score for wheat", ylabel="Stories")
    axes.set_xticks([threshold], ["threshold"])
    axes.spines[["top", "right"]].set_visible(False)


PICTURES = [
    Picture(
        "cosine",
        "Four arrows of length 1. The query (0.6, 0.8) has the cosines 0.6, 0.8 and 0.96 with "
        "documents 0, 1 and 2, which are (1, 0), (0, 1) and (0.8, 0.6).",
        draw_cosine,
        inches=(5.4, 3.5),
    ),
    Picture(
        "votes",
        "By Equation 1, only the first neighbour votes, and wheat scores 0.8. By Equation 2, the "
        "other two vote against with 0.5 and 0.4, and wheat scores −0.1.",
        draw_votes,
        inches=(8, 2.3),
    ),
    Picture(
        "threshold",
        "Two overlapping hills of scores, cut by a threshold. Stories about wheat to its left are "
        "missed, and other stories to its right are wrongly assigned.",
        draw_threshold,
        inches=(7.6, 2.8),
    ),
]
