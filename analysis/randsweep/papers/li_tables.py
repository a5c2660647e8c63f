"""The tables of Li et al., one quantity a row. Ours are medians over the seeds."""

import math
from collections.abc import Mapping

import pandas as pd

from randsweep.papers import published
from randsweep.papers.runner import Runner
from randsweep.results import Results


def degrees(runner: Runner) -> pd.DataFrame:
    """The polynomials of Figures 1 and 3, under both readings of the tolerance."""
    rows = []
    for (L, tolerance), P in published.LI_DEGREES.items():
        degree, of_norm = (
            runner.polynomial(L, tolerance, "--norm", norm, "--csv")["degree"].max()
            for norm in ("mse", "rms")
        )
        rows.append([L, f"{tolerance:.0e}".replace("e-0", "e-"), P, degree + 1, degree, of_norm])
    names = ["L", "ε", "P°, paper", "degree + 1", "degree", "degree if ε bounds the norm"]
    return pd.DataFrame(rows, columns=names)


def table_1(results: Results) -> pd.DataFrame:
    columns = {}
    for scale, paper in published.LI_TABLE_1.items():
        ours = _medians(results.where(lambda_=scale))
        columns[f"λ = {scale}"] = {
            **_ranks(paper, ours),
            "training RMSE, paper": paper.rmse_train,
            "training RMSE, ours": ours["rmse_train"],
        }
    return _table(columns)


def table_2(results: Results) -> pd.DataFrame:
    columns = {}
    for D, paper in published.LI_TABLE_2.items():
        ours = _medians(results.where(D=D, label="polynomial"))
        logistic = _medians(results.where(D=D, label="logistic"))
        good = ours["degree"] + 2
        bad = _monomials(D, ours["degree"] + 1) - good
        columns[f"D = {D}"] = {
            **_ranks(paper, ours),
            "GF, paper": paper.good_features,
            "GF at degree + 1": good,
            "GF at the degree": ours["good_features"],
            "BF, paper": paper.bad_features,
            "BF at degree + 1": bad,
            "BF at the degree": ours["bad_features"],
            "GF/(GF+BF), paper": paper.good_share,
            "GF/BF at degree + 1": good / bad,
            "GF/(GF+BF) at degree + 1": good / (good + bad),
            "e₁ (polynomial), paper": paper.rmse_polynomial,
            "e₁ (polynomial), ours": ours["rmse_train"],
            "e₂ (logistic), paper": paper.rmse_logistic,
            "e₂ (logistic), ours": logistic["rmse_train"],
        }
    return _table(columns)


def _ranks(
    paper: published.LambdaRow | published.InputsRow, ours: "pd.Series[float]"
) -> dict[str, float]:
    monomials = _monomials(ours["D"], ours["degree"] + 1)
    return {
        "approximate rank, paper": paper.rank_approx,
        "approximate rank, ours": ours["rank_approx"],
        "P°, paper": paper.P,
        "degree + 1, ours": ours["degree"] + 1,
        "rank bound, paper": paper.rank_bound,
        "rank bound at degree + 1": min(monomials, ours["M"], ours["N"]),
        "rank bound at the degree": ours["rank_bound"],
        "rank, ours": ours["rank"],
    }


def _monomials(D: float, degree: float) -> float:
    return math.nan if math.isnan(D + degree) else math.comb(int(D + degree), int(degree))


def _medians(results: Results) -> "pd.Series[float]":
    """All NaN where no point is done."""
    return results.done.select_dtypes("number").astype(float).median()


def _table(columns: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    return pd.DataFrame(columns).rename_axis("quantity").reset_index()
