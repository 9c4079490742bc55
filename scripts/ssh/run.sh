#!/bin/bash
# Counts or audits a campaign on machines that share no disk, with GNU parallel over ssh.
#
#   run.sh DIRECTORY SHARDS HOSTS [-- COUNT-FLAG...]
#   run.sh DIRECTORY SHARDS HOSTS -- verify VERIFY-FLAG...
#   run.sh q25 200 alpha,beta,gamma -- --n 25
#
# HOSTS has commas between its names, or is a file with one on each line, which may grow during the
# run. The script goes on until the work is whole, and then prints the total or the audit's report.
# The same command again, with any number of shards, does only what is missing.
#
# NQ_PAR names the program here and NQ_PAR_REMOTE on the hosts, if it is not on the PATH.
# PARALLEL_SSH replaces the command ssh. docs/clusters.md is the manual.
#
# For each shard, parallel chooses a host and calls connect.sh, which runs host.sh there.
set -euo pipefail
shopt -s nullglob

# After so many rounds in a row that finish no shard, no host seems to work.
most_idle_rounds=3

refuse() {
    printf 'error: %s\n' "$1" >&2
    echo 'usage: run.sh DIRECTORY SHARDS HOSTS [-- COUNT-FLAG... | -- verify VERIFY-FLAG...]' >&2
    exit 2
}

(($# == 3)) || [[ ${4-} == -- ]] || refuse 'a directory, a number of shards and hosts are needed'
[[ $2 =~ ^[1-9][0-9]{0,5}$ ]] || refuse "'$2' is not a number of shards"
directory=$(realpath --canonicalize-missing -- "$1") shards=$2 hosts=$3
[[ $directory != *'{n}'* ]] || refuse 'nq-par takes {n} for the size; name the directory without it'
shift "$(($# == 3 ? 3 : 4))"
command=count extension=ckpt
if [[ ${1-} == verify ]]; then
    command=verify extension=audit
    shift
    [[ " $* " =~ \ --(all|sample|unit|counted-on) ]] ||
        refuse 'say which units to check: --all, --sample K, --unit LIST or --counted-on HOST'
fi
flags=("$@")
for flag; do
    case ${flag%%=*} in
    --shard | --checkpoint | --campaign | --begin | --missing | --time-limit | --format)
        refuse "leave out ${flag%%=*}" ;;
    --unique | --cross-check)
        refuse "$flag needs the whole count; leave it out, and see docs/clusters.md" ;;
    --board)
        refuse 'the hosts cannot read that file; give --board to nq-par --campaign DIR --begin' ;;
    esac
done

program=$(command -v "${NQ_PAR:-nq-par}") || refuse "${NQ_PAR:-nq-par} was not found; set NQ_PAR"
[[ $(parallel --version 2>&1) == *'GNU parallel'* ]] || refuse 'GNU parallel was not found'
scripts=$(dirname "$(realpath "$0")")

# Appends the hosts that are new to parallel's own list, and fails if a line names no host. None is
# ever taken off that list, since parallel can then wait for ever to retry a shard.
declare -A seen=()
add_hosts() {
    local host status=0
    while read -r host; do
        [[ -n $host && -z ${seen[$host]-} ]] || continue
        seen[$host]=yes
        if [[ $host =~ ^[[:alnum:]_][[:alnum:]_.@-]*$ ]]; then
            echo "$host" >>"$work/hosts"
        else
            echo "'$host' is not a host; ports and other settings belong in ssh's configuration" >&2
            status=1
        fi
    done < <(if [[ -e $hosts ]]; then cat -- "$hosts"; else printf %s "$hosts"; fi |
        sed $'s/^\xef\xbb\xbf//; s/#.*//' | tr ',\r' '\n' && echo)
    return "$status"
}

# Prints host.sh, after a line that gives it its arguments. Quoted so, they stay text on any host.
script_for_hosts() {
    local word quote="'\\''"
    printf 'set --'
    for word in "${NQ_PAR_REMOTE:-nq-par}" "$command" "${flags[@]}"; do
        printf " '%s'" "${word//\'/$quote}"
    done
    echo ' --shard "$@"'
    cat "$scripts/host.sh"
}

missing_shards() {
    if [[ $command == count ]]; then
        "$program" status "$directory" --missing "$shards"
    else
        "$program" verify --campaign "$directory" "${flags[@]}" --missing "$shards"
    fi
}

# Hands out these shards. One that fails goes to another host, and the round ends early only if it
# has failed on all of them.
run_round() {
    local bytes on_host
    bytes=$(wc -c <"$work/script")
    # dd reads the script from the connection, and leaves the campaign's files that follow it.
    on_host="exec sh -c 'eval \"\$(dd bs=1 count=$bytes 2>/dev/null)\"' sh"
    # shellcheck disable=SC2016
    NQ_PAR_CONNECT=$scripts/connect.sh NQ_PAR_SCRIPT=$work/script NQ_PAR_DIRECTORY=$directory \
        NQ_PAR_EXTENSION=$extension \
        parallel --plain --jobs 1 --ungroup --sshloginfile "$work/hosts" --ssh '"$NQ_PAR_CONNECT"' \
        --retries "$((${#seen[@]} + 1))" --halt soon,fail=1 --termseq TERM,10000,KILL,25 \
        "$on_host {}/$shards" <<<"$1" &
    parallel=$!
    while kill -0 "$parallel" 2>/dev/null; do
        sleep 1
        add_hosts || true
        # parallel reads its list again only if that looks two seconds newer than the last time.
        touch "$work/hosts"
    done
    parallel=''
}

# Lets the campaign have what came through connections that were stopped.
keep_partial_files() {
    local file
    for file in "$directory"/ssh-*.part; do
        if [[ -s $file ]]; then mv "$file" "${file%.part}"; else rm -f "$file"; fi
    done
}

clean_up() {
    # parallel ignores TERM while it starts.
    while [[ -n $parallel ]] && kill "$parallel" 2>/dev/null; do sleep 1; done
    ! $has_the_lock || keep_partial_files
    rm -rf "$work"
}
parallel='' has_the_lock=false work=$(mktemp -d)
trap clean_up EXIT

add_hosts || refuse 'the list of hosts has a mistake'
[[ -s $work/hosts ]] || refuse 'the list of hosts is empty'
script_for_hosts >"$work/script"
if [[ $command == count ]]; then
    "$program" count "${flags[@]}" --campaign "$directory" --begin >&2
else
    # While a count grows, the shards of its audit would not agree on their units.
    uncounted=$("$program" status "$directory" --missing 1)
    [[ -z $uncounted ]] || refuse "the count in $directory is not finished"
fi

# A second script would hand out the same units, and take the first one's files for leftovers. Not
# every file system has locks, so only one that is held is a reason to stop.
exec 9>"$directory/.ssh.lock"
flock --nonblock --conflict-exit-code 9 9 || (($? != 9)) ||
    refuse "another run.sh, or its GNU parallel, still works on $directory"
has_the_lock=true
keep_partial_files

missing=$(missing_shards) idle_rounds=0
while [[ -n $missing ]]; do
    if ((idle_rounds == most_idle_rounds)); then
        echo 'error: no host finishes a shard; once one works, run the same command again' >&2
        exit 3
    fi
    echo "$(wc -l <<<"$missing") of $shards shards have work left" >&2
    run_round "$missing"
    before=$missing
    missing=$(missing_shards)
    if [[ $missing == "$before" ]]; then idle_rounds=$((idle_rounds + 1)); else idle_rounds=0; fi
done

if [[ $command == count ]]; then
    "$program" merge "$directory"
else
    "$program" verify --campaign "$directory" "${flags[@]}"
fi
