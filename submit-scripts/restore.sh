#!/usr/bin/env bash
# Restores tables from their backups: restore.sh [spark-submit options --] --store URI --rootPath URI TABLE...
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/common.sh"

submit_job restore-job nyala-restore.jar dev.nyala.restore.Restore "$@"
