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

compare() {
    scripts/compare.py --core "$core" --rounds 1 --output "$results/compare.json" --counter "$@"
}

if compare wrong 8 'echo 91' 2>/dev/null; then
    echo 'compare.py accepted a wrong count' >&2
    exit 1
fi
compare 'nq-par backtrack' 14..15 '{nq-par} {n} --threads 1 --engine backtrack --quiet'

target/release/nq-par --n 16 --prefix-rows 1 --checkpoint "$results/16.checkpoint" --quiet
scripts/table.py --n 14..16 --finished "$results/16.checkpoint" --output "$results/table.json"
scripts/simulate.py "$results/16.checkpoint" --cores 1 4 --output "$results/simulation.json"
scripts/sweep.py --n 14 --output "$results/sweep.json"
cargo bench --locked --bench sampled -- --n 20 --probes 20 --output "$results/sampled.json"

scripts/charts.py "$results"
grep -q 14,772,512 "$results/table.md"
test -s "$results/time.svg"
test -s "$results/threads.svg"
