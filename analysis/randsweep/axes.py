"""Works out from a table of points what was swept."""

from collections.abc import Sequence

import pandas as pd

from randsweep.columns import PARAMETERS, SEEDS

_CANDIDATES = [name for name in PARAMETERS if name not in (*SEEDS, "loo", "spectrum")]

# Where a job leaves these out, the program works them out from others.
_SOURCES = {
    "D": ["data_spec"],
    "N": ["data_spec", "fold"],
    "N_test": ["data_spec", "fold"],
    "center_y": ["data_spec"],
    "anchor": ["init"],
    "neighbours": ["init", "D"],
    "M": ["M_ratio", "N"],
}


def combinations(points: pd.DataFrame, names: Sequence[str]) -> int:
    """How many distinct rows these columns have. A missing value counts as a value."""
    return len(points[list(names)].drop_duplicates()) if names else min(len(points), 1)


def determine(points: pd.DataFrame, sources: Sequence[str], name: str) -> bool:
    """Whether points that agree in `sources` agree in `name`."""
    return combinations(points, [*sources, name]) == combinations(points, sources)


def swept(points: pd.DataFrame) -> list[str]:
    """The parameters that tell the settings apart, in the order of the file's columns."""
    points = points.loc[~points.duplicated(["setting", "label", "fold"])]
    varying = [name for name in _CANDIDATES if points[name].nunique(dropna=False) > 1]
    chosen = [name for name in varying if _is_axis(points, name)]
    # A parameter with one value is an axis if nothing else says where it is used, as with
    # poly_tol: [none, 1e-4].
    settings = points.drop_duplicates(["setting", "label"])
    for name in varying:
        if name not in chosen and not determine(settings, chosen, name):
            chosen.append(name)
    return [name for name in varying if name in chosen]


def _is_axis(points: pd.DataFrame, name: str) -> bool:
    if name in ("label", "data_spec"):
        return name == "label"  # a spec holds a path, so it also differs where a table was moved
    sources = _SOURCES.get(name, [])
    if name == "M" and points["M_ratio"].isna().all():
        sources = []
    return points[name].nunique() > 1 and not determine(points, ["label", *sources], name)


def by_setting(points: pd.DataFrame) -> pd.DataFrame:
    """The points, with the sizes that unequal folds vary at their least in each setting."""
    if points["fold"].isna().all():
        return points
    least = points.groupby("setting")[["N", "N_test", "M"]].transform("min")
    return points.assign(N=least["N"], N_test=least["N_test"], M=least["M"])
