#!/bin/bash
# Sourced by the checks that build for other machines. It puts conda-forge's Rust on the path,
# with the standard libraries of those machines, and installs it under target/ the first time.

cross_rust=1.94
cross_prefix=$PWD/target/tools/rust-$cross_rust

if [[ ! -x $cross_prefix/bin/cargo ]]; then
    micromamba create --yes --quiet --prefix "$cross_prefix" --channel conda-forge \
        "rust=$cross_rust" \
        "rust-std-aarch64-unknown-linux-gnu=$cross_rust" \
        "rust-std-aarch64-apple-darwin=$cross_rust" \
        "rust-std-x86_64-pc-windows-msvc=$cross_rust"
fi

export PATH=$cross_prefix/bin:$PATH
# Two compilers in one directory would rebuild each other's work.
export CARGO_TARGET_DIR=$PWD/target/cross
