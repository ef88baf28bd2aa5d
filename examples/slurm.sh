#!/bin/sh
# Splits a tournament over a Slurm job array. The folder OUT must be one that every node shares.
#
#   sbatch examples/slurm.sh examples/battle.ron OUT
#   plotwright report OUT/shard-*
#
# A task that is killed or requeued resumes its own shard; so does submitting the job again, or
# one task of it, as with `sbatch --array=3`.
#SBATCH --job-name=plotwright
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -eu

# The number of shards is the first array's last index, so number that array from 1 with no gaps.
count="$2/.shards"
if [ ! -s "$count" ]; then
    mkdir -p "$2"
    last=$SLURM_ARRAY_TASK_MAX
    while [ -d "$2/shard-$((last + 1))" ]; do
        last=$((last + 1))
    done
    echo "$last" > "$count.$SLURM_ARRAY_TASK_ID"
    mv "$count.$SLURM_ARRAY_TASK_ID" "$count"
fi

exec "${PLOTWRIGHT:-plotwright}" tournament "$1" \
    --shard "$SLURM_ARRAY_TASK_ID/$(cat "$count")" \
    --out "$2/shard-$SLURM_ARRAY_TASK_ID" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
