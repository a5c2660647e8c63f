"""Ranks the settings of a sweep, and picks those that one plot can hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from randsweep.plots.series import choices, count, describe, first_rows, groups, is_numeric, levels
from randsweep.plots.style import COLOURS
from randsweep.results import Results

# Settings are chosen by the first of these that their problem has.
CRITERIA = (
    "accuracy_val",
    "accuracy_test",
    "rmse_val",
    "rmse_test",
    "rmse_loo",
    "accuracy_train",
    "rmse_train",
)
PROBLEM = ("data", "data_spec", "target")
MAX_LINES = len(COLOURS)
MAX_RAMP = 6


@dataclass(frozen=True)
class Settings:
    """Some settings of a sweep, the best first. Both tables are indexed by a setting's number."""

    results: Results
    numbers: NDArray[np.int64]  # of each point's setting
    values: pd.DataFrame  # the parameters that vary in the sweep
    scores: pd.DataFrame  # problem, criterion, points, done, mean, sd, median, and metrics' means

    @classmethod
    def of(cls, results: Results) -> "Settings":
        frame, points = choices(results), results.points
        numbers = groups(frame, list(frame.columns))
        values = frame.iloc[first_rows(numbers)].reset_index(drop=True)
        problems = groups(frame, [name for name in PROBLEM if name in frame])
        criteria = np.full(len(points), len(CRITERIA) - 1)
        for index, name in reversed(list(enumerate(CRITERIA))):
            criteria[np.isin(problems, problems[points[name].notna()])] = index
        judged = points[list(CRITERIA)].to_numpy(float)[np.arange(len(points)), criteria]

        scores = pd.Series(judged).groupby(numbers).agg(mean="mean", sd="std", median="median")
        scores = scores.join(points[[*CRITERIA, "rank", "rmse_baseline"]].groupby(numbers).mean())
        scores["problem"] = problems[first_rows(numbers)]
        scores["criterion"] = np.array(CRITERIA, object)[criteria[first_rows(numbers)]]
        scores["points"] = np.bincount(numbers)
        scores["done"] = np.bincount(numbers, points["status"] == "done").astype(int)
        sign = np.where(scores["criterion"].str.startswith("accuracy"), -1, 1)
        order = np.lexsort((sign * scores["mean"], scores["problem"]))
        return cls(results, numbers, values.iloc[order], scores.iloc[order])

    def __len__(self) -> int:
        return len(self.values)

    def take(self, which: "NDArray[np.bool_] | NDArray[np.intp] | slice") -> "Settings":
        """Returns the settings that a mask, positions or a slice picks."""
        return Settings(
            self.results, self.numbers, self.values.iloc[which], self.scores.iloc[which]
        )

    def scored(self) -> "Settings":
        """Returns those that have a result."""
        return self.take(self.scores["mean"].notna().to_numpy())

    def points(self) -> Results:
        """Returns the points of these settings, pending and failed ones too."""
        points = self.results.points[np.isin(self.numbers, self.values.index)]
        if cases := self.words()[:1]:
            # Colours go by order, and a case should keep its colour from figure to figure.
            order = pd.Index(self.results.points[cases[0]].unique()).get_indexer(points[cases[0]])
            points = points.iloc[np.argsort(order, kind="stable")]
        return Results(points, self.results._sources)

    def varying(self) -> list[str]:
        """Returns the swept parameters that vary among these settings."""
        names = [name for name in self.results.swept if name in self.values]
        return [name for name in names if count(self.values, [name]) > 1]

    def axes(self) -> list[str]:
        """Returns the numeric ones of `varying`, those with the most values first."""
        names = [name for name in self.varying() if is_numeric(self.values[name])]
        return sorted(names, key=lambda name: -count(self.values, [name]))

    def words(self) -> list[str]:
        """Returns the others of `varying`."""
        return [name for name in self.varying() if not is_numeric(self.values[name])]

    def best_of_each(self, names: Sequence[str]) -> "Settings":
        """Returns the best setting for each combination of `names`."""
        return self.take(first_rows(groups(self.values, names)))

    def holding(self, names: Sequence[str]) -> "Settings":
        """Returns those that agree with the best setting in `names`."""
        return self.take(groups(self.values, names) == 0)

    def name(self, names: Sequence[str]) -> str:
        """Returns the best setting's values of `names`, in words."""
        return describe({name: self.values[name].iloc[0] for name in names})

    def _slices(self, axes: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """Numbers the lines or planes along `axes`, and gives the best setting of each.

        Those that extend along all of `axes` come first.
        """
        codes = groups(self.values, [str(name) for name in self.values if name not in axes])
        extents = [pd.Series(groups(self.values, [x])).groupby(codes).nunique() for x in axes]
        flat = np.min(extents, axis=0) == 1
        return codes, first_rows(codes)[np.argsort(flat, kind="stable")]

    def planes(self, x: str, y: str, most: int) -> list["Settings"]:
        """Returns the best plane over x and y for each case that has one, `most` at most."""
        codes, heads = self._slices([x, y])
        heads = heads[first_rows(groups(self.values.iloc[heads], self.words()[:1]))][:most]
        planes = [self.take(codes == codes[head]) for head in heads]
        return [p for p in planes if len(p) > 3 and {x, y} <= set(p.varying()) and p.scored()]

    def line(self, x: str) -> "Settings":
        """Returns the best line along x."""
        codes, heads = self._slices([x])
        return self.take(codes == codes[heads[0]])

    def lines(self, x: str) -> "Settings":
        """Returns all lines along x if they are few.

        Otherwise the best line of each case, or without cases, lines across a second axis that
        pass near the best setting.
        """
        codes, heads = self._slices([x])
        if len(heads) <= MAX_LINES:
            return self
        if cases := self.words()[:1]:
            heads = heads[first_rows(groups(self.values.iloc[heads], cases))]
        elif rest := [name for name in self.axes() if name != x]:
            planes, _ = self._slices([x, rest[0]])
            heads = heads[planes[heads] == planes[heads[0]]]
            places, words = levels(self.values[rest[0]].iloc[heads])
            even = np.linspace(0, len(words) - 1, MAX_RAMP).round()
            heads = heads[np.isin(places, [places[0], *even])]
        return self.take(np.isin(codes, codes[heads[:MAX_LINES]]))
