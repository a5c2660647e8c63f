"""The report's tables."""

import numpy as np
import pandas as pd

from randsweep.columns import SEEDS
from randsweep.plots.series import choices, count, describe, first_rows, groups, levels, value_text
from randsweep.plots.style import title
from randsweep.report.settings import CRITERIA, Settings
from randsweep.results import Results

MAX_LISTED = 12


def _listed(column: "pd.Series[float]") -> str:
    words = levels(column.dropna().drop_duplicates())[1]
    if len(words) > MAX_LISTED:
        words = [*words[:4], "…", *words[-2:]]
    return ", ".join(words)


def _values(values: pd.DataFrame) -> pd.DataFrame:
    """Returns parameters as they were typed: four digits could make two values look alike."""
    texts = {}
    for name, column in values.items():
        codes, words = levels(column)
        unused = column.isna().to_numpy() & (value_text(str(name), None) == "none")
        texts[name] = np.where(unused, "", np.array(words, object)[codes])
    return pd.DataFrame(texts, index=values.index)


def ranking(settings: Settings) -> pd.DataFrame:
    """Returns a row for each setting: its values, its criterion, and means of other results."""
    scores = settings.scores
    swept = [name for name in settings.results.swept if name in settings.values]
    table = _values(settings.values[swept].dropna(axis=1, how="all"))
    table["points done"] = scores["done"]
    if (scores["done"] < scores["points"]).any():
        table["of"] = scores["points"]
    criteria = list(scores["criterion"].unique())
    if len(criteria) > 1:
        table["criterion"] = scores["criterion"].map(title)
    name = title(criteria[0]) if len(criteria) == 1 else "value"
    if scores["done"].max() > 1:
        table[[f"mean {name}", "sd", "median"]] = scores[["mean", "sd", "median"]]
    else:
        table[name] = scores["mean"]
    for other in (*CRITERIA, "rank"):
        if [other] != criteria and scores[other].notna().any():
            table[title(other)] = scores[other]
    return table


def every_result(results: Results) -> pd.DataFrame:
    """Returns a row for each result of one setting's points."""
    done = results.done[[name for name in results.metrics if name not in ("route", "ranks")]]
    if len(done) == 1:
        return pd.DataFrame({"result": done.columns, "value": done.iloc[0].to_numpy()})
    table = done.agg(["mean", "std", "min", "median", "max"]).T.rename(columns={"std": "sd"})
    return table.rename_axis("result").reset_index()


def parameters(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the values of each parameter that varies, and of each that is fixed."""
    rows, fixed = [], {}
    for name in results.parameters:
        column = results.points[name]
        if name == "data_seed" and column.equals(results.points["seed"]):
            continue
        if count(results.points, [name]) == 1:
            fixed[name] = value_text(name, column.iloc[0])
        elif name != "data_spec":
            role = "swept" if name in results.swept else "follows from others"
            values = _listed(column) + " (not used by all points)" * bool(column.isna().any())
            rows.append((name, "repeats" if name in SEEDS else role, column.nunique(), values))
    table = pd.DataFrame(rows, columns=["parameter", "role", "count", "values"])
    table = table.sort_values("role", ascending=False, kind="stable")
    return table, pd.DataFrame({"parameter": list(fixed), "value": list(fixed.values())})


def failures(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the failed points counted by reason, with what they share; and one by one."""
    failed = results.failed
    frame = choices(results).loc[failed.index]
    frame = frame[[name for name in results.swept if name in frame]]
    rows = []
    for reason, part in frame.groupby(failed["reason"], sort=False):
        shared = {n: part[n].iloc[0] for n in part if count(part, [str(n)]) == 1}
        rows.append((str(reason).replace("_", " "), len(part), describe(shared)))
    seeds = failed[[name for name in SEEDS if name in results.parameters]]
    each = failed[["id", "reason"]].join(_values(frame.join(seeds)))
    return pd.DataFrame(rows, columns=["reason", "points", "all of them have"]), each


def runs(results: Results) -> pd.DataFrame:
    """Returns a row for each run."""
    table = results.runs
    return pd.DataFrame(
        {
            "file": [results.paths[i].name for i in table["file"]],
            "run": table["run"],
            "started (UTC)": table["start"].dt.strftime("%Y-%m-%d %H:%M:%S"),
            "wall seconds": (table["update"] - table["start"]).dt.total_seconds(),
            "compute seconds": table["seconds"],
            **{name: table[name] for name in ("points", "ranks", "workers", "outcome")},
        }
    )


def software(results: Results) -> pd.DataFrame:
    """Returns a row for each build of the program that ran."""
    table = results.runs[["version", "libraries", "blas", "kernels"]]
    return table.iloc[first_rows(groups(table, list(table.columns)))]
