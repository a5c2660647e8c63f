"""Times randsweep beside other ways to run the same sweeps, on the same cores.

After ./quickstart test: .venv/bin/python tests/benchmark dudek --seeds 2
`scaling` times randsweep alone, and exits with 1 if it misses a target.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import threadpoolctl

import scaling
from contenders import CONTENDERS
from timing import time_job
from workloads import SEEDS, WORKLOADS, points_of

ROW = "{:<10}{:<12}{:>7}{:>10}{:>8}{:>12}{:>11}{:>13}{:>9}"
HEADINGS = "job,contender,points,seconds,ratio,mean train,mean test,median test,peak MB"


class Measurement(NamedTuple):
    seconds: float  # from starting the command to its exit
    peak_megabytes: float  # resident, of its largest process
    train: np.ndarray
    test: np.ndarray


def measure(contender, job, options):
    *cost, train, test = time_job(contender, job, options, ["rmse_train", "rmse_test"])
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
    add("workload", nargs="?", choices=[*WORKLOADS, "scaling"], default="dudek")
    add("--seeds", type=positive, help="seeds a setting (default 2; large 1; scaling 10)")
    add("--points", type=positive, default=10**6, help="tiny ones, for scaling (default a million)")
    add("--cores", type=positive, default=len(os.sched_getaffinity(0)), help="default: all")
    add("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    add("--program", type=Path, default=Path(__file__).resolve().parents[2] / "build/randsweep")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; run ./quickstart build, or give --program")
    options.seeds = options.seeds or SEEDS.get(options.workload, 2)
    return options


def main():
    options = parse_options()
    print_machine(options)
    if options.workload == "scaling":
        sys.exit(0 if scaling.meets_targets(options) else 1)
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
