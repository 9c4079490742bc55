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

refuse() {
    printf 'error: %s\n' "$1" >&2
    echo 'usage: submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...' >&2
    exit 2
}

(($# >= 2)) || refuse 'a directory and a number of shards are needed'
[[ $2 =~ ^([1-9][0-9]{0,5})(%[1-9][0-9]*)?$ ]] || refuse "'$2' is not a number of shards"
directory=$1 shards=${BASH_REMATCH[1]} at_once=${BASH_REMATCH[2]}
shift 2

sbatch_flags=()
while (($# > 0)) && [[ $1 != -- ]]; do
    [[ $1 != --array* && $1 != -a* ]] || refuse 'SHARDS sets the array; leave out --array'
    sbatch_flags+=("$1")
    shift
done
(($# >= 2)) || refuse 'say what to count after --, as in -- --n 26'
shift
[[ " $* " != *' --time-limit'* ]] || refuse "sbatch's --time limits a task; leave out --time-limit"

program=$(command -v "${NQ_PAR:-nq-par}") || refuse "${NQ_PAR:-nq-par} was not found; set NQ_PAR"
program=$(realpath "$program")
scripts=$(dirname "$(realpath "$0")")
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

# If this runs inside a job, the tasks must not take that job's memory for their own.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU

# Slurm expands % in the name of a log.
logs=${directory//%/%%}
array=$(sbatch --parsable --array="1-$shards$at_once" --output="$logs/shard-%a.log" \
    "${sbatch_flags[@]}" "$scripts/shard.sbatch" "$program" "$directory" "$shards" "$@")
array=${array%%;*}

# The merge needs the same account and partition, but it is one small job.
merge=$(sbatch --parsable "${sbatch_flags[@]}" --cpus-per-task=1 --time=15 --time-min=15 \
    --dependency="afterany:$array" --output="$logs/merge.log" \
    "$scripts/merge.sbatch" "$program" "$directory")

echo "$array ${merge%%;*}"
