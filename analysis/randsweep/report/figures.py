"""Chooses and draws the figures for one problem: a target or a table."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from randsweep import plots
from randsweep.plots import style
from randsweep.plots.series import count, levels
from randsweep.report.document import Section
from randsweep.report.settings import MAX_LINES, MAX_RAMP, Settings
from randsweep.results import Results

MAX_AXES = 6
MAX_HEAT_MAPS = 6
MAX_BOXES = 20
_BLIND_TO_H = ("noise", "noise_kind", "ridge", "center_y", "theta", "N_test", "rank_ratio")


def _add(section: Section, name: str, caption: str, *panels: Callable[[Axes], object]) -> None:
    layout = ConstrainedLayoutEngine(wspace=0.06)
    figure = Figure(figsize=(5.8 * len(panels), 3.9), layout=layout)
    for number, draw in enumerate(panels, 1):
        draw(figure.add_subplot(1, len(panels), number))
    if len(figure.axes[0].get_legend_handles_labels()[1]) > style.MAX_LEGEND_INSIDE:
        # The legend stands beside the axes: make room, and show it once.
        figure.set_figwidth(11.6)
        for ax in figure.axes[:-1]:
            ax.legend([], frameon=False)
    section.figure(name, figure, caption.strip())


def _held(whole: Settings, part: Settings, axes: Sequence[str]) -> str:
    """Says where `part` lies in the sweep, as far as a legend does not."""
    free = part.varying()
    fixed = [name for name in whole.varying() if name not in free]
    words = [f"At {part.name(fixed)}."] if fixed else []
    free = [name for name in free if name not in axes]
    heads = part.best_of_each(free)
    if len(part) < len(whole) and len(free) > 1:
        names = (heads.take(slice(i, i + 1)).name(free) for i in range(len(heads)))
        words.append(f"Each line passes through the best setting of its kind: {'; '.join(names)}.")
    return " ".join(words)


def _metrics(settings: Settings) -> list[str]:
    """Returns the criterion, and the training error beside it."""
    criterion = settings.scores["criterion"].iloc[0]
    return list(dict.fromkeys([criterion, criterion.split("_")[0] + "_train"]))


def _curve(results: Results, x: str, metric: str, ax: Axes) -> None:
    plots.error(results, x, metric, ax=ax)


def _curves(section: Section, prefix: str, settings: Settings, x: str) -> None:
    part = settings.lines(x)
    results, metrics = part.points(), _metrics(settings)
    _add(
        section,
        f"{prefix}error-{x}",
        f"{style.sentence(' and '.join(map(style.title, metrics)))} against {x}. "
        + _held(settings, part, [x]),
        *(partial(_curve, results, x, metric) for metric in metrics),
    )


def _boxes(section: Section, prefix: str, settings: Settings, x: str) -> None:
    best = settings.scored().best_of_each([x])
    results, metrics = best.take(slice(MAX_BOXES)).points(), _metrics(settings)
    caption = f"The best setting of each {style.title(x)}"
    caption += f", for the best {MAX_BOXES} of {len(best):,}." if len(best) > MAX_BOXES else "."
    if best.scores["done"].max() > 1:
        caption += " A box spans the middle half of its points."

    def draw(metric: str, ax: Axes) -> None:
        # Coloured as in the other figures; the axis names the boxes.
        plots.error(results, x, metric, by=x, kind="box", ax=ax).legend([], frameon=False)

    _add(section, f"{prefix}error-{x}", caption, *(partial(draw, metric) for metric in metrics))


def _heat_map(
    section: Section, prefix: str, whole: Settings, plane: Settings, x: str, y: str
) -> None:
    metric = _metrics(whole)[0]
    _add(
        section,
        f"{prefix}map-{x}-{y}",
        f"{style.sentence(style.title(metric))} over {x} and {y}. {_held(whole, plane, [x, y])}",
        lambda ax: plots.heatmap(plane.points(), x, y, metric, ax),
    )


def add_errors(section: Section, prefix: str, settings: Settings) -> None:
    """Adds a figure for each swept parameter, and heat maps for pairs of them."""
    axes, words = settings.axes(), settings.words()
    if settings.scores["done"].max() > 1:
        section.text(
            "Plots show medians over seeds and folds. Settings are ranked by the mean, which "
            "counts a rare bad fit against them, so the lowest median may lie elsewhere."
        )
    for x in axes[:MAX_AXES]:
        _curves(section, prefix, settings, x)
    for x in words[:MAX_AXES]:
        _boxes(section, prefix, settings, x)
    pairs = list(itertools.combinations(axes[:4], 2))
    for x, y in pairs:
        for plane in settings.planes(x, y, MAX_HEAT_MAPS // len(pairs)):
            _heat_map(section, prefix, settings, plane, x, y)
    if left_out := axes[MAX_AXES:] + words[MAX_AXES:]:
        section.text(f"Not plotted: {', '.join(left_out)}.")


def _for_spectra(settings: Settings, axes: Sequence[str]) -> Settings:
    """Picks the best setting of each case, or else some along one axis through the best."""
    scored = settings.scored()
    if cases := [name for name in scored.words() if name not in _BLIND_TO_H][:1]:
        return scored.best_of_each(cases).take(slice(MAX_LINES))
    telling = sorted((x for x in axes if x != "rcond"), key=lambda x: x != "lambda")
    if not telling:
        return scored.take(slice(1))
    line = scored.line(telling[0])
    places, words = levels(line.values[telling[0]])
    return line.take(np.isin(places, np.linspace(0, len(words) - 1, MAX_RAMP).round()))


def add_ranks(section: Section, prefix: str, settings: Settings) -> None:
    """Adds the rank against the parameters that shape H, spectra, and error against rank."""
    axes = [name for name in settings.axes() if name not in _BLIND_TO_H]
    for x in axes[:2]:
        part = settings.holding([n for n in settings.varying() if n in _BLIND_TO_H])
        part = (part if x in part.axes() else settings).lines(x)
        _add(
            section,
            f"{prefix}rank-{x}",
            f"Singular values above the cut-off, against {x}. {_held(settings, part, [x])}",
            partial(plots.rank, part.points(), x, None),
        )
    chosen = _for_spectra(settings, axes)
    stored = chosen.points()
    if (stored.points["spectrum_count"] > 0).any():
        names = (chosen.take(slice(i, i + 1)).name(settings.varying()) for i in range(len(chosen)))
        caption = "The spectrum of H, for one seed. "
        if len(chosen.varying()) > 1:
            caption += f"Settings: {'; '.join(names)}."
        else:
            caption += _held(settings, chosen, [])
        _add(section, f"{prefix}spectra", caption, lambda ax: plots.spectra(stored, ax=ax))
    if settings.scores["done"].sum() > 1:
        metric = _metrics(settings)[0]
        few = [n for n in settings.words() + axes if count(settings.values, [n]) <= MAX_LINES]
        _add(
            section,
            f"{prefix}error-rank",
            f"{style.sentence(style.title(metric))} against rank, for points of all settings.",
            lambda ax: plots.error_against_rank(settings.points(), metric, ax, by=few[:1]),
        )
