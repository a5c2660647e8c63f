"""Who is timed. A contender gives the command that turns a job file into an HDF5 file with the
columns rmse_train and rmse_test. Ratios are to the first that runs."""

import os
import sys
from pathlib import Path

MPIEXEC = os.environ.get("RANDSWEEP_MPIEXEC", "mpiexec")

# Open MPI 4 and 5 otherwise refuse root, and more ranks than physical cores.
ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def numpy_script(job, results, options):
    return [sys.executable, Path(__file__).with_name("baseline.py"), job, results, options.cores]


def randsweep(job, results, options):
    solver = ["--solver", "scalapack"] if options.workload == "large" else []
    return [MPIEXEC, "-n", options.cores, options.program, "run", job, "-o", results, *solver]


CONTENDERS = {"numpy": numpy_script, "randsweep": randsweep}
