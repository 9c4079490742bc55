# What submit.sh and audit.sh share. Sourcing this reads their arguments, and leaves those after the
# -- in "$@". They set `usage`, `needs` and `scripts` first.
# shellcheck shell=bash disable=SC2154

refuse() {
    printf 'error: %s\n' "$1" >&2
    echo "usage: $usage" >&2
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
(($# >= 2)) || refuse "say $needs"
shift
[[ " $* " != *' --time-limit'* ]] || refuse "sbatch's --time limits a task; leave out --time-limit"

program=$(command -v "${NQ_PAR:-nq-par}") || refuse "${NQ_PAR:-nq-par} was not found; set NQ_PAR"
program=$(realpath "$program")

# If this runs inside a job, the tasks must not take that job's memory for their own.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU

# submit_array LOG-NAME FLAG...
submit_array() {
    # Slurm expands % in the name of a log.
    logs=${directory//%/%%}
    array=$(sbatch --parsable --array="1-$shards$at_once" --output="$logs/$1-%a.log" \
        "${sbatch_flags[@]}" "$scripts/shard.sbatch" "$program" "$directory" "$shards" "${@:2}")
    array=${array%%;*}
}

# submit_last SCRIPT FLAG... queues the job that waits for the array, and prints the ids of both. It
# needs the same account and partition, but it is one small job.
submit_last() {
    local last
    last=$(sbatch --parsable "${sbatch_flags[@]}" --cpus-per-task=1 --time=15 --time-min=15 \
        --dependency="afterany:$array" --output="$logs/$1.log" \
        "$scripts/$1.sbatch" "$program" "$directory" "${@:2}")
    echo "$array ${last%%;*}"
}
