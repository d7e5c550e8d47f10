package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The table formats that are compared. */
enum Format {
  NYALA,
  /** Nyala without its page cache: what a first read costs, or one of a far larger table. */
  UNCACHED,
  PARQUET,
  DELTA,
  ICEBERG,
  PAIMON;

  /** Plain Parquet cannot change rows, so it is a reference and not a peer. */
  boolean isPeer() {
    return this != NYALA && this != UNCACHED && this != PARQUET;
  }

  Engine engine(Path warehouse, Map<String, String> properties) {
    return switch (this) {
      case NYALA, UNCACHED -> new NyalaEngine(warehouse, properties);
      case PARQUET -> new ParquetEngine(warehouse, properties);
      case DELTA -> new DeltaEngine(warehouse, properties);
      case ICEBERG -> new IcebergEngine(warehouse, properties);
      case PAIMON -> new PaimonEngine(warehouse, properties);
    };
  }

  List<String> jvmOptions() {
    return this == UNCACHED ? List.of("-Dnyala.page.cache.mb=0") : List.of();
  }

  /** The class path entries that this format adds to Spark's. */
  List<Path> jars() {
    return switch (this) {
      case NYALA, UNCACHED ->
          Stream.of(
                  "datasource/target/nyala-spark.jar",
                  "backup-job/target/nyala-backup.jar",
                  "restore-job/target/nyala-restore.jar")
              .map(Checkout::path)
              .toList();
      case PARQUET -> List.of();
      case DELTA, ICEBERG, PAIMON ->
          List.of(Checkout.path("benchmarks/target/peers/" + this + "/*"));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
