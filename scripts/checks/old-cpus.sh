#!/bin/bash
# Runs the release binary on emulated x86-64 CPUs that lack AVX-512, or all vector extensions. It
# must pick what the CPU has, count right with it, and refuse what the CPU lacks.
#
# Needs `cargo build --release`, and Debian's qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."

errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

# The emulator warns of each feature that it cannot model, so standard error is shown only on failure.
emulated() {
    qemu-x86_64 -cpu "$1" target/release/nq-par "${@:2}" 2>"$errors"
}

fail() {
    cat "$errors" >&2
    echo "$1" >&2
    exit 1
}

check_cpu() {
    local cpu=$1 best=$2 lacking=$3 engine result status=0
    for engine in split backtrack; do
        result=$(emulated "$cpu" --n 13 --engine "$engine" --format json) ||
            fail "$cpu: $engine ended with status $?"
        [[ $result == *'"count":"73712"'* && $result == *"\"simd\":\"$best\""* ]] ||
            fail "$cpu: expected 73712 on $best, but $engine printed $result"
    done
    emulated "$cpu" --n 8 --simd "$lacking" || status=$?
    ((status == 2)) || fail "$cpu: --simd $lacking ended with status $status, not 2"
    echo "$cpu: counts on $best, and refuses $lacking"
}

check_cpu core2duo portable avx2
check_cpu Haswell avx2 avx512
