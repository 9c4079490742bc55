#!/bin/bash
# Runs the tests of the NEON back end on an emulated 64-bit Arm. That shows its counts are right,
# and says nothing of its speed.
#
# Needs micromamba, and Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/checks/cross-toolchain.sh

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'

log=$(mktemp)
trap 'rm -f "$log"' EXIT
cargo test --locked --target aarch64-unknown-linux-gnu --no-default-features --lib \
    -- simd:: engine::split 2>&1 | tee "$log"

# Cargo also succeeds when a filter matches nothing, and the tests pass over a missing back end.
if ! grep -q '^test engine::split' "$log" || grep -q 'lacks them.*Neon' "$log"; then
    echo 'the split engine was not tested on NEON' >&2
    exit 1
fi
