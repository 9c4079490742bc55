#!/bin/bash
# Reproduces every line of data/row-sets.tsv on each x86-64 back end that this CPU has. The large
# ones take too long for `cargo test`, and only they fill the narrow counters as a record run does.
# The audit's search then counts those up to n = AUDIT_UP_TO, by default 25, again.
#
# Needs `cargo build --release`.
set -euo pipefail
cd "$(dirname "$0")/../.."

nq_par=target/release/nq-par
wrong=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The kernel is asked, so that a program which wrongly refuses a back end fails the check.
declare -A cpu_flag=([avx512]=avx512bw [avx2]=avx2)

for simd in avx512 avx2 portable; do
    if [[ $simd != portable ]] && ! grep -qw "${cpu_flag[$simd]}" /proc/cpuinfo; then
        echo "$simd: NOT TESTED, since this CPU lacks it"
        continue
    fi
    lines=0 started=$SECONDS
    while read -r n row_set expected _; do
        count=$("$nq_par" --n "$n" --row-set "$row_set" --engine split --simd "$simd" \
            --checkpoint "$work/q.ckpt" --quiet)
        if [[ $count != "$expected" ]]; then
            echo "$simd: row set $row_set of n = $n gave $count, not $expected" >&2
            wrong=1
        fi
        if ((n <= ${AUDIT_UP_TO:-25})) &&
            ! "$nq_par" verify "$work/q.ckpt" --all --simd "$simd" --no-checkpoint --quiet >/dev/null; then
            echo "$simd: row set $row_set of n = $n fails its audit" >&2
            wrong=1
        fi
        rm "$work/q.ckpt"
        lines=$((lines + 1))
    done < <(tail -n +2 data/row-sets.tsv)
    ((lines > 0))
    echo "$simd: $lines row sets in $((SECONDS - started)) s"
done

exit "$wrong"
