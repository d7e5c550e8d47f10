package dev.nyala.spark.read;

import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.ColumnType;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The input of one task, which comes from storage as batches. */
public interface BatchPartition extends InputPartition {
  /** The types of the batches' columns. */
  List<ColumnType> types();

  /** Starts reading, and from then on keeps the progress up to date. */
  BatchReader open(Progress progress);

  /** How much a task has read. */
  final class Progress {
    long rows;
    long bytes;
  }
}
