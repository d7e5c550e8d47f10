"""Starts Spark with a Nyala catalog on a temporary store. start.sh sets NYALA_JAR."""

import os
import tempfile

from pyspark.sql import SparkSession

_directory = tempfile.TemporaryDirectory(prefix="nyala-")
store = os.path.join(_directory.name, "store")
backups = os.path.join(_directory.name, "backups")

spark = (
    SparkSession.builder.config("spark.jars", os.environ["NYALA_JAR"])
    .config("spark.sql.extensions", "dev.nyala.spark.NyalaExtensions")
    .config("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog")
    .config("spark.sql.catalog.nyala.store", store)
    .config("spark.sql.defaultCatalog", "nyala")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.shuffle.partitions", 4)
    .config("spark.ui.showConsoleProgress", False)
    .getOrCreate()
)
