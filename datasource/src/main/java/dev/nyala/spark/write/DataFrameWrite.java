package dev.nyala.spark.write;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Schema;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** Writes a DataFrame as one commit, with no shuffle. */
public record DataFrameWrite(Dataset<Row> rows, WriteOptions options, WriteReport report) {
  public void into(Destination destination) {
    StoredTable table = destination.table();
    Schema schema = destination.schema(table.latest());
    ColumnMatch match = table.explained(() -> ColumnMatch.of(rows.schema(), schema, options));
    Dataset<Row> fitted =
        match.needingCast().isPresent() ? rows.to(match.withTableTypes(rows.schema())) : rows;
    PreparedWrite write =
        PreparedWrite.of(rows.sparkSession(), destination, fitted.schema(), options, report);
    Map<Integer, StagedRows> staged = new ConcurrentSkipListMap<>();
    try {
      new RowSource(rows.sparkSession(), fitted.queryExecution())
          .stage(write.writerFactory(), staged::put);
    } catch (Exception failure) {
      write.abort(staged.values().toArray(WriterCommitMessage[]::new));
      throw failure;
    }
    write.commit(staged.values().toArray(WriterCommitMessage[]::new));
  }
}
