"""The points of one or more results files."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from randsweep import axes, columns, reader, summary
from randsweep.files import PathLike

if TYPE_CHECKING:
    import xarray as xr

Names = str | Iterable[str]


class Results:
    """A sweep as it was when `load` read it. No file is held open.

    `points` has one row a point, and the file's columns:

    - Its index, `row`, is the row in the file. With several files the count runs on from one to
      the next; `file` (an index into `paths`) and `file_row` say where a point lies.
    - `status` is "pending", "done" or "failed", and `reason` names the cause of a failure.
    - A parameter that a point does not use is missing. That makes a column of integers float.
    - Metrics are floats, and NaN unless the point is done.
    """

    def __init__(self, points: pd.DataFrame, sources: Sequence[reader.Source]) -> None:
        self.points = points
        self._sources = sources

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        counts = self.points["status"].value_counts()
        states = "".join(f", {counts[word]} {word}" for word in reader.STATUSES if word in counts)
        return f"<Results: {len(self)} points{states}; swept: {', '.join(self.swept) or 'nothing'}>"

    @property
    def paths(self) -> list[Path]:
        return [source.path for source in self._sources]

    @property
    def job_text(self) -> str:
        """The latest job of each file. Jobs that differ are joined as YAML documents."""
        return "\n---\n".join(dict.fromkeys(source.job_text for source in self._sources))

    @property
    def runs(self) -> pd.DataFrame:
        """One row a run. Its `file` and `run` are those of the points that it computed."""
        tables = [source.runs.assign(file=i) for i, source in enumerate(self._sources)]
        return pd.concat([t for t in tables if len(t)] or tables, ignore_index=True)

    @property
    def done(self) -> pd.DataFrame:
        return self.points[self.points["status"] == "done"]

    @property
    def failed(self) -> pd.DataFrame:
        return self.points[self.points["status"] == "failed"]

    @cached_property
    def parameters(self) -> list[str]:
        """The parameters that some point uses."""
        return [name for name in columns.PARAMETERS if self.points[name].notna().any()]

    @cached_property
    def metrics(self) -> list[str]:
        """The results that some point has."""
        return [name for name in columns.METRICS if self.points[name].notna().any()]

    @cached_property
    def swept(self) -> list[str]:
        """The parameters that tell the settings apart, pending ones included.

        Left out are seeds and fold, whatever the `label` settles, and what follows from other
        parameters, such as M from `M_ratio`, or D from `data`.
        """
        return axes.swept(self.points)

    def where(self, **values: Any) -> "Results":
        """The points with these values, which may be none.

        A list matches any of its items, and None an unused parameter. Write `lambda_` for `lambda`.
        """
        keep = np.ones(len(self), bool)
        for name, wanted in values.items():
            keep &= _matches(self.points[self._column(name)], wanted)
        return Results(self.points[keep], self._sources)

    def spectrum(self, row: int) -> NDArray[np.float64]:
        """Reads the stored singular values of a done point, descending. `row` indexes `points`."""
        if row not in self.points.index:
            raise ValueError(f"there is no row {row} among these points")
        point: Any = self.points.loc[row]
        if point["status"] != "done":
            raise ValueError(f"row {row} has no spectrum: its status is {point['status']}")
        return reader.read_spectrum(self.paths[point["file"]], point["file_row"], point["id"])

    def summary(
        self,
        metric: str,
        by: Names | None = None,
        *,
        quantiles: Sequence[float] = summary.QUANTILES,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """One sorted row for each combination of `by`, by default for each setting.

        The columns are those of `by`, then n, mean, sd, median, min, the quantiles (q05 and so on),
        max, and ci_low and ci_high: Student's interval for the mean. `n` counts the points that
        have the metric, and may be 0.
        """
        points = axes.by_setting(self.points) if by is None else self.points
        keys = self.swept if by is None else self._columns(by)
        return summary.summarise(points, self._metric(metric), keys, quantiles, confidence)

    def compare(
        self,
        metric: str,
        a: Mapping[str, Any],
        b: Mapping[str, Any],
        by: Names | None = None,
        *,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """Compares two selections, each as for `where`, seed by seed.

        There is one row for each combination of `by`, by default of all that is swept in either.
        The columns are those of `by`, then n (seeds done in both), mean_a, mean_b, a_lower and
        b_lower (counts of seeds), and for a - b its mean `difference`, sd, ci_low, ci_high and the
        two-sided p of the paired t-test.
        """
        first, second = self.where(**a), self.where(**b)
        for side, values in ((first, a), (second, b)):
            if not len(side):
                raise ValueError(f"no point has {dict(values)}")
        if len(first.points.index.intersection(second.points.index)):
            raise ValueError(f"{dict(a)} and {dict(b)} select some of the same points")
        free = list(dict.fromkeys(first.swept + second.swept))
        named = self._columns([*a, *b])
        return summary.compare(
            axes.by_setting(first.points),
            axes.by_setting(second.points),
            self._metric(metric),
            seeds=[name for name in columns.SEEDS if name == "seed" or name not in named],
            axes=free,
            by=free if by is None else self._columns(by),
            confidence=confidence,
        )

    def to_xarray(self, metrics: Names | None = None) -> "xr.Dataset":
        """The metrics on a grid over `swept` and `seed`, and `data_seed` and `fold` if they vary.

        A cell without a point has NaN metrics, the `status` "absent" and the `row` -1. Points that
        do not use a swept parameter lie at its coordinate NaN, or "" for text.
        """
        from randsweep import grid  # xarray is slow to import, and nothing else needs it

        names = self.metrics if metrics is None else map(self._metric, self._columns(metrics))
        return grid.to_dataset(axes.by_setting(self.points), self.swept, list(names))

    def _column(self, name: str) -> str:
        return columns.find(name, self.points.columns)

    def _columns(self, names: Names) -> list[str]:
        return list(dict.fromkeys(map(self._column, [names] if isinstance(names, str) else names)))

    def _metric(self, name: str) -> str:
        name = self._column(name)
        if name in columns.PARAMETERS or not pd.api.types.is_numeric_dtype(self.points[name]):
            raise ValueError(f'"{name}" is not a metric; these points have {self.metrics}')
        return name


def load(*paths: PathLike, all: bool = False) -> Results:
    """Reads results files, also while a run writes them. Spectra stay on disk until asked for.

    A point in several files counts once: done before failed before pending, then the first.
    `all` includes finished points that have left their job.
    """
    if not paths:
        raise TypeError("load needs the path of at least one results file")
    sources, tables = [], []
    for i, path in enumerate(dict.fromkeys(Path(p).expanduser().absolute() for p in paths)):
        source, table = reader.read(path)
        sources.append(source)
        tables.append(table.assign(file=i, file_row=np.arange(len(table))))
    points = pd.concat(tables, ignore_index=True).rename_axis("row")
    if not all and not points["in_job"].all():
        points = points[points["in_job"]]
    if len(tables) > 1:
        merit = points["status"].map({"done": 0, "failed": 1, "pending": 2})
        ids = points["id"].iloc[np.argsort(merit.to_numpy(), kind="stable")]
        points = points.loc[ids.drop_duplicates().index.sort_values()]
    return Results(points, sources)


def _matches(column: "pd.Series[Any]", wanted: Any) -> NDArray[np.bool_]:
    numeric = pd.api.types.is_numeric_dtype(column)
    found = np.zeros(len(column), bool)
    for value in wanted if pd.api.types.is_list_like(wanted) else [wanted]:
        if pd.isna(value):
            found |= column.isna().to_numpy()
        elif isinstance(value, numbers.Real | np.bool_):
            # rcond and spectrum are text, since they hold words as well as numbers.
            values = column if numeric else pd.to_numeric(column, errors="coerce")
            # A value of a logarithmic range may differ in its last digits from the one typed.
            tolerance = 0 if column.name in columns.SEEDS else 1e-13
            found |= np.isclose(values.to_numpy(float), float(value), rtol=tolerance, atol=0)
        elif numeric:
            raise ValueError(f"{column.name} holds numbers, so it cannot equal {value!r}")
        else:
            found |= (column == value).to_numpy()
    return found
