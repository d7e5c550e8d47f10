#!/usr/bin/env bash
# Backs up tables: backup.sh [spark-submit options --] --store URI --rootPath URI TABLE...
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/common.sh"

submit_job backup-job nyala-backup.jar dev.nyala.backup.Backup "$@"
