#!/bin/bash
# Tests the path that a record takes, which is too slow without optimisation: the weights of split-2
# and pieces of its boards from n = 26 to 32, on each back end that this CPU has, and a real count.
#
# Needs `cargo build --release`.
set -euo pipefail
cd "$(dirname "$0")/../.."

nq_par=target/release/nq-par
counted=tests/counting/format-1/q24.ckpt

# Cargo also succeeds when a filter matches nothing.
cargo test --locked --release --lib -- --ignored record_boards 2>&1 | tee /dev/stderr |
    grep -E 'test result: ok\. [1-9]' >/dev/null

[[ $("$nq_par" merge "$counted") == 227514171973736 ]]
for method in search rerun; do
    "$nq_par" verify "$counted" --sample 4 --method "$method" --no-checkpoint
done
