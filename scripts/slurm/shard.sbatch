#!/bin/bash
# One task of the job array that submit.sh or audit.sh starts. It counts or audits one shard, and
# goes back into the queue until that is done: Slurm requeues it on preemption, unless PreemptMode is
# CANCEL, and it requeues itself when USR1 announces its time limit.
#
#   shard.sbatch PROGRAM DIRECTORY SHARDS OFFSET count COUNT-FLAG...
#   shard.sbatch PROGRAM DIRECTORY SHARDS OFFSET verify VERIFY-FLAG...
#
# The shard's number is OFFSET plus the number of the task.
#
#SBATCH --job-name=nq-par
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail

program=$1 directory=$2 shards=$3 shard=$(($4 + SLURM_ARRAY_TASK_ID))
shift 4

# Not every cluster confines a job to what it was granted, so the grant is passed on. The user's
# own flags take precedence.
granted=()
[[ " $* " =~ \ (-t|--threads) ]] || granted+=(--threads "$SLURM_CPUS_ON_NODE")
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_ON_NODE))}
if [[ $1 == count && ! " $* " =~ \ --memory ]] && ((megabytes > 0)); then
    granted+=(--memory "$((megabytes * 4 / 5))M")
fi

"$program" "$@" "${granted[@]}" --campaign "$directory" --shard "$shard/$shards" &
counter=$!

# On TERM, Slurm itself decides between requeueing and ending the job, so scancel still works.
is_out_of_time=false
trap 'is_out_of_time=true; kill -USR1 "$counter" 2>/dev/null || true' USR1
trap 'kill -TERM "$counter" 2>/dev/null || true' TERM

# A trap ends `wait` early, while the count is still saving.
while kill -0 "$counter" 2>/dev/null; do
    wait "$counter" || true
done
status=0
wait "$counter" || status=$?

# An audit that has found a wrong unit exits with 1, even if it was stopped with work left.
if ((status == 128 + $(kill -l USR1))) || { ((status == 1)) && $is_out_of_time; }; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
