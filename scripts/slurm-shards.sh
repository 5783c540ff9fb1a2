#!/usr/bin/env bash
# Runs suites as a Slurm job array, waits for it, and merges the shards into DIRECTORY/all.json and
# DIRECTORY/report.html. DIRECTORY must be new, and shared with the nodes.
#
#   slurm-shards.sh SHARD_COUNT DIRECTORY TARGET... [OPTION OF clbench run]...
#
# It exits as `clbench report` does: with 1 if a case failed, or a shard is missing or incomplete.
# sbatch takes its options from the environment: SBATCH_PARTITION, SBATCH_GRES and so on.
#SBATCH --job-name=clbench
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --open-mode=append
set -euo pipefail

exit_with_error() {
  echo "slurm-shards: $*" >&2
  exit 2
}

# An array task gets all its input as arguments, because SBATCH_EXPORT=NONE drops the environment.
if [[ ${1-} == --array-task ]]; then
  shard_count=$2 result_path=$3/shard-$SLURM_ARRAY_TASK_ID.json
  # A requeued task resumes from its journal, which has every case of the interrupted result.
  rm -f -- "$result_path"
  exec "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$shard_count" --resume -o "$result_path"
fi

(($# >= 3)) || exit_with_error "usage: slurm-shards.sh SHARD_COUNT DIRECTORY TARGET... [OPTION]..."
shard_count=$1 directory=$2
shift 2
[[ $shard_count =~ ^[1-9][0-9]*$ ]] ||
  exit_with_error "SHARD_COUNT must be a positive integer, not '$shard_count'"
clbench=$(command -v "${CLBENCH:-clbench}") ||
  exit_with_error "cannot find ${CLBENCH:-clbench}; install it, or set CLBENCH"
command -v sbatch >/dev/null || exit_with_error "cannot find sbatch"

run_command=(env)
for name in CLBENCH_DEVICE CLBENCH_KERNEL_DIR; do
  [[ -z ${!name-} ]] || run_command+=("$name=${!name}")
done
run_command+=("$clbench" run "$@" --run-id "slurm-$HOSTNAME-$(date +%s)-$$")
# Finds an invalid suite or an empty last shard before the job waits in the queue.
"${run_command[@]}" --shard "$shard_count/$shard_count" --dry-run >/dev/null
mkdir -- "$directory" || exit_with_error "DIRECTORY must be new, so that it holds no earlier shards"

# sbatch returns the highest exit code of the tasks, which is 4 if one shard has only skipped cases.
# The merged result shows every real failure, so `report` decides.
sbatch --wait --array="1-$shard_count" --output="${directory//%/%%}/shard-%a.log" \
  "$0" --array-task "$shard_count" "$directory" "${run_command[@]}" ||
  echo "slurm-shards: sbatch exited with $?; the logs of the tasks are in $directory" >&2
exec "$clbench" report "$directory" -o "$directory/all.json" -o "$directory/report.html"
