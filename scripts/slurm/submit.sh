#!/bin/bash
# Counts one board on a Slurm cluster: a job array of shards, then a job that merges them.
#
#   submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...
#   submit.sh q26 100 --cpus-per-task=64 --time=4:00:00 -- --n 26
#
# SHARDS may end in a limit on how many run at once, as in 100%20.
# DIRECTORY gets the checkpoints, the logs and result.txt, and every node must see it. The same
# command again finishes whatever is missing, by the plan with which the directory began. NQ_PAR
# names the program, if it is not on the PATH. Prints the ids of the two jobs.
set -euo pipefail

usage='submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...'
needs='what to count after --, as in -- --n 26'
scripts=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=array.sh
source "$scripts/array.sh"

mkdir -p -- "$directory"
directory=$(realpath -- "$directory")

# The directory's first checkpoint fixes its job and its plan. The file of shard 1 gets that header,
# so that the trial below holds the flags against it even if the number of shards has changed.
first=$directory/shard-1-of-$shards.ckpt
for file in "$directory"/shard-*.ckpt "$directory/merged.ckpt"; do
    [[ -s $first || ! -s $file ]] || head -n 10 "$file" >"$first"
done

# A mistake in the flags, or a directory that holds another job, should show now and not after a
# night in the queue. This machine's memory and CPU say nothing about the nodes', so if they are in
# the way, a second trial does without those flags.
job_flags=() is_value=false
for flag in "$@"; do
    if [[ $flag =~ ^(--memory|--simd)(=.*)?$ ]]; then
        [[ $flag == *=* ]] || is_value=true
    elif $is_value; then
        is_value=false
    else
        job_flags+=("$flag")
    fi
done
try() {
    trial=$("$program" count "$@" --shard "1/$shards" --time-limit 1ns --checkpoint "$first" 2>&1) ||
        (($? != 2))
}
try "$@" ||
    { [[ $trial == *'of memory'* || $trial == *'CPU lacks'* ]] && try "${job_flags[@]}" --memory 1000T; } ||
    { printf '%s\n' "$trial" >&2 && exit 2; }

# Every task is told the plan, since a newer program might choose another for a shard that has not
# begun. A program from before --plan has only one to choose.
plan=$(sed -n '/^plan /{s/^plan \([[:graph:]]*\).*/\1/p;q;}' "$first")
if [[ " $* " != *' --plan'* && $("$program" count --help) == *--plan* ]]; then
    set -- "$@" --plan "$plan"
fi

submit_array shard "$@"
submit_last merge
