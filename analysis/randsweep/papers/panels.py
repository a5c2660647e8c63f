"""Figures made of several plots."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def panels(
    rows: int, columns: int, height: float = 3.4, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Returns a figure as wide as the page, and its axes row by row. `height` is inches a row."""
    figure = Figure(figsize=(11, rows * height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def title(ax: Axes, text: str) -> None:
    ax.set_title(text, fontsize="medium")


def leave_empty(ax: Axes, text: str) -> None:
    """Marks a panel whose point is not done, or not in the job."""
    ax.set_axis_off()
    title(ax, f"{text}: not computed")
