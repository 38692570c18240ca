#!/usr/bin/env bash
# A Slurm job that measures strong and weak scaling, from 1 rank up to the whole allocation.
# Change the lines below to suit the site. Submit it from a checkout that is built, or with simwarp-benchmark on the PATH:
#   sbatch --nodes=8 benchmark.slurm [WORKLOAD or OPTION...]
#SBATCH --job-name=simwarp-benchmark
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --hint=nomultithread
#SBATCH --exclusive
#SBATCH --time=04:00:00
set -euo pipefail

# module load gcc openmpi python

ranks=$SLURM_NTASKS
for ((count = 1; count < SLURM_NTASKS; count *= 2)); do ranks+=",$count"; done

if (($# == 0)); then set -- phold-a line; fi

benchmark=scripts/benchmark
if [[ ! -x $benchmark ]]; then benchmark=simwarp-benchmark; fi

# Each run uses as few nodes as it can. Some sites need --mpi=pmix, or 'mpirun -np {ranks}' instead.
"$benchmark" --ranks "$ranks" --scaling both --check-up-to 16 --out "benchmark-$SLURM_JOB_ID" \
  --ranks-per-node "$SLURM_NTASKS_PER_NODE" \
  --launcher 'srun --nodes={nodes} --ntasks={ranks} --cpu-bind=cores' "$@"
