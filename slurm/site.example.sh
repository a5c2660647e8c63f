# shellcheck shell=bash
# Your cluster's settings. Copy this file to ~/.config/randsweep/site.sh, and edit the copy.
# `randsweep submit` reads it there; before a plain sbatch, `source` it. Jobs inherit what it sets.

# export SBATCH_ACCOUNT=my-project
# export SBATCH_PARTITION=compute
# export SBATCH_TIMELIMIT=12:00:00      # for each start of a job, in place of submit's estimate

# module load gcc openmpi openblas scalapack hdf5       # those that the program was built with
# export PATH=$HOME/randsweep/.conda/bin:$PATH          # or this, if it was built with conda

# What starts the ranks: the mpirun of the program's own MPI, or
# "srun --mpi=pmix" for Open MPI, or "srun --mpi=pmi2" for MPICH.
export RANDSWEEP_LAUNCHER=mpirun

# The program, for a plain sbatch, if it is not on the PATH.
# export RANDSWEEP=$HOME/randsweep/build/randsweep
