#!/usr/bin/env bash
# Opens the notebooks in JupyterLab. With --check, runs them and the manual's Python examples instead.
set -euo pipefail
notebooks=$(cd "$(dirname "$0")" && pwd)
source "$notebooks/../../submit-scripts/common.sh"

# Uses the Python on the PATH if it has all that is needed, and otherwise makes an environment once.
environment=${NYALA_NOTEBOOK_ENV:-$notebooks/target/env}
if ! python3 -c 'import ipykernel, jupyterlab, matplotlib, nbconvert, pandas, pyspark' 2>/dev/null; then
  if [[ ! -x $environment/bin/jupyter ]]; then
    conda=$(type -P micromamba || type -P mamba || type -P conda) ||
      fail "The notebooks need PySpark and Jupyter. Install micromamba or conda, or run: pip install 'pyspark>=4' 'pandas<3' matplotlib jupyterlab"
    echo "Installing PySpark and Jupyter into $environment ..." >&2
    "$conda" env create --quiet --yes --prefix "$environment" --file "$notebooks/environment.yml"
  fi
  PATH=$environment/bin:$PATH
fi

SPARK_HOME=$(python3 -c 'import pyspark; print(pyspark.__path__[0])')
NYALA_JAR=$(jar_uri datasource nyala-spark.jar)
export SPARK_HOME NYALA_JAR NYALA_SCRIPTS=$scripts
export SPARK_CONF_DIR=$scripts/local-spark/conf SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}

cd "$notebooks"
if [[ ${1:-} == --check ]]; then
  jupyter nbconvert --execute --to notebook --output-dir target/executed ./*.ipynb
  "$SPARK_HOME/bin/spark-shell" --jars "$NYALA_JAR" -I ../scala/tour.scala </dev/null | grep 'The tour ended with 57 fruit'
  NYALA_JOB_JAR=$(jar_uri backup-job nyala-backup.jar)
  NYALA_JOB_JAR=$NYALA_JOB_JAR python3 check_manual.py
else
  exec jupyter lab --allow-root "$@"
fi
