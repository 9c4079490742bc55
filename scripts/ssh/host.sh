# What a host runs for one shard of run.sh. "$@" is the command of nq-par, less its campaign. The
# campaign's files come on standard input, and the new file goes to standard output as it grows.
# shellcheck shell=sh

work=$(mktemp -d "${TMPDIR:-/tmp}/nq-par.XXXXXX") || exit
counter=''
clean_up() {
    trap '' HUP TERM
    [ -z "$counter" ] || kill -KILL "$counter" 2>/dev/null
    wait
    rm -rf "$work"
}
trap clean_up EXIT
# GNU parallel sends TERM when the connection is lost. Nothing can then come home any more.
trap 'exit 2' HUP INT PIPE TERM

campaign=$work/campaign
mkdir "$campaign" && tar -xmf - -C "$campaign" && ls "$campaign" >"$work/received" || exit
"$@" --campaign "$campaign" >/dev/null &
counter=$!

# The file stays open, so each `cat` goes on where the last one ended.
name=''
send_new_lines() {
    if [ -z "$name" ]; then
        # shellcheck disable=SC2010
        name=$(ls "$campaign" | grep -vxFf "$work/received") || return 0
        exec 3<"$campaign/$name"
    fi
    cat <&3 || exit
}

while kill -0 "$counter" 2>/dev/null; do
    sleep 1
    send_new_lines
done
wait "$counter"
status=$? counter=''
send_new_lines

# A check that fails is no fault of this host. The shard is finished, and the report tells of it.
[ "$status" -eq 1 ] || exit "$status"
