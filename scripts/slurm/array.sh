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
directory=$(realpath --canonicalize-missing -- "$1")
shards=${BASH_REMATCH[1]} at_once=${BASH_REMATCH[2]}
[[ $directory != *'{n}'* ]] || refuse 'nq-par takes {n} for the size; name the directory without it'
shift 2

sbatch_flags=()
while (($# > 0)) && [[ $1 != -- ]]; do
    [[ $1 != --array* && $1 != -a* ]] || refuse 'SHARDS sets the array; leave out --array'
    sbatch_flags+=("$1")
    shift
done
(($# >= 2)) || refuse "say $needs"
shift
for flag; do
    case ${flag%%=*} in
    --time-limit) refuse "sbatch's --time limits a task; leave out --time-limit" ;;
    --shard | --checkpoint | --campaign | --begin | --missing) refuse "leave out ${flag%%=*}" ;;
    esac
done

program=$(command -v "${NQ_PAR:-nq-par}") || refuse "${NQ_PAR:-nq-par} was not found; set NQ_PAR"
program=$(realpath "$program")

# If this runs inside a job, the tasks must not take that job's memory for their own.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU

# Slurm expands % in the name of a log.
logs=${directory//%/%%}

# The ids of the arrays that are in the queue so far, and their cluster if sbatch named one.
arrays=() cluster=''

# With more tasks than this, the list of their numbers would be too long for one argument.
longest_array=20000

# submit_shards LOG-NAME MISSING COMMAND FLAG... queues a task for each shard that MISSING lists.
#
# A task's number must be below MaxArraySize. Where a shard's number is not, its last digits become
# the task's number, and those before them choose the array: shard 2345 is task 345 of array 2.
submit_shards() {
    local name=$1 missing=$2 limit digits array tasks
    [[ -n $missing ]] || return 0
    limit=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
    limit=$((limit < longest_array ? limit : longest_array))
    if ((${missing##*$'\n'} < limit)); then
        digits=${#shards}
    else
        ((limit >= 10)) || refuse "this Slurm's MaxArraySize of $limit is too small"
        digits=$((${#limit} - 1))
    fi

    local size=$((10 ** digits)) log
    for ((array = 0; array * size <= shards; array++)); do
        tasks=$(awk -v array="$array" -v size="$size" \
            'int($1 / size) == array { print $1 % size }' <<<"$missing" | paste -sd,)
        [[ -n $tasks ]] || continue
        log=$name-%a.log
        ((array == 0)) || log=$name-$array%${digits}a.log
        submit_array "$tasks" "$log" "$((array * size))" "${@:3}"
    done
}

# submit_array TASKS LOG OFFSET COMMAND FLAG...
submit_array() {
    local submitted order=()
    # Slurm holds each array to the limit on its own, so the arrays must take turns.
    [[ -z $at_once ]] || ((${#arrays[@]} == 0)) || order=(--dependency="afterany:${arrays[-1]}")
    submitted=$(sbatch --parsable --array="$1$at_once" --output="$logs/$2" "${sbatch_flags[@]}" \
        "${order[@]}" "$scripts/shard.sbatch" "$program" "$directory" "$shards" "${@:3}")
    arrays+=("${submitted%%;*}")
    [[ $submitted != *';'* ]] || cluster=${submitted#*;}
}

# submit_last SCRIPT FLAG... queues the job that waits for the arrays, and prints their ids and its
# own. It needs the same account and partition, but it is one small job.
submit_last() {
    local last order=()
    ((${#arrays[@]} == 0)) || order=(--dependency="afterany:$(IFS=: && echo "${arrays[*]}")")
    last=$(sbatch --parsable "${sbatch_flags[@]}" --cpus-per-task=1 --time=15 --time-min=15 \
        "${order[@]}" --output="$logs/$1.log" "$scripts/$1.sbatch" "$program" "$directory" "${@:2}")
    last=${last%%;*}
    trap - EXIT
    # A caller can rely on two words, even if no shard had work left.
    (IFS=, && echo "${arrays[*]:-$last} $last")
}

# Takes back the part of a submission that sbatch accepted before it refused the rest.
cancel_arrays() {
    ((${#arrays[@]} == 0)) || scancel ${cluster:+"--clusters=$cluster"} "${arrays[@]}" || true
}
