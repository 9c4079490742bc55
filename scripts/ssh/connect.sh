#!/bin/bash
# What GNU parallel calls in place of ssh, for one shard of run.sh. It sends the host its script and
# the campaign's files, and keeps the new file that comes back, even if the host vanishes half way.
#
#   connect.sh [-l USER] HOST -- COMMAND...
set -uo pipefail
shopt -s nullglob

longest_rest_seconds=300

host=$1
[[ $1 != -l ]] || host=$3

# ssh heeds the first value of an option, so those in PARALLEL_SSH take precedence. The last two
# end the connection to a host that has been silent for two minutes.
connect() {
    eval "${PARALLEL_SSH:-ssh}" -T -o BatchMode=yes -o Compression=yes -o ConnectTimeout=30 \
        -o ServerAliveInterval=20 -o ServerAliveCountMax=6 '"$@"'
}

send() {
    cat "$NQ_PAR_SCRIPT"
    cd "$NQ_PAR_DIRECTORY" || return
    local files=(./*.ckpt)
    [[ $NQ_PAR_EXTENSION == ckpt ]] || files+=(./*.audit)
    printf '%s\0' "${files[@]}" | tar --create --dereference --file - --null --files-from -
}

name_the_host() {
    while IFS= read -r line; do
        printf '%s: %s\n' "$host" "${line%$'\r'}" >&2
    done
}

others_are_working() {
    local other
    for other in "$NQ_PAR_DIRECTORY"/ssh-*.part; do
        [[ ! -s $other ]] || return 0
    done
    return 1
}

file=$NQ_PAR_DIRECTORY/ssh-$(date -u +%Y-%m-%dT%H%M%SZ)-$$-$RANDOM.$NQ_PAR_EXTENSION
{ connect "$@" < <(send 2>/dev/null) >"$file.part"; } 2>&1 | name_the_host
status=$?
if [[ -s $file.part ]]; then mv "$file.part" "$file"; else rm -f "$file.part"; fi
((status != 0)) || exit 0

# parallel offers each shard to a host once before it prefers the others. Without a rest, a host
# that is down would use up all its chances at once, and get no work when it comes back.
name_the_host <<<"failed with status $status; its shard will be handed out again"
SECONDS=0
while sleep 1 && ((SECONDS < longest_rest_seconds)) && others_are_working; do :; done
exit "$status"
