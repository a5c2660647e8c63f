"""The tables and regressions of Dudek's paper."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from randsweep.papers import published
from randsweep.results import Results

ERRORS = {"rmse_train": "training", "rmse_test": "test"}


def errors(results: Results, paper: Mapping[str, published.Errors]) -> pd.DataFrame:
    """Table 1 or 2: each network at the paper's number of neurons."""
    rows = []
    for label, row in paper.items():
        ours = results.where(label=label, M=row.M).done
        train, test = ours["rmse_train"], ours["rmse_test"]
        rows.append(
            {
                "network": label,
                "M": row.M,
                "training, paper": _spread(row.train, row.train_sd),
                "training, ours": _spread(train.mean(), train.std()),
                "test, paper": _spread(row.test, row.test_sd),
                "test, ours": _spread(test.mean(), test.std()),
                "test median, ours": test.median(),
                "trials": len(ours),
            }
        )
    return pd.DataFrame(rows)


def best_widths(results: Results) -> pd.DataFrame:
    """The M with the lowest test error, by the mean and by the median."""
    rows = []
    for label, widths in (
        results.summary("rmse_test", ["label", "M"]).query("n > 0").groupby("label")
    ):
        row = {"network": label, "best M, paper": published.DUDEK_TABLE_1[str(label)].M}
        for statistic in ("mean", "median"):
            best = widths.sort_values(statistic, kind="stable").iloc[0]
            row |= {f"best M by {statistic}": best["M"], f"its {statistic}": best[statistic]}
        rows.append(row)
    return pd.DataFrame(rows)


def noise_rise(results: Results, metric: str, span: float, statistic: str = "mean") -> pd.DataFrame:
    """RNN1's error above that without noise (`rise`) at each noise `level`, in per cent.

    The level is the width of the noise over `span`, the width of the target's range.
    """
    error = results.where(label="RNN1").done.groupby("noise")[metric].agg(statistic)
    rise = 100 * (error / error.get(0.0, np.nan) - 1)
    return pd.DataFrame({"level": 200 * error.index / span, "rise": rise.to_numpy()}).dropna()


def regression(rise: pd.DataFrame) -> tuple[float, float]:
    """The slope and intercept of the least-squares line through `noise_rise`."""
    if len(rise) < 2:
        return np.nan, np.nan
    slope, intercept = np.polyfit(rise["level"], rise["rise"], 1)
    return slope, intercept


def regressions(results: Results, span: float) -> pd.DataFrame:
    noise_free = results.where(label="RNN1", noise=0).done
    rows = []
    for metric, (slope, intercept) in published.DUDEK_REGRESSIONS.items():
        ours = regression(noise_rise(results, metric, span))
        of_medians = regression(noise_rise(results, metric, span, "median"))
        base = published.DUDEK_NOISE_FREE_TEST if metric == "rmse_test" else np.nan
        rows.append(
            {
                "error": ERRORS[metric],
                "slope, paper": slope,
                "slope, ours": ours[0],
                "slope of our medians": of_medians[0],
                "intercept, paper": intercept,
                "intercept, ours": ours[1],
                "RMSE without noise, paper": base,
                "RMSE without noise, ours": noise_free[metric].mean(),
            }
        )
    return pd.DataFrame(rows)


def data_sets(fresh: Results, fixed: Results) -> pd.DataFrame:
    """The errors with a new data set in each trial, beside those with one for all."""
    rows = []
    for (noise, label), points in fresh.done.groupby(["noise", "label"]):
        row = {"noise": noise, "network": label}
        shared = fixed.where(noise=noise, label=label).done
        for metric, name in ERRORS.items():
            for kind, values in (("one set", shared[metric]), ("new sets", points[metric])):
                row[f"{name}, {kind}"] = _spread(values.mean(), values.std())
        rows.append(row)
    return pd.DataFrame(rows)


def _spread(mean: float, sd: float) -> str:
    return " ± ".join(f"{value:.4f}" for value in (mean, sd) if not np.isnan(value))
