#!/usr/bin/env bash
# Builds what is out of date and runs the benchmarks. See --help, and docs/performance.md.
set -euo pipefail
source "$(dirname "$0")/../submit-scripts/common.sh"

target=$root/benchmarks/target
if is_stale "$target/built-with-peers" || [[ $target/nyala-benchmarks.jar -nt $target/built-with-peers ]]; then
  build benchmarks -Ppeers
  touch "$target/built-with-peers"
fi

classpath=$(spark_home)/jars/*:$target/nyala-benchmarks.jar:$target/lib/*
classpath+=:$root/examples/target/nyala-examples.jar
exec "$java" -XX:TieredStopAtLevel=1 -Dnyala.checkout="$root" -cp "$classpath" dev.nyala.benchmarks.Benchmarks "$@"
