"""Runs one job with one contender."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import h5py

from contenders import ENVIRONMENT, command_of

COLUMNS = "status", "seconds", "ranks", "seed", "rmse_train", "rmse_test", "rmse_loo"


class Timing(NamedTuple):
    seconds: float  # from starting the command to its exit
    peak_megabytes: float  # resident, of its largest process
    columns: dict
    log: str


def time_command(command, log, environment):
    start = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen(
            [str(word) for word in command],
            env=ENVIRONMENT | os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        # The peak is that of the largest descendant, but never under the size of this process.
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(process.args)} failed:\n{log.read_text()}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def time_job(contender, job, options, **environment):
    with tempfile.TemporaryDirectory() as folder:
        job_file, results, log = (Path(folder, name) for name in ("job.json", "out.h5", "log"))
        job_file.write_text(json.dumps(job))
        cost = time_command(command_of(contender, job_file, results, options), log, environment)
        with h5py.File(results) as file:
            columns = {name: file[name][()] for name in COLUMNS if name in file}
        return Timing(*cost, columns, log.read_text())
