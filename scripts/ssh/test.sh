#!/bin/bash
# Tries run.sh with real GNU parallel against two real sshd. It counts n = 20 and cuts that count
# anew twice. One host is added during a run, and later falls silent for good.
# Then the count is audited.
#
# It needs root, a release build, and Debian's parallel, openssh-server, openssh-client and procps.
# The servers are its own: they keep their keys in a temporary directory, listen on 127.0.0.1 only,
# and end with the script.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/../.."

export NQ_PAR=${NQ_PAR:-$PWD/target/release/nq-par}
port=${SSH_TEST_PORT:-16822}
work=$(mktemp -d)
run="$work/it's a \"run\" {}"
# Nothing in this name may be expanded, by a shell or by parallel.
export NQ_PAR_REMOTE="$work/nq-par's \$HOME {} {= die =} & \"copy\""
export PARALLEL_SSH="ssh -F $work/ssh_config" PARALLEL_HOME=$work
declare -A servers=()
script='' frozen=()

clean_up() {
    (($? == 0)) || tail -n 30 "$work"/*.log /dev/null >&2
    kill -KILL "${frozen[@]}" 2>/dev/null || true
    kill ${script:+"$script"} "${servers[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "ssh test: $*" >&2
    exit 1
}

# Waits up to five minutes for a command to succeed.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# start_host NAME PORT
start_host() {
    mkdir "$work/$1"
    cat >"$work/$1.config" <<EOF
ListenAddress 127.0.0.1:$2
HostKey $work/host_key
AuthorizedKeysFile $work/user_key.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PidFile none
SetEnv TMPDIR=$work/$1 HOME=$work/$1
EOF
    printf 'Host %s\n  Port %s\n' "$1" "$2" >>"$work/ssh_config"
    /usr/sbin/sshd -D -e -f "$work/$1.config" 2>"$work/$1.log" &
    servers[$1]=$!
    await grep -qs 'Server listening' "$work/$1.log"
}

start_hosts() {
    # sshd insists on this empty directory, which only its system service would make.
    mkdir -p /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f "$work/host_key"
    ssh-keygen -q -t ed25519 -N '' -f "$work/user_key"
    echo "test $(<"$work/host_key.pub")" >"$work/known_hosts"
    cat >"$work/ssh_config" <<EOF
HostName 127.0.0.1
HostKeyAlias test
UserKnownHostsFile $work/known_hosts
IdentityFile $work/user_key
IdentitiesOnly yes
IdentityAgent none
EOF
    # The files NAME.stalled and NAME.slow set a host's pace. The slowest back end leaves time to
    # interrupt a shard.
    cat >"$NQ_PAR_REMOTE" <<EOF
#!/bin/sh
[ ! -e "\$TMPDIR.stalled" ] || exec sleep 600
[ ! -e "\$TMPDIR.slow" ] || set -- "\$@" --simd portable
exec '$(realpath "$NQ_PAR")' "\$@"
EOF
    chmod +x "$NQ_PAR_REMOTE"
    start_host alpha "$port"
    start_host beta "$((port + 1))"
}

# Starts run.sh as a terminal would, in a process group of its own that Ctrl-C can reach.
start() {
    set -m
    scripts/ssh/run.sh "$run" "$@" </dev/null >"$work/output" 2>>"$work/run.log" &
    script=$!
    set +m
}

# finish STATUS
finish() {
    local status=0
    await has_ended "$script"
    wait "$script" || status=$?
    script=''
    ((status == $1)) || fail "run.sh exited with $status, not $1"
}

press_control_c() {
    local processes
    mapfile -t processes < <(descendants "$script" "${servers[@]}")
    kill -INT -- "-$script"
    finish 130
    await has_ended "${processes[@]}"
    assert_clean alpha beta
}

descendants() {
    local parent child
    for parent; do
        for child in $(pgrep --parent "$parent"); do
            echo "$child"
            descendants "$child"
        done
    done
}

has_ended() { ! ps -o stat= -p "$*" | grep -qv Z; }
is_empty() { [[ -z $(ls -A "$1") ]]; }

# The numbers of the units in some files, as often as they were saved.
units_in() { awk '/^[0-9]/ && NF == 4 && length($4) == 8 { print $1 }' "$@" </dev/null; }
are_arriving() { [[ -n $(units_in "$run"/*.part 2>/dev/null) ]]; }
is_counting() { [[ -n $(units_in "$work/$1"/nq-par.*/campaign/count-*-of-* 2>/dev/null) ]]; }
is_busy() { ! is_empty "$work/$1"; }

# Stops a host without a word to its clients, as a power cut would.
freeze() {
    mapfile -t frozen < <(echo "${servers[$1]}" && descendants "${servers[$1]}")
    kill -STOP "${frozen[@]}" 2>/dev/null || true
    disown "${servers[$1]}"
    unset "servers[$1]"
}

# assert_clean HOST...
assert_clean() {
    local host partial=("$run"/*.part)
    ((${#partial[@]} == 0)) || fail 'a partial file was left'
    for host; do
        await is_empty "$work/$host"
    done
}

# assert_each_once UNITS FILE...
assert_each_once() {
    local saved distinct
    saved=$(units_in "${@:2}" | wc -l) distinct=$(units_in "${@:2}" | sort -u | wc -l)
    ((saved == $1 && distinct == $1)) || fail "$distinct of $1 units were counted $saved times"
}

# assert_has_grown EARLIER-UNITS: the count must have more than those, and still be unfinished.
assert_has_grown() {
    saved=$(units_in "$run"/*.ckpt | wc -l)
    ((saved > $1)) || fail 'the units of the shards in flight were lost'
    [[ -n $("$NQ_PAR" status "$run" --missing 1) ]] || fail 'the count ended before it was cut anew'
    echo "stopped with $saved units saved"
}

test_refusals() {
    start 3 'alpha,ssh -p 22 beta' -- --n 8
    finish 2
    start 3 alpha -- --n 8 --no-such-flag
    finish 2
    [[ ! -e $run ]] || fail 'a refused run left its directory'
}

test_count_is_cut_anew_twice() {
    local saved file
    touch "$work"/{alpha,beta}.slow
    start 2 "alpha,$(id -un)@beta" -- --n 20 --plan split-1 --threads 1
    await are_arriving
    press_control_c
    assert_has_grown 0

    # The list is as saved on Windows. Only the host that is added to it can send a unit.
    touch "$work/alpha.stalled"
    printf '\xef\xbb\xbfalpha # always there\r\n' >"$work/hosts"
    start 4 "$work/hosts" -- --threads 1
    await is_busy alpha
    scripts/ssh/run.sh "$run" 2 beta 2>"$work/refusal" && fail 'a second script was let in'
    grep -q 'another run.sh' "$work/refusal" || fail "$(<"$work/refusal")"
    printf beta >>"$work/hosts"
    await are_arriving
    press_control_c
    assert_has_grown "$saved"

    # A power cut would have left the files under these names.
    for file in "$run"/ssh-*.ckpt; do mv "$file" "$file.part"; done
    rm "$work"/alpha.{stalled,slow}
    PARALLEL_SSH+=' -o ServerAliveInterval=2 -o ServerAliveCountMax=3 -o ConnectTimeout=8'
    start 3 "$work/hosts" -- --n 20 --threads 1
    await is_counting beta
    freeze beta
    finish 0
    grep 'beta: failed' "$work/run.log" || fail 'the silent host held no shard'
    [[ $(<"$work/output") == 39029188884 ]] || fail 'run.sh did not print Q(20)'
    assert_each_once "$(sed -n 's/^units //p' "$run"/count-*.ckpt)" "$run"/*.ckpt
    assert_clean alpha

    # From here on, the host refuses connections, which is quicker than silence.
    kill -KILL "${frozen[@]}" 2>/dev/null || true
    frozen=()
    start 3 alpha -- --n 19
    finish 2
}

test_audit_is_cut_anew() {
    "$NQ_PAR" verify --campaign "$run" --sample 9 --shard 2/3 --threads 1 --quiet >/dev/null
    start 2 beta,alpha -- verify --sample 9 --threads 1
    finish 0
    grep '^9 units checked, 0 wrong' "$work/output" || fail 'the report lacks the sample'
    grep -q 'counted 0 of them' "$work/output" || fail 'the hosts left units to the report'
    assert_each_once 9 "$run"/*.audit
    assert_clean alpha
}

test_wrong_unit_ends_the_audit() {
    "$NQ_PAR" 8 --prefix-rows 1 --checkpoint "$work/right.ckpt" --quiet >/dev/null
    mkdir "$run"
    python3 - "$work/right.ckpt" >"$run/wrong.ckpt" <<'EOF'
import sys, zlib
lines = open(sys.argv[1], "rb").read().splitlines(keepends=True)
wrong = b"0 1 0 %08x\n" % zlib.crc32(b"".join(lines[:9]) + b"0 1 0")
sys.stdout.buffer.writelines(wrong if line.startswith(b"0 ") else line for line in lines)
EOF
    start 2 alpha -- verify --all
    finish 1
    grep '^unit 0: recorded 1, recounted' "$work/output" || fail 'the wrong unit was not named'
}

test_gives_up_without_a_host() {
    start 100 beta -- --n 8
    finish 3
}

start_hosts
test_refusals
test_count_is_cut_anew_twice
test_audit_is_cut_anew
run=$work/wrong
test_wrong_unit_ends_the_audit
run=$work/hopeless
test_gives_up_without_a_host
echo 'ssh test: passed'
