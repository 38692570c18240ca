#!/usr/bin/env bash
# A chain of Slurm jobs for a run that outlasts the queue's time limit, or a node. Change the lines below to suit
# the site, as later jobs do not get the options of sbatch, and submit it with your command:
#   sbatch chain.slurm simwarp line plant.toml --checkpoint saved --json results.json
#SBATCH --job-name=simwarp
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --hint=nomultithread
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --no-requeue
set -euo pipefail

# module load gcc openmpi

if [[ " $*" != *" --checkpoint"* ]]; then
  echo "chain: the command needs --checkpoint DIR, or every job would start from time 0" >&2
  exit 2
fi

# The next job is queued first, as this one may not live to do it. It runs only if this one fails.
jobs_left=$((${SIMWARP_JOBS_LEFT:-50} - 1))
next=
if ((jobs_left > 0)); then
  next=$(SIMWARP_JOBS_LEFT=$jobs_left sbatch --parsable --dependency="afternotok:$SLURM_JOB_ID" \
    --kill-on-invalid-dep=yes "$0" "$@")
fi

# Some sites need --mpi=pmix, or mpirun instead.
status=0
srun --kill-on-bad-exit "$@" || status=$?

# 4 is a stop with a checkpoint, and above 128 a kill. Any other failure would only come again.
if [[ -n $next ]] && ((status != 4 && status <= 128)); then scancel "${next%%;*}"; fi
exit "$status"
