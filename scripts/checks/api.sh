#!/bin/bash
# Holds the library's public API against that of the last release, with cargo-semver-checks.
set -euo pipefail
cd "$(dirname "$0")/../.."

release=c21c6cc
tool_version=0.51.0

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "the API was not checked, since this copy lacks the history with release $release"
    exit
fi

tools=$PWD/target/tools
PATH=$PATH:$tools/bin
if ! command -v cargo-semver-checks >/dev/null; then
    # It runs for seconds, so optimising it would only make the check slower.
    cargo install --quiet --locked --debug --root "$tools" "cargo-semver-checks@$tool_version" \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false
fi
cargo semver-checks --baseline-rev "$release" --release-type minor --default-features
