"""Runs one job with one contender."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py

from contenders import CONTENDERS, ENVIRONMENT


def time_command(command, log):
    start = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen(
            [str(word) for word in command],
            env=ENVIRONMENT | os.environ,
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


def time_job(contender, job, options, columns):
    """The seconds from start to exit, the peak MB of the largest process, and these columns."""
    with tempfile.TemporaryDirectory() as folder:
        job_file, results, log = (Path(folder, name) for name in ("job.json", "out.h5", "log"))
        job_file.write_text(json.dumps(job))
        cost = time_command(CONTENDERS[contender](job_file, results, options), log)
        with h5py.File(results) as file:
            return *cost, *(file[column][()] for column in columns)
