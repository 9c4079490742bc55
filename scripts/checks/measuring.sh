#!/bin/bash
# Runs each measuring script on small boards, so that none falls behind the program's output.
# The times mean nothing, and are thrown away.
#
# Needs `cargo build --release`, and matplotlib.
set -euo pipefail
cd "$(dirname "$0")/../.."

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
core=$(python3 -c 'import os; print(min(os.sched_getaffinity(0)))')

fail() {
    echo "$1" >&2
    exit 1
}

# refuses MESSAGE COMMAND...
refuses() {
    local said
    if said=$("${@:2}" 2>&1) || [[ $said != *"$1"* ]]; then
        fail "expected the refusal '$1' from ${*:2}, but it said: $said"
    fi
}

compare() {
    scripts/compare.py --core "$core" --rounds 1 --output "$results/compare.json" --counter "$@"
}

table=(scripts/table.py --threads 1 --output "$results/table.json")

refuses 'did not print Q(8) = 92' compare wrong 8 'echo 91'
compare 'nq-par backtrack' 14..15 '{nq-par} {n} --threads 1 --engine backtrack --quiet'

same_units=(scripts/same_units.py --other target/release/nq-par --cores "$core" --n 16)
same_units+=(--output "$results/same-units.jsonl")
refuses 'the plan has only the units' "${same_units[@]}" --units 1000000
"${same_units[@]}" --units 1..3 7
grep '"units": \["1..3", "7..7"\]' "$results/same-units.jsonl"

target/release/nq-par --n 12 --row-set 0x996 --checkpoint "$results/part.ckpt" --quiet >/dev/null
refuses 'not a count of the whole board' "${table[@]}" --finished "$results/part.ckpt"

# A table that is stopped goes on, and one that is finished counts nothing again.
target/release/nq-par --n 16 --prefix-rows 1 --checkpoint "$results/q16.ckpt" --quiet >/dev/null
table+=(--n 19 --checkpoints "$results/runs" --finished "$results/q16.ckpt")
"${table[@]}" >/dev/null &
until [[ -e $results/runs/q19.ckpt ]]; do
    kill -0 $!
    sleep 0.02
done
kill $!
! wait $! || fail 'table.py was not stopped'
"${table[@]}" >"$results/resumed.md"
"${table[@]}" | diff - "$results/resumed.md"
grep '^| 16 | 14,772,512 | match | backtrack |.*sum of unit times' "$results/table.md"
grep '^| 19 | 4,968,057,848 | match | split | 2 | 1 |' "$results/table.md"

cargo bench --locked --profile dev --bench tiles -- --n 23 --units 8 --samples 2 >"$results/tiles.json"
scripts/simulate.py "$results/tiles.json" --cores 1 4 --output "$results/simulation.json"
scripts/campaign_scale.py --n 25 --files 20 --output "$results/campaign.json"
scripts/sweep.py --n 14 --output "$results/sweep.json"
cargo bench --locked --profile dev --bench sampled -- \
    --n 20 --probes 20 --output "$results/sampled.json"

scripts/charts.py "$results"
test -s "$results/time.svg"
test -s "$results/threads.svg"
