#!/bin/bash
# The last job of audit.sh. It writes the report on all shards to audit.json, if the audit is whole
# and found nothing wrong. Otherwise its log has the report.
#
#   report.sbatch PROGRAM DIRECTORY VERIFY-FLAG...
#
#SBATCH --job-name=nq-par-report
#SBATCH --ntasks=1
#SBATCH --requeue
set -euo pipefail

program=$1 directory=$2
cd "$directory"
shift 2

rm -f audit.json
status=0
# A unit that no shard has finished is counted here, as far as the time goes.
report=$("$program" verify --campaign "$directory" "$@" --time-limit 10m --format json) || status=$?
printf '%s\n' "$report"
((status != 0)) || printf '%s\n' "$report" >audit.json
exit "$status"
