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

# A later job is told how many may follow, and what had been saved when the one before it began. These are
# arguments, since a site may keep the environment from a job.
jobs_left=${SIMWARP_JOBS_LEFT:-50}
saved_before=
if [[ ${1-} == --chain ]]; then
  jobs_left=$2
  saved_before=$3
  shift 3
fi

folder=
journal=
before=
for word in "$@"; do
  case $before=$word in
    --checkpoint=*) folder=$word ;;
    --resume=*) journal=$word ;;
    *=--checkpoint=*) folder=${word#*=} ;;
    *=--resume=*) journal=${word#*=} ;;
  esac
  before=${word%%=*}
  if [[ $before != "$word" ]]; then before=; fi
done
if [[ -z $folder ]]; then
  echo "chain: the command needs --checkpoint DIR, or every job would start from time 0" >&2
  exit 2
fi

# It changes with each whole checkpoint, and with each finished run. A journal's heading is shorter than 64 bytes.
saved_so_far() {
  { find "$folder/" ${journal:+"$journal"*} -type f \( -name manifest -o -size +64c \
    \( -name 'journal*' -o -path "$journal*" ! -path "$folder/*" \) \) -printf '%p %s\n' 2>/dev/null || true; } |
    sort | cksum | tr ' ' -
}

saved_at_start=$(saved_so_far)
if [[ $saved_at_start == "$saved_before" ]]; then
  echo "chain: the job before this one saved nothing new, so the chain ends" >&2
  exit 1
fi

# The next job is queued first, as this one may not live to do it. It runs only if this one fails.
next=
if ((jobs_left > 1)); then
  next=$(sbatch --parsable --dependency="afternotok:$SLURM_JOB_ID" --kill-on-invalid-dep=yes \
    "$0" --chain $((jobs_left - 1)) "$saved_at_start" "$@")
fi

# Some sites need --mpi=pmix, or mpirun instead.
status=0
srun --kill-on-bad-exit --export=ALL "$@" || status=$?

# 4 is a stop with a checkpoint, and above 128 a kill. But srun also reports a kill when one rank has failed and
# the others were ended for it, so only progress tells a lost node from a fault that would come again.
if ((status != 0)) && [[ $(saved_so_far) == "$saved_at_start" ]]; then
  echo "chain: this job saved nothing new, so the chain ends" >&2
elif ((status == 4 || status > 128)); then
  exit "$status"
fi
if [[ -n $next ]]; then scancel "${next%%;*}"; fi
exit "$status"
