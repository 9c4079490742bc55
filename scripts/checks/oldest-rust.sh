#!/bin/bash
# Builds, runs and packages the crate with the oldest Rust that Cargo.toml promises.
#
# Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."

oldest=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
prefix=$PWD/target/tools/rust-$oldest
if [[ ! -x $prefix/bin/cargo ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "rust=$oldest"
fi

export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$PWD/target/oldest
# Optimising would only make the check slower.
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false

[[ $(rustc --version) == "rustc $oldest."* ]]
[[ $(cargo run --locked -- 10 --engine split --quiet) == 724 ]]
cargo package --locked --allow-dirty
echo "Rust $oldest builds and packages the crate"
