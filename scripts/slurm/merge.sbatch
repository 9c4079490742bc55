#!/bin/bash
# The last job of submit.sh. It adds up the campaign, and writes the checked total to result.txt. If
# a shard failed, its log says how much is done, and there is no result.txt.
#
#   merge.sbatch PROGRAM DIRECTORY
#
#SBATCH --job-name=nq-par-merge
#SBATCH --ntasks=1
#SBATCH --requeue
set -euo pipefail

program=$1 directory=$2
cd "$directory"

rm -f result.txt
status=0
result=$("$program" merge "$directory" --output "$directory/merged.ckpt") || status=$?
printf '%s\n' "$result"
((status != 0)) || printf '%s\n' "$result" >result.txt
exit "$status"
