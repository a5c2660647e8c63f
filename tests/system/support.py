"""Runs the real program, and reads what it writes.

CTest sets RANDSWEEP to the program and RANDSWEEP_MPIEXEC to the launcher that CMake found. Under
plain pytest they default to build/randsweep and mpiexec.
"""

import contextlib
import csv
import io
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RANDSWEEP", ROOT / "build" / "randsweep")).resolve()
MPIEXEC = os.environ.get("RANDSWEEP_MPIEXEC", "mpiexec")
TIMEOUT_SECONDS = 120
PENDING, DONE, FAILED = range(3)

# Variables, since other MPIs ignore them where they would reject flags. They let Open MPI 4 and 5
# run as root, in containers and on too few cores, and start and stop without delay. The last three
# make MPICH sleep while it waits, or its ranks would spin on each other's cores.
LAUNCHER_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE": "1",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT": "10",
    "MPIR_CVAR_ENABLE_HEAVY_YIELD": "1",
}


@contextlib.contextmanager
def started(*arguments, ranks=None, cwd=None, env=None, prefix=(), hosts=None):
    """The running program, ended on leaving. With `ranks` None there is no launcher.

    `prefix` is a command that runs all the rest.
    """
    launcher = [MPIEXEC, "-n", ranks] if ranks else []
    launcher += ["-host", ",".join(hosts)] if hosts else []
    environment = {**(LAUNCHER_ENVIRONMENT if ranks else {}), **os.environ, **(env or {})}
    with (
        # Open MPI keeps session files there: parallel tests must not share them, nor killed ones
        # leave them behind.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            [str(word) for word in (*prefix, *launcher, PROGRAM, *arguments)],
            cwd=cwd,
            env={**environment, "TMPDIR": scratch},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            _end(process)


def _end(process):
    # SIGTERM first: a launcher that is killed outright may leave its ranks behind.
    for number in (signal.SIGTERM, signal.SIGKILL):
        if process.poll() is None:
            os.killpg(process.pid, number)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)


def randsweep(*arguments, expect=0, **options):
    """Runs a command to its end, and checks its exit status. `options` are those of `started`."""
    with started(*arguments, **options) as process:
        out, err = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == expect, (
        f"{shlex.join(process.args)} exited with {process.returncode}, not {expect}\n{out}{err}"
    )
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def write_job(folder, job, name="job"):
    """`job` is YAML text, or a dict."""
    path = Path(folder) / f"{name}.yaml"
    path.write_text(job if isinstance(job, str) else json.dumps(job), encoding="utf-8")
    return path


def sweep(folder, job, *arguments, name="job", **options):
    """Runs `job` into `name`.h5 in `folder`, and reads that."""
    path = write_job(folder, job, name)
    results = path.with_suffix(".h5")
    randsweep("run", path, "-o", results, *arguments, **options)
    return Results(results)


def csv_rows(*arguments):
    """The CSV that a command prints, as a dict a row."""
    return list(csv.DictReader(io.StringIO(randsweep(*arguments).stdout)))


def _read(dataset):
    return dataset.asstr("utf-8")[()] if dataset.dtype.kind == "S" else dataset[()]


class Results:
    """A results file as it was at one moment. `results["rank"]` is a column."""

    def __init__(self, path):
        self.path = Path(path)
        with h5py.File(path, "r") as file:
            status = file["status"][()]  # first, or a live file may show done rows without values
            self.columns = {name: _read(file[name]) for name in file if name != "sv"}
            self.columns["status"] = status
            self.attrs = dict(file.attrs)

    def __len__(self):
        return len(self["status"])

    def __getitem__(self, name):
        return self.columns[name]

    def rows(self, **values):
        """The rows whose columns have these values."""
        matches = np.ones(len(self), bool)
        for name, value in values.items():
            matches &= self[name] == value
        return np.flatnonzero(matches)

    def row(self, **values):
        """The only such row."""
        (row,) = self.rows(**values)
        return row

    def spectrum(self, row):
        start = self["spectrum_start"][row]
        return self["singular_values"][start : start + self["spectrum_count"][row]]

    def model(self, row=0):
        """The arrays of the point's model file, with its data."""
        path = self.path.with_suffix(".model.h5")
        randsweep("model", self.path, "--row", row, "--with-data", "-o", path)
        model = read_model(path)
        path.unlink()
        return model


def read_model(path):
    with h5py.File(path, "r") as file:
        return {name: _read(file[name]) for name in file}


def wait_for_results(process, path, done):
    """The file of a running sweep, once at least `done` points are done."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        assert process.poll() is None, f"the run ended early\n{process.stderr.read()}"
        if path.exists() and len((results := Results(path)).rows(status=DONE)) >= done:
            return results
        time.sleep(0.05)
    raise TimeoutError(f"{path} never held {done} finished points")


def assert_kept(before, after):
    """Every point that was done in `before` is in `after`, bit for bit and not computed again."""
    for old in before.rows(status=DONE):
        new = after.row(id=before["id"][old])
        for name in ("status", "run", "seconds", "setting", "rank", "rmse_train", "rmse_test"):
            np.testing.assert_equal(after[name][new], before[name][old], err_msg=name)
        np.testing.assert_array_equal(after.spectrum(new), before.spectrum(old))
