#!/bin/bash
# Audits the result of submit.sh: a job array of shards of `verify`, then a job that reports.
#
#   audit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- VERIFY-FLAG...
#   audit.sh q26 20 --cpus-per-task=64 --time=4:00:00 -- --sample 3000 --seed 7
#
# The arguments are as for submit.sh. DIRECTORY gets the audit's checkpoints, its logs and
# audit.json. The same command again finishes whatever is missing. Prints the ids of the two jobs.
set -euo pipefail

usage='audit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- VERIFY-FLAG...'
needs='which units to check after --: --all, --sample K or --unit LIST'
scripts=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=array.sh
source "$scripts/array.sh"

[[ " $* " =~ \ --(all|sample|unit) ]] || refuse "say $needs"
[[ ! " $* " =~ \ --(shard|checkpoint|format) ]] || refuse "leave out --${BASH_REMATCH[1]}"
[[ -s $directory/merged.ckpt ]] || refuse "there is no $directory/merged.ckpt; wait for the merge"
directory=$(realpath -- "$directory")

# A mistake in the flags should show now. This machine's CPU says nothing about the nodes'.
trial=$("$program" verify "$directory/merged.ckpt" "$@" --shard "1/$shards" --time-limit 1ns \
    --checkpoint "$directory/shard-1-of-$shards.audit" 2>&1) || (($? != 2)) ||
    [[ $trial == *'CPU lacks'* ]] || { printf '%s\n' "$trial" >&2 && exit 2; }

rm -f "$directory/audit.json"
submit_array audit verify "$@"
submit_last report "$@"
