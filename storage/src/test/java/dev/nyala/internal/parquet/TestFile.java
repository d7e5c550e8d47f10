package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Column;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.roaringbitmap.RoaringBitmap;

/** A row set in a local directory. */
record TestFile(Path path, FileSlice slice, RowSetWriter.Summary summary) {
  /** Writes rows whose key is their first column. */
  static TestFile write(Path directory, List<Column> columns, Batch... batches) {
    return write(directory, columns, List.of(columns.get(0).id()), batches);
  }

  static TestFile write(
      Path directory, List<Column> columns, List<Integer> keyIds, Batch... batches) {
    return create(
        directory,
        output -> {
          RowSetWriter writer = new RowSetWriter(output, columns, keyIds);
          Arrays.stream(batches).forEach(writer::write);
          return writer.finish();
        });
  }

  static TestFile create(Path directory, Function<Output, RowSetWriter.Summary> content) {
    FileStore store = FileStores.open(directory.toString(), new Configuration(false));
    String name = UUID.randomUUID() + ".parquet";
    try (Output output = store.create(name, Placement.ANYWHERE)) {
      RowSetWriter.Summary summary = content.apply(output);
      output.finish();
      return new TestFile(
          directory.resolve(name), new FileSlice(store, name, 0, summary.bytes()), summary);
    }
  }

  ParquetFile open() {
    return ParquetFile.openUncached(slice);
  }

  List<List<Object>> rows(List<Column> columns) {
    try (ParquetFile file = open()) {
      return Cells.rows(file.scan(columns, Condition.TRUE, new RoaringBitmap()));
    }
  }
}
