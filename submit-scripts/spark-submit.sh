#!/usr/bin/env bash
# spark-submit from SPARK_HOME, or else from a local Spark that Maven resolves (SPARK_VERSION picks it).
set -euo pipefail
source "$(dirname "$0")/common.sh"

home=$(spark_home)
if [[ -n ${SPARK_HOME:-} ]]; then
  exec "$home/bin/spark-submit" "$@"
fi

export SPARK_HOME=$home SPARK_SCALA_VERSION=2.13
export SPARK_CONF_DIR=${SPARK_CONF_DIR:-$scripts/local-spark/conf}
export SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}

# Maven has Spark's jars but not its scripts. Spark's launcher prints the java command to run: a
# NUL and a newline, then each word followed by a NUL.
command=()
while IFS= read -r -d '' word; do
  command+=("$word")
done < <("$java" -Xmx128m -XX:TieredStopAtLevel=1 -cp "$home/jars/*" \
  org.apache.spark.launcher.Main org.apache.spark.deploy.SparkSubmit "$@")
((${#command[@]} > 2)) || fail "Spark's launcher did not start. It needs Java 17 or later: check JAVA_HOME."
exec "${command[1]#$'\n'}" "${command[@]:2}"
