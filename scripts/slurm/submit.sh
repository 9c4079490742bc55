#!/bin/bash
# Counts one board on a Slurm cluster: a job array of shards, then a job that merges them.
#
#   submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...
#   submit.sh q26 100 --cpus-per-task=64 --time=4:00:00 -- --n 26
#
# SHARDS may end in a limit on how many run at once, as in 100%20.
# DIRECTORY gets the checkpoints, the logs and result.txt, and every node must see it. The same
# command again finishes whatever is missing. NQ_PAR names the program, if it is not on the PATH.
# Prints the ids of the two jobs.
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

# A mistake in the flags, or a directory that holds another job, should show now and not after a
# night in the queue. This machine's memory and CPU say nothing about the nodes'.
status=0
trial=$("$program" count "$@" --shard "1/$shards" --time-limit 1ns \
    --checkpoint "$directory/shard-1-of-$shards.ckpt" 2>&1) || status=$?
if ((status == 2)) && [[ $trial != *'of memory'* && $trial != *'CPU lacks'* ]]; then
    printf '%s\n' "$trial" >&2
    exit 2
fi

# Slurm expands % in the name of a log.
logs=${directory//%/%%}
array=$(sbatch --parsable --array="1-$shards$at_once" --output="$logs/shard-%a.log" \
    "${sbatch_flags[@]}" "$scripts/shard.sbatch" "$program" "$directory" "$shards" "$@")
array=${array%%;*}

# The merge needs the same account and partition, but it is one small job.
merge=$(sbatch --parsable "${sbatch_flags[@]}" --cpus-per-task=1 --time=15 \
    --dependency="afterany:$array" --output="$logs/merge.log" \
    "$scripts/merge.sbatch" "$program" "$directory")

echo "$array ${merge%%;*}"
