"""Runs the examples of docs/analysis.md and docs/other-tools.md."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import randsweep
import support

JOB = {"target": "chirp", "N": 20, "N_test": 20, "lambda": [1, 10, 30], "seed": [1, 2]}


def examples(page, language):
    text = (support.ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def results(tmp_path, monkeypatch):
    """Those of job.h5 in the current folder, which also holds points that have left the job."""
    monkeypatch.chdir(tmp_path)
    support.sweep(tmp_path, {**JOB, "M": 3})
    return randsweep.load(support.sweep(tmp_path, {**JOB, "M": [500, 1000], "label": "λ"}).path)


def assert_read(results, labels, means, spectrum):
    assert list(labels) == ["λ"] * len(results)
    np.testing.assert_allclose(means, results.summary("rmse_test", by="M")["mean"], rtol=1e-12)
    np.testing.assert_allclose(spectrum, results.spectrum(0), rtol=1e-12)


def test_the_package(results):
    support.randsweep("model", "job.h5", "--row", 0, "--with-data", "-o", "model.h5")
    names = {}
    exec("\n".join(examples("analysis.md", "python")), names)
    assert names["grid"]["rmse_test"].count() == len(results)
    assert names["residuals"].shape == (20, 1)


def test_h5py_and_xarray(results):
    with_h5py, with_xarray = examples("other-tools.md", "python")
    for code in (with_h5py, with_xarray):
        names = {}
        exec(code, names)
        assert_read(results, names["labels"], names["means"], names["spectrum"])


def test_r(results):
    def run_r(code):
        return subprocess.run(["Rscript", "-"], input=code, capture_output=True, encoding="utf-8")

    if not shutil.which("Rscript") or run_r("library(hdf5r)").returncode:
        pytest.skip("needs R with hdf5r")
    (code,) = examples("other-tools.md", "r")
    code += 'options(digits = 17); for (x in list(labels, means, spectrum)) cat(x, "\\n")\n'
    run = run_r(code)
    assert run.returncode == 0, run.stderr
    labels, means, spectrum = (line.split() for line in run.stdout.splitlines())
    assert_read(results, labels, np.array(means, float), np.array(spectrum, float))
