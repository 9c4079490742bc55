#!/bin/bash
# Type-checks the library and the program for Windows and macOS. Nothing is linked or run.
#
# Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/checks/cross-toolchain.sh

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    RUSTFLAGS='-D warnings' cargo check --locked --target "$target"
    echo "$target: type-checked, not run"
done
