package dev.nyala.cluster;

import org.apache.spark.sql.SparkSession;

/** Loads {@code db.bulk} with rows (k, v) in which v is k, and upserts -k into every third. */
public final class BulkWrite {
  static final int ROWS = 120_000;

  private BulkWrite() {}

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      spark.sql(
          """
          CREATE TABLE nyala.db.bulk TBLPROPERTIES (
            primary_key = 'k', partition_by_hash_columns = 'k', partition_by_hash_buckets = 6)
          AS SELECT id AS k, id AS v FROM range(0, %d, 1, 6)"""
              .formatted(ROWS));
      spark.sql("UPSERT INTO nyala.db.bulk SELECT id, -id FROM range(0, %d, 3, 6)".formatted(ROWS));
    } finally {
      spark.stop();
    }
  }
}
