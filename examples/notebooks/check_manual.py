"""Runs the Python examples of the README and the manual, in order, as a reader would."""
import os
import re
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql.functions import col

ROOT = Path(__file__).resolve().parents[2]


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run(page, **names):
    """Gives each example a checkpoint of its own, and lets the streams that it starts catch up."""
    names.update(spark=spark, col=col)
    for number, example in enumerate(examples(page)):
        names["checkpoint"] = f"checkpoint-{number}"
        exec(example, names)
        for stream in spark.streams.active:
            stream.processAllAvailable()
            stream.stop()
    return names


def rows(store, table):
    return sorted(map(tuple, spark.read.format("nyala").options(store=store, table=table).load().collect()))


with tempfile.TemporaryDirectory() as work:
    os.chdir(work)
    spark = (SparkSession.builder.master("local[2]").config("spark.ui.enabled", False)
             .config("spark.jars", os.environ["NYALA_JOB_JAR"])
             .config("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog")
             .config("spark.sql.catalog.nyala.store", "store").getOrCreate())

    df = run("README.md")["df"]
    assert rows("warehouse", "db.metrics") == [("a", 1, 1.0), ("b", 1, 1.4)]

    df = df.where("host = 'a'")
    run("docs/dataframes.md", uri="store", df=df, changed=df.withColumn("load", df.load + 1))
    assert rows("store", "db.metrics") == [("a", 1, 0.5)]
    assert rows("store", "db.copy") == [("a", 1, 1.5)]

    spark.range(3).write.parquet("input")
    spark.sql("CREATE TABLE nyala.db.events (id BIGINT) TBLPROPERTIES (primary_key = 'id')")
    events = spark.readStream.schema("id BIGINT").parquet("input")
    write = run("docs/streaming.md", uri="store", other_uri="other", events=events)["write"]
    assert rows("other", "db.events") == [(0,), (1,), (2,)]
    write(spark.range(3, 4), 0)
    write(spark.range(4, 5), 0)
    assert rows("store", "db.events") == [(0,), (1,), (2,), (3,)]

    run("docs/backup.md", store="store", root="backups")
    assert len(list(Path("backups").glob("*/*/.nyala-manifest.json"))) == 3
    spark.stop()
print("The manual's Python examples ran.")
