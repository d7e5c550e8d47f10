# shellcheck shell=bash
# Functions that the scripts share. They work in a checkout and in the distribution archive.

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(dirname "$scripts")
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

# maven PURPOSE ARGUMENT...: runs Maven, and shows its output only if it fails.
maven() {
  local purpose=$1 output
  shift
  command -v mvn >/dev/null || fail "$purpose needs Maven, and mvn is not on the PATH."
  echo "$purpose ..." >&2
  output=$(mvn -B -q "$@" 2>&1) || fail "$output"$'\n'"$purpose failed."
}

# build MODULES [MAVEN_OPTION...]
build() {
  maven "Building Nyala" -f "$root/pom.xml" -Dquick -DskipTests package -am -pl "$@"
}

# is_stale FILE: whether FILE is missing, or older than a source file of this checkout.
is_stale() {
  [[ ! -f $1 || -n $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$1" -print -quit) ]]
}

# nyala_jar MODULE JAR: prints the jar's path, after building it if it is missing or out of date.
nyala_jar() {
  if [[ -f $root/jars/$2 ]]; then
    echo "$root/jars/$2"
  else
    ! is_stale "$root/$1/target/$2" || build "$1"
    echo "$root/$1/target/$2"
  fi
}

# Prints a directory with Spark's jars in jars/: SPARK_HOME, or else one that Maven fills once.
spark_home() {
  if [[ -n ${SPARK_HOME:-} ]]; then
    [[ -x $SPARK_HOME/bin/spark-submit ]] ||
      fail "SPARK_HOME is '$SPARK_HOME', which has no bin/spark-submit. Correct it, or unset it to use a local Spark."
    echo "$SPARK_HOME"
    return
  fi
  local version=${SPARK_VERSION:-4.0.5}
  local home=$scripts/local-spark/target/$version
  if [[ ! -d $home/jars ]]; then
    # Renamed when complete, so that an interrupted download is never taken for a Spark.
    maven "Fetching Spark $version (SPARK_HOME is not set)" -f "$scripts/local-spark/pom.xml" \
      dependency:copy-dependencies -Dspark.version="$version" -DoutputDirectory="$home/partial-$$"
    [[ -d $home/jars ]] || mv "$home/partial-$$" "$home/jars"
  fi
  echo "$home"
}

# submit_job MODULE JAR CLASS [SPARK_SUBMIT_OPTION... --] JOB_OPTION...
submit_job() {
  local class=$3 jar spark_options=() index
  jar=$(jar_uri "$1" "$2") || exit
  shift 3
  for ((index = 1; index <= $#; index++)); do
    if [[ ${!index} == -- ]]; then
      spark_options=("${@:1:index-1}")
      shift "$index"
      break
    fi
  done
  exec "$scripts/spark-submit.sh" ${spark_options[@]+"${spark_options[@]}"} \
    --class "$class" "$jar" "$@"
}

# jar_uri MODULE JAR: spark-submit parses jar paths as URIs, in which these characters are special.
jar_uri() {
  local path
  path=$(nyala_jar "$1" "$2") || exit
  path=${path//'%'/%25}
  path=${path//' '/%20}
  path=${path//'#'/%23}
  echo "file://${path//,/%2C}"
}
