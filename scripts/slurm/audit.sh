#!/bin/bash
# Audits the result of submit.sh: a job array of shards of `verify`, then a job that reports.
#
#   audit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- VERIFY-FLAG...
#   audit.sh q26 20 --cpus-per-task=64 --time=4:00:00 -- --sample 3000 --seed 7
#
# The arguments and the output are as for submit.sh. DIRECTORY gets the audit's files, its logs and
# audit.json. The same command again, with any number of shards, submits only what is missing.
set -euo pipefail

usage='audit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- VERIFY-FLAG...'
needs='which units to check after --: --all, --sample K, --unit LIST or --counted-on HOST'
scripts=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=array.sh
source "$scripts/array.sh"

[[ " $* " =~ \ --(all|sample|unit|counted-on) ]] || refuse "say $needs"
[[ ! " $* " =~ \ --format ]] || refuse 'leave out --format'

# While a count grows, the shards of its audit would not agree on their units.
if [[ ! -s $directory/merged.ckpt ]]; then
    uncounted=$("$program" status "$directory" --missing 1)
    [[ -z $uncounted ]] || refuse "the count in $directory is not finished; wait for the merge"
fi

# This also shows a mistake in the flags now, and not after a night in the queue.
missing=$("$program" verify --campaign "$directory" "$@" --missing "$shards")

trap cancel_arrays EXIT
submit_shards audit "$missing" verify "$@"
rm -f "$directory/audit.json"
submit_last report "$@"
