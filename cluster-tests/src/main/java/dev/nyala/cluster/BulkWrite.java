package dev.nyala.cluster;

import org.apache.spark.sql.SparkSession;

/** Loads {@code db.bulk} with rows (k, v) in which v is k, and upserts -k into every third. */
public final class BulkWrite {
  static final int ROWS = 120_000;

  private static final String LOAD =
      """
      CREATE TABLE nyala.db.bulk TBLPROPERTIES (
        primary_key = 'k', partition_by_hash_columns = 'k', partition_by_hash_buckets = 6)
      AS SELECT id AS k, id AS v FROM range(0, %d, 1, 6)"""
          .formatted(ROWS);
  private static final String UPSERT =
      "UPSERT INTO nyala.db.bulk SELECT id, -id FROM range(0, %d, 3, 6)".formatted(ROWS);

  private BulkWrite() {}

  /** Takes the step: load or upsert. */
  public static void main(String[] args) throws Exception {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.sql(args[0].equals("load") ? LOAD : UPSERT);
    }
  }
}
