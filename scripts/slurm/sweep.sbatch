#!/usr/bin/env bash
# Splits a run over a job array, a shard for each task. From the project's folder:
#   sbatch --array=1-8 --cpus-per-task=64 scripts/slurm/sweep.sbatch DIR [ARGUMENT OF RUN...]
# and afterwards: build/grayset report DIR
# Submit the same command again to finish tasks that ran out of time. GRAYSET names the program.
#
#SBATCH --job-name=grayset
#SBATCH --array=1-3
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
out=${1:?usage: sbatch sweep.sbatch DIR [ARGUMENT OF RUN...]}

# SHARDS is for submitting only some tasks again, as in --array=2,5.
if [ -n "${SHARDS:-}" ]; then
  shard=$SLURM_ARRAY_TASK_ID
else
  SHARDS=$SLURM_ARRAY_TASK_COUNT
  shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
fi

folder=$out/shard-$shard
resume=()
[ ! -e "$folder/machine.csv" ] || resume=(--resume)

# srun does not inherit --cpus-per-task in every release. Threads are pinned inside its binding.
exec srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" --cpu-bind=threads \
  "${GRAYSET:-build/grayset}" run "${@:2}" --shard "$shard/$SHARDS" --out "$folder" "${resume[@]}"
