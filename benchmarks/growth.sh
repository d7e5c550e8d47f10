#!/usr/bin/env bash
# Measures how costs grow with a table's commits and tablets. See docs/performance.md.
set -euo pipefail
source "$(dirname "$0")/../submit-scripts/common.sh"

target=$root/benchmarks/target
if is_stale "$target/nyala-benchmarks.jar"; then
  build benchmarks
fi
exec "$scripts/spark-submit.sh" --driver-memory 2g --jars "$root/datasource/target/nyala-spark.jar" \
  --class dev.nyala.benchmarks.Growth "$target/nyala-benchmarks.jar" "$target/growth"
