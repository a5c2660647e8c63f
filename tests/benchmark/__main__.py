"""Times randsweep beside other ways to run the same sweeps, on the same cores.

After ./quickstart test: .venv/bin/python tests/benchmark dudek --seeds 2
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
import threadpoolctl

from contenders import CONTENDERS, ENVIRONMENT
from workloads import WORKLOADS, points_of

ROW = "{:<10}{:<12}{:>7}{:>10}{:>8}{:>12}{:>11}{:>13}{:>9}"
HEADINGS = "job,contender,points,seconds,ratio,mean train,mean test,median test,peak MB"


class Measurement(NamedTuple):
    seconds: float  # from starting the command to its exit
    peak_megabytes: float  # resident, of its largest process
    train: np.ndarray
    test: np.ndarray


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


def measure(contender, job, options):
    with tempfile.TemporaryDirectory() as folder:
        job_file, results, log = (Path(folder, name) for name in ("job.json", "out.h5", "log"))
        job_file.write_text(json.dumps(job))
        cost = time_command(CONTENDERS[contender](job_file, results, options), log)
        with h5py.File(results) as file:
            train, test = file["rmse_train"][()], file["rmse_test"][()]
    if len(test) != len(list(points_of(job))) or not np.isfinite([train, test]).all():
        sys.exit(f"{contender} did not give finite errors for every point")
    return Measurement(*cost, train, test)


def total_of(measurements):
    seconds, peaks, trains, tests = zip(*measurements, strict=True)
    return Measurement(sum(seconds), max(peaks), np.concatenate(trains), np.concatenate(tests))


def print_rows(name, measurements):
    first = next(iter(measurements.values()))
    for contender, (seconds, peak, train, test) in measurements.items():
        times = f"{seconds:.2f}", f"{first.seconds / seconds:.2f}x"
        errors = (f"{error:.4g}" for error in (train.mean(), test.mean(), np.median(test)))
        print(ROW.format(name, contender, len(test), *times, *errors, f"{peak:.0f}"), flush=True)


def print_machine(options):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    print(f"{model[1] if model else os.uname().machine}, {options.cores} cores, {memory:.0f} GiB")
    for blas in threadpoolctl.ThreadpoolController().select(user_api="blas").info():
        library = f"{blas['internal_api']} {blas['version']}"
        print(f"NumPy {np.__version__}, {library}, kernels {blas.get('architecture', 'unknown')}")
    print(subprocess.check_output([options.program, "--version"], text=True))


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options():
    parser = argparse.ArgumentParser(prog="python tests/benchmark", description=__doc__)
    add = parser.add_argument
    add("workload", nargs="?", choices=WORKLOADS, default="dudek")
    add("--seeds", type=positive, default=2, help="seeds a setting (default 2; Dudek used 100)")
    add("--cores", type=positive, default=len(os.sched_getaffinity(0)), help="default: all")
    add("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    add("--program", type=Path, default=Path(__file__).resolve().parents[2] / "build/randsweep")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; run ./quickstart build, or give --program")
    return options


def main():
    options = parse_options()
    print_machine(options)
    print(f"{options.workload}, {options.seeds} seeds; errors are RMSE, and memory is per process")
    print(ROW.format(*HEADINGS.split(",")), flush=True)
    jobs = []
    for name, job in WORKLOADS[options.workload].items():
        seeded = {**job, "seed": list(range(1, options.seeds + 1))}
        jobs.append({who: measure(who, seeded, options) for who in options.contenders})
        print_rows(name, jobs[-1])
    print_rows("total", {who: total_of(job[who] for job in jobs) for who in options.contenders})


if __name__ == "__main__":
    main()
