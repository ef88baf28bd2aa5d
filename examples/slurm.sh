#!/bin/sh
# Splits a tournament over a Slurm job array. The folder OUT must be one that every node shares.
#
#   sbatch examples/slurm.sh examples/battle.ron OUT
#   plotwright report OUT/shard-*
#
# A task that is killed or requeued resumes its own shard; so does submitting the job again.
#SBATCH --job-name=plotwright
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -eu

# The number of shards is the array's last index, so number the array from 1 with no gaps.
exec "${PLOTWRIGHT:-plotwright}" tournament "$1" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_MAX" \
    --out "$2/shard-$SLURM_ARRAY_TASK_ID" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
