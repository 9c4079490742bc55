#!/bin/bash
# One task of the job array that submit.sh or audit.sh starts. It counts or audits one shard, and
# goes back into the queue until that is done: Slurm requeues it on preemption, unless PreemptMode is
# CANCEL, and it requeues itself when USR1 announces its time limit.
#
#   shard.sbatch PROGRAM DIRECTORY SHARDS COUNT-FLAG...
#   shard.sbatch PROGRAM DIRECTORY SHARDS verify VERIFY-FLAG...
#
#SBATCH --job-name=nq-par
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail

program=$1 directory=$2 shards=$3
shift 3
shard=$SLURM_ARRAY_TASK_ID

# Not every cluster confines a job to what it was granted, so the grant is passed on. The user's
# own flags take precedence.
granted=()
[[ " $* " =~ \ (-t|--threads) ]] || granted+=(--threads "$SLURM_CPUS_ON_NODE")
file=$directory/shard-$shard-of-$shards
if [[ $1 == verify ]]; then
    command=(verify "$directory/merged.ckpt" "${@:2}" --checkpoint "$file.audit")
else
    command=(count "$@" --checkpoint "$file.ckpt")
    megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_ON_NODE))}
    [[ " $* " =~ \ --memory ]] || ((megabytes == 0)) || granted+=(--memory "$((megabytes * 4 / 5))M")
fi

"$program" "${command[@]}" "${granted[@]}" --shard "$shard/$shards" &
counter=$!

# On TERM, Slurm itself decides between requeueing and ending the job, so scancel still works.
trap 'kill -USR1 "$counter" 2>/dev/null || true' USR1
trap 'kill -TERM "$counter" 2>/dev/null || true' TERM

# A trap ends `wait` early, while the count is still saving.
while kill -0 "$counter" 2>/dev/null; do
    wait "$counter" || true
done
status=0
wait "$counter" || status=$?

# An audit has no time limit of its own, so its 3 says that this shard has no units.
[[ $1 != verify ]] || ((status != 3)) || exit 0
if ((status == 3 || status == 128 + $(kill -l USR1))); then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
fi
exit "$status"
