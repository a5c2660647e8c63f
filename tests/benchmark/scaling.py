"""How much of a run is not computing. Times run from the launcher's start to its exit, and are set
against the seconds that the results file gives for each point."""

import sys
from typing import NamedTuple

from timing import time_job
from workloads import WORKLOADS

TINY = {"target": "chirp", "D": 1, "N": 20, "N_test": 20, "M": 5}
ROW = "{:<10}{:>9}{:>10}{:>19}{:>8}{:>9}"
DONE = 1


class Run(NamedTuple):
    seconds: float
    computing: float  # seconds a core
    peak_megabytes: float  # of the largest process, so no less than rank 0's


def run(name, job, seeds, options):
    seeded = {**job, "seed": {"from": 1, "to": seeds}}
    seconds, peak, columns, _ = time_job("randsweep", seeded, options)
    status, shares, ranks = columns["status"], columns["seconds"], columns["ranks"]
    if len(status) < seeds or (status != DONE).any():
        sys.exit(f"{name}: not every point was computed")
    computing = (shares * ranks).sum() / options.cores
    figures = f"{seconds:.2f}", f"{computing:.2f}", f"{computing / seconds:.1%}", f"{peak:.0f}"
    print(ROW.format(name, len(status), *figures), flush=True)
    return Run(seconds, computing, peak)


def meets_targets(options):
    print(ROW.format("job", "points", "seconds", "computing a core", "busy", "peak MB"), flush=True)
    jobs = WORKLOADS["dudek"].jobs
    dudek = [run(name, job, options.seeds or 10, options) for name, job in jobs.items()]
    tenth = run("tiny", TINY, max(options.points // 10, 1), options)
    tiny = run("tiny", TINY, options.points, options)
    busy = sum(job.computing for job in dudek) / sum(job.seconds for job in dudek)
    limits = [
        ("Dudek: % of the time not computing", 100 * (1 - busy), 5),
        ("tiny: time / computing a core", tiny.seconds / tiny.computing, 2),
        ("tiny: time / time of a tenth", tiny.seconds / tenth.seconds, 12),
        ("tiny: peak MB", tiny.peak_megabytes, 1000),
    ]
    print()
    for what, figure, most in limits:
        print(f"{what:<36}{figure:>8.2f}  at most {most:<6}{'met' if figure <= most else 'MISSED'}")
    return all(figure <= most for _, figure, most in limits)
