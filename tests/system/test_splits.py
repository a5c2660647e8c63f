"""Folds, validation rows, classes and several outputs, and what the fit may see of them."""

import numpy as np
import pytest

from oracle import check_points, design_matrix, point_at, rms
from support import csv_rows, randsweep, sweep, write_job
from test_loo import by_brute_force

ROUTES = [(None, "auto"), (None, "reference"), (3, "scalapack")]
PARTS = ("train", "val", "test")


def save(folder, header, rows):
    lines = [",".join("" if cell != cell else str(cell) for cell in row) for row in rows]
    (folder / "t.csv").write_text("\n".join([header, *lines]) + "\n")


def numbered(count):
    """Three inputs, and the row's number as its target."""
    return np.c_[np.random.default_rng(0).normal(size=(count, 3)), np.arange(count)]


def rows_in(model, part):
    return model[f"y_{part}"][:, 0].astype(int)


def predict(results, row, model, part):
    H = design_matrix(point_at(results, row), model, model[f"X_{part}"])
    return H @ model["beta"] + model["y_offset"]


def test_folds_cover_the_table_once_for_each_seed(tmp_path):
    save(tmp_path, "a,b,c,y", numbered(47))
    data = {"file": "t.csv", "folds": 3, "validation_fraction": 0.2}
    results = sweep(tmp_path, {"data": data, "M": 5, "seed": [1, 2]}, ranks=2)
    tested = {1: [], 2: []}
    for row in range(len(results)):
        model = results.model(row)
        parts = [rows_in(model, part) for part in PARTS]
        assert sorted(np.concatenate(parts)) == list(range(47))
        assert [len(part) for part in parts] == [results["N"][row], 6, results["N_test"][row]]
        error = rms(predict(results, row, model, "val") - model["y_val"])
        assert results["rmse_val"][row] == pytest.approx(error)
        tested[results["seed"][row]] += list(parts[2])
    assert sorted(tested[1]) == sorted(tested[2]) == list(range(47))
    assert set(tested[1][:16]) != set(tested[2][:16])
    assert sorted(results["fold"]) == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize("keys", [{"M": 5}, {"M": 5, "N": 31}, {"M_ratio": 1}])
def test_unequal_folds_are_one_setting(tmp_path, keys):
    save(tmp_path, "a,b,c,y", numbered(47))
    results = sweep(tmp_path, {"data": {"file": "t.csv", "folds": 3}, **keys})
    assert len(set(results["id"])) == 3
    assert len(set(results["setting"])) == 1
    assert [row["n"] for row in csv_rows("show", results.path, "--csv")] == ["3"]


def test_more_rows_than_a_fold_leaves_are_refused(tmp_path):
    save(tmp_path, "a,b,c,y", numbered(47))
    job = write_job(tmp_path, {"data": {"file": "t.csv", "folds": 3}, "M": 5, "N": 32})
    assert "31 training rows in fold 1" in randsweep("plan", job, expect=2).stderr


@pytest.mark.parametrize(("ranks", "solver"), ROUTES)
def test_several_outputs(tmp_path, ranks, solver):
    x = np.random.default_rng(2).uniform(size=(50, 3))
    save(tmp_path, "a,b,c,u,v,w", np.c_[x, np.sin(5 * x) * [1, 3, 0.5] + [0, 40, -3]])
    data = {"file": "t.csv", "y": ["u", "v", "w"]}
    cases = [{"M": 12, "noise": [0, 0.3], "ridge": [0, 1e-2]}, {"M": 60, "ridge": 1e-5}]
    job = {"data": data, "lambda": 4, "loo": True, "cases": cases}
    results = sweep(tmp_path, job, "--solver", solver, ranks=ranks)
    check_points(results)
    assert np.isnan(results["accuracy_test"]).all()
    for row in range(len(results)):
        assert results["rmse_loo"][row] == pytest.approx(by_brute_force(results, row), rel=1e-8)
