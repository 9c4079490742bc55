#!/bin/bash
# Counts n = 20 with submit.sh on a real one-node Slurm, and has two tasks requeued in mid-run: one
# as by preemption, and one as by its time limit. Then it finishes a directory that another plan
# than the default began, and audits that.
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
run="$work/a run"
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
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=test Nodes=localhost Default=YES State=UP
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
is_counting() { grep -qs ' units in ' "$run/shard-$1.log"; }

# Shows that the shard last went on from some of its units: neither from none, nor from all.
assert_resumed() {
    local pattern='.*holds ([0-9,]+) of ([0-9,]+) units' held total
    [[ $(<"$run/shard-$1.log") =~ $pattern ]] || fail "shard $1 did not resume"
    held=${BASH_REMATCH[1]} total=${BASH_REMATCH[2]}
    [[ $held != 0 && $held != "$total" ]] || fail "shard $1 was requeued at $held of $total units"
    echo "shard $1 was requeued, and went on from $held of $total units"
}

start_slurm

# The slowest back end leaves time to interrupt a task.
ids=$(scripts/slurm/submit.sh "$run" 3 --cpus-per-task=1 --mem=1G --time=60 --time-min=30 \
    -- --n 20 --simd portable)
array=${ids% *}

await is_counting 1
scontrol requeue "${array}_1"
await is_counting 2
scancel --batch --signal=USR1 "${array}_2"
await queue_is_empty

assert_resumed 1
assert_resumed 2
cat "$run/merge.log"
grep -qx 39029188884 "$run/merge.log" || fail 'the merge job did not print Q(20)'
[[ $(<"$run/result.txt") == 39029188884 ]] || fail 'result.txt does not hold Q(20)'
if scripts/slurm/submit.sh "$run" 3 -- --n 19 2>"$work/refusal"; then
    fail 'another job was let into the directory'
fi
grep -q 'another job' "$work/refusal" || fail "$(<"$work/refusal")"

# As after an upgrade, with other shards, and from inside a job that has too little memory to count.
run=$work/upgraded
mkdir "$run"
"$NQ_PAR" 14 --prefix-rows 2 --shard 2/3 --checkpoint "$run/shard-2-of-3.ckpt" --quiet >/dev/null
SLURM_MEM_PER_NODE=1 scripts/slurm/submit.sh "$run" 2 --mem-per-cpu=500M -- --n 14 >/dev/null
await queue_is_empty
[[ $(<"$run/result.txt") == 365596 ]] || fail 'the directory did not keep its plan'
if scripts/slurm/submit.sh "$run" 4 -- --n 14 --plan split-1 2>"$work/refusal"; then
    fail 'another plan was let into the directory'
fi
grep -q 'another job' "$work/refusal" || fail "$(<"$work/refusal")"

# Two units for three shards, so that one has nothing to do.
scripts/slurm/audit.sh "$run" 3 -- --sample 2 --seed 5 >/dev/null
await queue_is_empty
grep -q '"units_checked":2,"units_wrong":0' "$run/audit.json" || fail 'audit.json lacks the sample'
grep -q 'holds 2 of 2 units' "$run/report.log" || fail 'the shards left units to the report'
if scripts/slurm/audit.sh "$run" 3 -- --all --method search 2>"$work/refusal"; then
    fail 'an audit with a flag that cannot apply was submitted'
fi
grep -q 'use the plain method' "$work/refusal" || fail "$(<"$work/refusal")"
echo 'slurm test: passed'
