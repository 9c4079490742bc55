#!/bin/bash
# Tries submit.sh and audit.sh on a real one-node Slurm. It counts n = 20 with tasks that are
# requeued and cancelled, and cuts that count anew twice and its audit once. It also counts a table,
# and finishes format-1/, which is a directory as release c21c6cc left it.
#
# It needs root, a release build, and Debian's slurmctld, slurmd, slurm-client and munge. The
# daemons are its own: they keep their files in a temporary directory, listen on 127.0.0.1 only,
# and end with the script.
set -euo pipefail

# Slurm listens on the address of the host's name, so the test takes a name that is safe.
if [[ $(hostname) != localhost && $(getent ahostsv4 "$(hostname)") != '127.0.0.1 '* ]]; then
    # shellcheck disable=SC2016
    exec unshare --uts sh -c 'hostname localhost && exec "$0"' "$0"
fi
cd "$(dirname "$0")/../.."

export NQ_PAR=${NQ_PAR:-$PWD/target/release/nq-par}
port=${SLURM_TEST_PORT:-16817}
work=$(mktemp -d)
run="$work/a 100% run"
export SLURM_CONF=$work/slurm.conf
daemons=()

clean_up() {
    local status=$?
    if ((status != 0)); then
        tail -n 20 "$work"/*.log "$run"/*.log >&2 || true
        timeout 10 scancel --partition=test 2>/dev/null && sleep 3
    fi
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "slurm test: $*" >&2
    exit 1
}

# Waits up to ten minutes for a command to succeed.
await() {
    local deadline=$((SECONDS + 600))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        kill -0 "${daemons[@]}" || fail 'a daemon has died'
        sleep 0.1
    done
}

start_daemon() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons+=($!)
}

start_slurm() {
    # munged insists that everyone can reach its socket.
    chmod 755 "$work"
    mkdir "$work/state" "$work/spool"
    (umask 077 && head -c 1024 /dev/urandom >"$work/munge.key")
    cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=11
EnforcePartLimits=ALL
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3 RealMemory=4000
PartitionName=test Nodes=localhost Default=YES State=UP
PartitionName=short Nodes=localhost MaxTime=10 State=UP
EOF
    start_daemon munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munge.pid" --seed-file="$work/munge.seed"
    await test -S "$work/munge.socket"
    start_daemon slurmctld -D
    start_daemon slurmd -D -N localhost
    await node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { jobs=$(squeue --noheader) && [[ -z $jobs ]]; }
has_left_the_queue() { ids=$(squeue --noheader --array --format=%i) && ! grep -qx "$1" <<<"$ids"; }
submit() { scripts/slurm/submit.sh "$run" "$@"; }
audit() { scripts/slurm/audit.sh "$run" "$@"; }

# The numbers of the units in some files, as often as they were saved.
units_in() { awk '/^[0-9]/ { print $1 }' "$@"; }

# has_saved I-of-K RUNS: whether so many runs of that shard have each saved a unit.
has_saved() { (($(grep -ls '^[0-9]' "$run/count-$1"-*.ckpt | wc -l) >= $2)); }

# assert_each_once UNITS FILE...
assert_each_once() {
    local saved distinct
    saved=$(units_in "${@:2}" | wc -l) distinct=$(units_in "${@:2}" | sort -u | wc -l)
    ((saved == $1 && distinct == $1)) || fail "$distinct of $1 units were counted $saved times"
}

# assert_refused WORDS COMMAND...
assert_refused() {
    if "${@:2}" 2>"$work/refusal"; then fail "not refused: ${*:2}"; fi
    grep -q "$1" "$work/refusal" || fail "$(<"$work/refusal")"
}

assert_unfinished() {
    await queue_is_empty
    grep unfinished "$run/merge.log" || fail 'the merge job did not find the count unfinished'
    [[ ! -e $run/result.txt ]] || fail 'an unfinished count has a result'
}

test_refusals_leave_nothing() {
    assert_refused 'invalid partition' submit 3 --partition=absent -- --n 8
    # This partition takes the arrays, and refuses the merge job for its time.
    assert_refused 'time limit' submit 12 --partition=short --time=5 --hold -- --n 8
    assert_refused 'whole count' submit 3 -- --n 8 --unique
    assert_refused 'unexpected argument' submit 3 -- --n 8 --no-such-flag
    [[ ! -e $run ]] || fail 'a refused submission left its directory'
    await queue_is_empty
}

test_count_is_cut_anew_twice() {
    local array last missing queued

    # The slowest back end leaves time to interrupt a task. The first is requeued as by preemption,
    # the second as by its time limit, and the third is cancelled.
    read -r array last < <(submit 3%2 --cpus-per-task=1 --mem=1G --time=60 --time-min=30 \
        -- --n 20 --plan split-1 --simd portable)
    await has_saved 1-of-3 1
    scontrol requeue "${array}_1"
    await has_saved 2-of-3 1
    scancel --batch --signal=USR1 "${array}_2"
    await has_saved 3-of-3 1
    scancel "${array}_3"
    await has_saved 1-of-3 2
    await has_saved 2-of-3 2
    scancel "$array"
    assert_unfinished

    read -r array last < <(submit 1 -- --n 20 --simd portable)
    await has_saved 1-of-1 1
    scancel "$array"
    assert_unfinished

    # Twelve shards need two arrays here, and one of them is finished beforehand.
    "$NQ_PAR" --campaign "$run" --shard 7/12 --threads 1 --quiet >/dev/null
    missing=$("$NQ_PAR" status "$run" --missing 12)
    rm "$run"/shard-*.log
    read -r array last < <(submit 12%2 --hold -- --n 20)
    [[ $(squeue --noheader --jobs="${array#*,}" --format=%E) == "afterany:${array%,*}"* ]] ||
        fail 'the second array does not wait for the first, so the limit does not hold'
    scontrol release "$array,$last"
    await queue_is_empty
    queued=$(cd "$run" && printf '%s\n' shard-*.log | tr -dc '0-9\n' | sort -n)
    [[ $queued == "$missing" && ! -e $run/shard-7.log ]] || fail "these shards ran: $queued"

    cat "$run/merge.log"
    grep -qx 39029188884 "$run/merge.log" || fail 'the merge job did not print Q(20)'
    [[ $(<"$run/result.txt") == 39029188884 ]] || fail 'result.txt does not hold Q(20)'
    [[ $("$NQ_PAR" merge "$run/merged.ckpt" --quiet) == 39029188884 ]] ||
        fail 'merged.ckpt is not whole'
    assert_each_once "$(sed -n 's/^units //p' "$run/merged.ckpt")" "$run"/count-*.ckpt
    assert_refused 'another job' submit 3 -- --n 19

    rm "$run/result.txt"
    read -r array last < <(submit 5 -- --n 20)
    [[ $array == "$last" ]] || fail 'a finished count got an array'
    await queue_is_empty
    [[ $(<"$run/result.txt") == 39029188884 ]] || fail 'a finished count was not merged again'
}

test_audit_is_cut_anew() {
    local array last
    read -r array last < <(audit 3 --hold -- --sample 9)
    scontrol release "${array}_2"
    await has_left_the_queue "${array}_2"
    scancel "$last" "$array"
    await queue_is_empty
    [[ -n $(units_in "$run"/*.audit) && ! -e $run/audit.json ]] || fail 'the audit is not half done'

    audit 4 -- --sample 9 >/dev/null
    await queue_is_empty
    grep -q '"units_checked":9,"units_wrong":0' "$run/audit.json" ||
        fail 'audit.json lacks the sample'
    grep -q '"units_reused":9' "$run/report.log" || fail 'the shards left units to the report'
    assert_each_once 9 "$run"/*.audit
}

# Its plan is not the default, and the script runs inside a job that has too little memory to count.
test_directory_of_format_1_is_finished() {
    cp -r scripts/slurm/format-1 "$run"
    SLURM_MEM_PER_NODE=1 submit 2 --mem-per-cpu=500M -- --n 12 >/dev/null
    await queue_is_empty
    [[ $(<"$run/result.txt") == 14200 ]] || fail 'result.txt does not hold Q(12)'
    assert_each_once "$(sed -n 's/^units //p' "$run/merged.ckpt")" "$run"/{shard,count}-*.ckpt
    assert_refused 'another job' submit 4 -- --n 12 --plan split-1

    audit 2 -- --all >/dev/null
    await queue_is_empty
    grep -q '"units_wrong":0' "$run/audit.json" || fail 'the audit did not pass'
    assert_each_once "$(sed -n 's/^units //p' "$run/merged.ckpt")" "$run"/*.audit
    assert_refused 'use the plain method' audit 3 -- --all --method search
}

test_table() {
    submit 2 -- --n 8 --by first-row >/dev/null
    await queue_is_empty
    "$NQ_PAR" 8 --by first-row --quiet | diff - "$run/result.txt" || fail 'the table is wrong'
}

start_slurm
test_refusals_leave_nothing
test_count_is_cut_anew_twice
test_audit_is_cut_anew
run=$work/upgraded
test_directory_of_format_1_is_finished
run=$work/table
test_table
echo 'slurm test: passed'
