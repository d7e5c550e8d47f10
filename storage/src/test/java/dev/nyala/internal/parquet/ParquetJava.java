package dev.nyala.internal.parquet;

import dev.nyala.schema.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads files with the reference implementation, into the objects of {@link Cells}. */
final class ParquetJava {
  private ParquetJava() {}

  static ParquetFileReader open(Path path) throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(path),
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification(true)
            .build());
  }

  static List<List<Object>> rows(Path path) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    try (ParquetFileReader reader = open(path)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages = reader.readNextRowGroup();
          pages != null;
          pages = reader.readNextRowGroup()) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          rows.add(fields(records.read()));
        }
      }
    }
    return rows;
  }

  private static List<Object> fields(Group group) {
    return IntStream.range(0, group.getType().getFieldCount())
        .mapToObj(field -> value(group, field))
        .toList();
  }

  private static Object value(Group parent, int field) {
    if (parent.getFieldRepetitionCount(field) == 0) {
      return null;
    }
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
        case BOOLEAN -> parent.getBoolean(field, 0) ? 1L : 0L;
        case INT32 -> (long) parent.getInteger(field, 0);
        case INT64 -> parent.getLong(field, 0);
        case FLOAT -> Double.doubleToRawLongBits(parent.getFloat(field, 0));
        case DOUBLE -> Double.doubleToRawLongBits(parent.getDouble(field, 0));
        default -> Bytes.of(parent.getBinary(field, 0).getBytes());
      };
    }
    Group group = parent.getGroup(field, 0);
    if (type.getLogicalTypeAnnotation() == null) {
      return fields(group);
    }
    return IntStream.range(0, group.getFieldRepetitionCount(0))
        .mapToObj(i -> fields(group.getGroup(0, i)))
        .map(entry -> entry.size() == 1 ? entry.get(0) : entry)
        .toList();
  }
}
