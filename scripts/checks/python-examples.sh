#!/bin/bash
# Runs the manual's Python examples on real files, and holds what they print against the program's
# own reports. `cargo test` cannot, since it may need nothing but Rust.
#
# Needs a release build, and the packages of scripts/requirements.txt.
set -euo pipefail
cd "$(dirname "$0")/../.."

program=${NQ_PAR:-$PWD/target/release/nq-par}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# example PAGE FILE runs the page's Python on the file.
example() {
    # shellcheck disable=SC2016 # The backticks are those of Markdown.
    python3 <(sed -n '/^```python$/,/^```$/{/^```/!p}' "$1") "$2"
}

digest_of() {
    "$program" merge "$1" --quiet --format json |
        python3 -c 'import json, sys; print(json.load(sys.stdin)["digest"])'
}

expect() {
    [[ $1 == "$2" ]] || { printf 'expected:\n%s\nbut the example printed:\n%s\n' "$2" "$1" >&2 && exit 1; }
}

"$program" 12 --unique --quiet --checkpoint "$work/count.ckpt" >/dev/null
"$program" 9 --by depth --quiet --checkpoint "$work/table.ckpt" >/dev/null
old=tests/counting/format-1/q24.ckpt
format=docs/checkpoint-format.md
expect "$(example $format "$work/count.ckpt")" "$(digest_of "$work/count.ckpt")"$'\n14200 from 55 of 55 units'
expect "$(example $format "$work/table.ckpt")" "$(digest_of "$work/table.ckpt")"
expect "$(example $format $old)" "$(digest_of $old)"$'\n227514171973736 from 4588 of 4588 units'

# The published folder is another count of the same plan, so each unit must agree.
published=$(digest_of results/q24)
expect "$published" "$(digest_of $old)"

# No test can count Q(27) or Q(29), so they take the places of two small counts. The last size is
# unfinished, and its gap is what makes pandas choose floats.
q27=234907967154122528 q29=28898919943828158328
{ "$program" 4..5 --quiet --format csv && echo "6,$(printf ',%.0s' {1..15})"; } |
    sed "s/^4,2,/4,$q27,/; s/^5,10,/5,$q29,/" >"$work/counts.csv"
expect "$(example docs/commands.md "$work/counts.csv")" "4 $q27"$'\n'"5 $q29"

echo "the manual's Python examples print what the program does"
