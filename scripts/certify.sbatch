#!/bin/sh
#SBATCH --job-name=ulpgate
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=TERM@60
# A run over a Slurm allocation, with a part for each task:
#   sbatch --nodes=4 --ntasks-per-node=8 --gpus-per-node=8 --cpus-per-task=12 --time=8:00:00 \
#       certify.sbatch FOLDER --level full [OPTION]... [PATTERN]...
# Every node must see FOLDER. If time runs out, the same command goes on from where this one stopped.
folder=${1:?usage: sbatch [SLURM OPTION]... certify.sbatch FOLDER [OPTION]... [PATTERN]...}
shift
ulpgate=${ULPGATE:-ulpgate}
mkdir -p "$folder" || exit 2

# Reports of an earlier job must not stand in for parts that this one loses. Progress makes them again.
rm -f "$folder"/part-*.json "$folder"/report.json "$folder"/report.xml "$folder"/report.html

# A part that finds a failure exits with 1, which must not stop the others. The merge gives the verdict.
srun --kill-on-bad-exit=0 --wait=0 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    "$ulpgate" --shard auto --resume "$folder/progress" --json "$folder/part-{shard}.json" "$@"

exec "$ulpgate" --merge "$folder"/part-*.json \
    --json "$folder/report.json" --junit "$folder/report.xml" --html "$folder/report.html"
