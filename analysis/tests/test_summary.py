"""Summaries, comparisons and grids, against NumPy, SciPy's tests and the raw file."""

import shutil

import h5py
import numpy as np
import pytest
from scipy import stats

import randsweep
import support

JOB = {
    "target": "chirp",
    "N": 30,
    "N_test": 20,
    "M": [3, 5],
    "seed": {"from": 1, "to": 6},
    "cases": [{"init": "uniform", "lambda": [1, 8]}, {"init": "dudek"}],
}
DUDEK, UNIFORM = {"init": "dudek"}, {"init": "uniform"}


@pytest.fixture(scope="module")
def raw(run_job):
    return support.Results(run_job(JOB))


@pytest.fixture(scope="module")
def results(raw):
    return randsweep.load(raw.path)


def errors(raw, **values):
    rows = raw.rows(**values)
    return raw["rmse_test"][rows[np.argsort(raw["seed"][rows])]]


def with_pending(raw, rows, folder):
    path = shutil.copy(raw.path, folder)
    with h5py.File(path, "r+") as file:
        file["status"][sorted(rows)] = support.PENDING
    return randsweep.load(path)


def test_summary(raw, results):
    table = results.summary("rmse_test", confidence=0.9)
    assert len(table) == 6
    for row in table.to_dict("records"):
        keys = ["init", "M"] + ["lambda"] * (row["init"] == "uniform")
        x = errors(raw, **{key: row[key] for key in keys})
        expected = {"n": 6, "mean": x.mean(), "sd": x.std(ddof=1), "median": np.median(x)}
        expected |= {"min": x.min(), "max": x.max()}
        expected |= {f"q{q:02}": np.percentile(x, q) for q in (5, 25, 75, 95)}
        expected["ci_low"], expected["ci_high"] = stats.ttest_1samp(x, 0).confidence_interval(0.9)
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-10)


def test_summary_by_other_keys(raw, results):
    table = results.summary("rmse_test", by="λ", quantiles=[0.025])
    np.testing.assert_array_equal(table[["lambda", "n"]], [[1, 12], [8, 12], [np.nan, 12]])
    assert table["q2.5"][2] == pytest.approx(np.percentile(errors(raw, **DUDEK), 2.5))
    assert list(results.summary("rank", by=[])["mean"]) == pytest.approx([raw["rank"].mean()])
    assert results.where(M=4).summary("rank").empty


def test_summary_counts_only_done_points(raw, tmp_path):
    rows = [*raw.rows(init="dudek", M=3), *raw.rows(init="dudek", M=5)[1:]]
    table = with_pending(raw, rows, tmp_path).where(**DUDEK).summary("rmse_test")
    assert list(table["n"]) == [0, 1]
    np.testing.assert_array_equal(table["mean"], [np.nan, errors(raw, init="dudek", M=5)[0]])
    assert table[["sd", "ci_low", "ci_high"]].isna().all(axis=None)


def test_unequal_folds_stay_one_setting(raw):
    results = randsweep.load(raw.path).where(**DUDEK)
    fold = results.points["seed"]
    results.points = results.points.assign(fold=fold, N=30 + fold % 2, seed=1, data_seed=1)
    assert list(results.summary("rank")["n"]) == [6, 6]
    assert dict(results.to_xarray().sizes) == {"M": 2, "seed": 1, "fold": 6}


def assert_paired(row, a, b):
    test = stats.ttest_rel(a, b)
    expected = {"n": len(a), "mean_a": a.mean(), "mean_b": b.mean(), "p": test.pvalue}
    expected |= {"difference": (a - b).mean(), "sd": (a - b).std(ddof=1)}
    expected |= {"a_lower": (a < b).sum(), "b_lower": (b < a).sum()}
    expected["ci_low"], expected["ci_high"] = test.confidence_interval()
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("order", [1, -1])
def test_compare_with_an_axis_on_one_side(raw, results, order):
    table = results.compare("rmse_test", *[UNIFORM, DUDEK][::order])
    assert len(table) == 4
    for row in table.to_dict("records"):
        uniform = errors(raw, M=row["M"], **{"lambda": row["lambda"]})
        assert_paired(row, *[uniform, errors(raw, M=row["M"], **DUDEK)][::order])


def test_pooled_pairs_count_once_a_seed(raw, results):
    (row,) = results.compare("rmse_test", {"lambda": 8}, DUDEK, by=[]).to_dict("records")
    sides = ({"lambda": 8}, DUDEK)
    assert_paired(row, *[(errors(raw, M=3, **s) + errors(raw, M=5, **s)) / 2 for s in sides])


def test_compare_uses_seeds_done_on_both_sides(raw, tmp_path):
    rows = [raw.row(M=3, seed=1, **DUDEK), raw.row(M=5, seed=6, **DUDEK)]
    results = with_pending(raw, rows, tmp_path).where(**DUDEK)
    (row,) = results.compare("rmse_test", {"M": 3}, {"M": 5}).to_dict("records")
    assert_paired(row, errors(raw, M=3, **DUDEK)[1:5], errors(raw, M=5, **DUDEK)[1:5])


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda r: r.summary("rmse_tset"), 'did you mean "rmse_test"'),
        (lambda r: r.summary("M"), "not a metric"),
        (lambda r: r.summary("rank", confidence=95), "between 0 and 1"),
        (lambda r: r.summary("rank", quantiles=[50]), "between 0 and 1"),
        (lambda r: r.compare("rank", {"M": 4}, {"M": 3}), "no point has"),
        (lambda r: r.compare("rank", {"M": 3}, DUDEK), "same points"),
        (lambda r: r.compare("rank", {"seed": 1}, {"seed": 2}), "no points that agree in seed"),
    ],
)
def test_bad_questions_are_refused(results, ask, words):
    with pytest.raises(ValueError, match=words):
        ask(results)


def test_every_point_has_its_cell(raw, results):
    grid = results.to_xarray()
    assert dict(grid.sizes) == {"init": 2, "lambda": 3, "M": 2, "seed": 6}
    for row in range(len(raw)):
        cell = grid.sel({name: raw[name][row] for name in grid.sizes})
        for name in ("rmse_test", "rank", "anchor", "N", "data_seed"):
            assert cell[name] == raw[name][row], name
        assert cell["row"] == row
    absent = grid["status"] == "absent"
    assert absent.sum() == 72 - len(raw)
    assert (absent == grid["rmse_test"].isnull()).all()
    assert (absent == (grid["row"] == -1)).all()


def test_a_data_seed_of_its_own_is_a_dimension(run_job):
    job = {"target": "chirp", "M": 3, "seed": [1, 2], "data_seed": [1, 2, 3]}
    grid = randsweep.load(run_job(job)).to_xarray("rank")
    assert dict(grid.sizes) == {"seed": 2, "data_seed": 3}
    assert list(grid) == ["rank", "status", "row"]


def test_a_huge_grid_is_refused(run_job):
    cases = [{"M": i, "N": i, "lambda": i, "noise": i, "ridge": i} for i in range(1, 61)]
    results = randsweep.load(run_job({"target": "chirp", "N_test": 5, "cases": cases}))
    with pytest.raises(ValueError, match=r"777,600,000 cells for 60 points.*where\(\)"):
        results.to_xarray()
