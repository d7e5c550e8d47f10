#!/usr/bin/env bash
# Loads, upserts, compacts, backs up and restores with three tasks in a 1 GB heap.
# large-runs.sh [RUN...], of: lineitem:SCALE one-tablet wide large-cells random-cells. Needs 15 GB of disk.
set -euo pipefail
source "$(dirname "$0")/../submit-scripts/common.sh"
cd "$root"

work=$PWD/benchmarks/target/large-runs
jars=backup-job/target/nyala-backup.jar,restore-job/target/nyala-restore.jar,examples/target/nyala-examples.jar
main=benchmarks/target/nyala-benchmarks.jar
! is_stale "$main" || build benchmarks
(($#)) || set -- lineitem:1 lineitem:10 one-tablet wide large-cells random-cells

submit() {
  submit-scripts/spark-submit.sh --master 'local[3]' --driver-memory "$1" --conf spark.ui.enabled=false \
    --jars "$jars" --class dev.nyala.benchmarks.LargeRuns "$main" "$work" "${@:2}"
}

for run; do
  rm -rf "$work/store" "$work/backups"
  [[ $run != lineitem:* || -f $work/lineitem-${run#*:}/_SUCCESS ]] || submit 3g generate "${run#*:}"
  echo "== $run"
  submit 1g "${run%:*}" "${run#*:}"
  du -sh "$work"/backups | cut -f1 | sed 's/$/ in the backup/'
done
rm -rf "$work/store" "$work/backups"
