"""Times the reading of a table of 20 columns beside pandas' read_csv, at three sizes.

    python tests/benchmark/reading.py [--rows 1000000]

randsweep's time is that of all of `plan`, from the start of the process. pandas' is that of the one
call, with its default options.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import time_command

PROGRAM = os.environ.get("RANDSWEEP", Path(__file__).resolve().parents[2] / "build" / "randsweep")
ROW = "{:>7}{:>10}{:>12}{:>9}{:>8}{:>14}{:>11}"
# Each in a process of its own, since a child's peak memory is never under that of its parent.
WRITE = """
import sys, numpy as np
values = np.random.default_rng(1).normal(size=(int(sys.argv[2]), 20))
names = ",".join(f"c{i}" for i in range(20))
np.savetxt(sys.argv[1], values, f"%.{sys.argv[3]}g", ",", header=names, comments="")
"""
READ = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start)
"""


def compare(folder, rows, digits):
    table, job, log = (folder / name for name in ("table.csv", "job.yaml", "log"))
    subprocess.run([sys.executable, "-c", WRITE, table, str(rows), str(digits)], check=True)
    job.write_text("data: table.csv\nM: 1\n")
    ours, theirs = [], []
    for _ in range(3):
        ours.append(time_command([PROGRAM, "plan", job], log, {}))
        _, peak = time_command([sys.executable, "-c", READ, table], log, {})
        theirs.append((float(log.read_text()), peak))
    (seconds, peak), (their_seconds, their_peak) = min(ours), min(theirs)
    times = f"{seconds:.2f} s", f"{their_seconds:.2f} s", f"{their_seconds / seconds:.2f}x"
    print(ROW.format(digits, rows, *times, round(peak), round(their_peak)), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=10**6, help="the middle size")
    rows = parser.parse_args().rows
    print(ROW.format("digits", "rows", "randsweep", "pandas", "ratio", "randsweep MB", "pandas MB"))
    with tempfile.TemporaryDirectory() as folder:
        for size, digits in (rows // 4, 6), (rows, 6), (rows * 4, 6), (rows, 17):
            compare(Path(folder), size, digits)


if __name__ == "__main__":
    main()
