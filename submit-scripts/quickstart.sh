#!/usr/bin/env bash
# Loads TPC-H's lineitem, queries it, backs it up, changes it, backs it up again, restores it and
# compares. Each step is a spark-submit of its own.
set -euo pipefail
source "$(dirname "$0")/common.sh"

usage="Usage: quickstart.sh [--scale N] [--dir DIRECTORY]
  --scale  TPC-H's scale factor (default 0.01). Scale 1 has six million rows.
  --dir    A new or empty directory in which to keep the store and the backups (default: a temporary one)."
scale=0.01
work=
while (($#)); do
  case $1 in
    --scale=* | --dir=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --scale) scale=${2:-} ;;
    --dir) work=${2:-} ;;
    -h | --help) echo "$usage" && exit ;;
    *) fail "Unknown argument '$1'."$'\n'"$usage" 2 ;;
  esac
  [[ -n ${2:-} ]] || fail "$1 needs a value."$'\n'"$usage" 2
  shift 2
done
[[ $scale =~ ^[0-9]*\.?[0-9]+$ && ! $scale =~ ^0*(\.0*|\.000[0-9]*)?$ ]] ||
  fail "--scale must be a number from 0.001 up, such as 0.1 or 1, not '$scale'." 2

if [[ -z $work ]]; then
  work=$(mktemp -d)
  trap 'if (($? == 0)); then rm -rf "$work"; fi' EXIT
else
  [[ ! -e $work || (-d $work && -z $(ls -A "$work")) ]] || fail "--dir '$work' is in use. Name a new or empty directory." 2
  mkdir -p "$work"
  work=$(cd "$work" && pwd)
fi
store=$work/store
backups=$work/backups
log=$work/spark.log

if [[ ! -d $root/jars ]] && is_stale "$root/examples/target/nyala-examples.jar"; then
  build examples,backup-job,restore-job
fi
spark_home >/dev/null
connector=$(jar_uri datasource nyala-spark.jar)
examples=$(jar_uri examples nyala-examples.jar)
spark=(--master 'local[*]' --driver-memory 2g --conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=4)

# step TITLE COMMAND...: indents what the command prints, and keeps Spark's log out of sight.
step() {
  printf '\n%s\n' "$1"
  shift
  "$@" 2>"$log" | sed 's/^/   /' || fail "$(tail -n 30 "$log")"$'\n'"That step failed. Its whole log is in $log"
}

example() {
  "$scripts/spark-submit.sh" "${spark[@]}" --jars "$connector" \
    --class dev.nyala.examples.Quickstart "$examples" "$store" "$@"
}

job() {
  "$scripts/$1.sh" "${spark[@]}" -- --store "$store" --rootPath "$backups" "${@:2}" tpch.lineitem
}

step "1. Load TPC-H lineitem at scale $scale, and query it" example load "$scale"
step "2. Back it up" job backup
step "3. Upsert and delete rows" example change
step "4. Back it up again: only the changes are stored" job backup
step "5. Restore both backups into a new table" job restore --tableSuffix _restored
step "6. Compare the two tables" example compare
printf '\nDone in %d s.\n' "$SECONDS"
