#!/bin/bash
# Counts one board on a Slurm cluster: a job array of shards, then a job that merges them.
#
#   submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...
#   submit.sh q26 100 --cpus-per-task=64 --time=4:00:00 -- --n 26
#
# SHARDS may end in a limit on how many run at once, as in 100%20.
# DIRECTORY is the campaign. It also gets the logs and result.txt, and every node must see it. The
# same command again, with any number of shards, submits only what is missing. NQ_PAR names the
# program, if it is not on the PATH. Prints the ids of the array and of the merge job.
# docs/clusters.md is the manual.
set -euo pipefail

usage='submit.sh DIRECTORY SHARDS [SBATCH-FLAG...] -- COUNT-FLAG...'
needs='what to count after --, as in -- --n 26'
scripts=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=array.sh
source "$scripts/array.sh"

[[ ! " $* " =~ \ (--unique|--cross-check)\  ]] ||
    refuse "${BASH_REMATCH[1]} needs the whole count; leave it out, and see docs/clusters.md"

shopt -s nullglob
old_files=("$directory"/*.ckpt) new_files=() is_new_directory=false
[[ -e $directory ]] || is_new_directory=true

# A submission that fails must not tie the directory to its job.
take_back() {
    cancel_arrays
    rm -f "${new_files[@]}"
    ! $is_new_directory || rmdir "$directory" 2>/dev/null || true
}
trap take_back EXIT

# A mistake in the flags, or a directory that holds another job, should show now and not after a
# night in the queue.
"$program" count "$@" --campaign "$directory" --begin >&2
((${#old_files[@]} > 0)) || new_files=("$directory"/count-????-??-??T*.ckpt)

missing=$("$program" status "$directory" --missing "$shards")
submit_shards shard "$missing" count "$@"
submit_last merge
