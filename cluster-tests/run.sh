#!/usr/bin/env bash
# The tests that a plain build leaves out: S3, every supported Spark, a standalone cluster and Spark Connect.
# Spark Connect needs a whole distribution: CONNECT_SPARK_HOME, or else pyspark, which micromamba installs.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${CONNECT_SPARK_HOME:-}
if [[ -z $home ]] && command -v micromamba >/dev/null; then
  prefix=$PWD/cluster-tests/target/pyspark
  [[ -d $prefix ]] || micromamba create -y -q -p "$prefix" -c conda-forge pyspark=4.1.2
  home=$("$prefix/bin/python" -c 'import pyspark; print(pyspark.__path__[0])')
fi
if [[ -z $home ]]; then
  echo "Skipping Spark Connect: set CONNECT_SPARK_HOME, or install micromamba." >&2
  [[ -z ${CI:-} ]] || exit 1
fi

mvn -B -ntp -Dquick -Ps3,submit,peers -pl benchmarks,cluster-tests -am verify -Dtest='S3*Test' -Dconnect.spark.home="$home" "$@"
