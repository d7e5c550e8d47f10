package dev.nyala.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.parquet.RowSetWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.jdk.javaapi.CollectionConverters;

/** Row sets are standard Parquet: Spark's own readers get the same rows from them. */
class RowSetInteropTest {
  private static final ColumnType POINT =
      new ColumnType.StructOf(
          List.of(
              new ColumnType.Field("x", Scalar.INT),
              new ColumnType.Field("tags", new ColumnType.ArrayOf(Scalar.STRING))));

  @TempDir Path directory;

  @AfterEach
  void restoreTheSharedSession() {
    SparkSession.setActiveSession(TestSpark.session());
  }

  private static List<Column> columns() {
    List<ColumnType> types = new ArrayList<>(List.of(Scalar.values()));
    types.addAll(
        List.of(
            new ColumnType.Decimal(9, 2),
            new ColumnType.Decimal(18, 2),
            new ColumnType.Decimal(38, 2),
            new ColumnType.ArrayOf(POINT),
            new ColumnType.MapOf(Scalar.STRING, Scalar.DOUBLE),
            POINT));
    List<Column> columns =
        new ArrayList<>(List.of(Column.of("k", Scalar.STRING).withId(0).withNullable(false)));
    types.forEach(
        type -> columns.add(Column.of("c" + columns.size(), type).withId(columns.size())));
    return columns;
  }

  /** Each column moves between few values, many values and nulls, at places that the seed picks. */
  private static List<List<Object>> rows(long seed, int count) {
    List<Column> columns = columns();
    Random random = new Random(seed);
    int[] manners = random.ints(columns.size(), 0, 4).toArray();
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      List<Object> values = new ArrayList<>(List.of("key" + (100_000 + row)));
      for (int i = 1; i < columns.size(); i++) {
        manners[i] = random.nextInt(5000) == 0 ? random.nextInt(4) : manners[i];
        long number =
            manners[i] == 0
                ? random.nextLong()
                : manners[i] == 1 ? row - 500L : random.nextInt(9) * 1001L;
        values.add(
            manners[i] == 3 && random.nextInt(2000) > 0
                ? null
                : value(columns.get(i).type(), number));
      }
      rows.add(values);
    }
    return rows;
  }

  private static Object value(ColumnType type, long number) {
    if (number % 17 == 3) {
      return null;
    } else if (type instanceof ColumnType.Decimal decimal) {
      return new BigDecimal(
          BigInteger.valueOf(number).pow(3).remainder(BigInteger.TEN.pow(decimal.precision())), 2);
    } else if (type instanceof ColumnType.ArrayOf array) {
      return LongStream.range(0, number & 3)
          .mapToObj(i -> value(array.element(), number + i))
          .toList();
    } else if (type instanceof ColumnType.MapOf map) {
      return number % 2 == 0
          ? Map.of()
          : Collections.singletonMap("m" + number, value(map.value(), number + 1));
    } else if (type instanceof ColumnType.StructOf struct) {
      return struct.fields().stream()
          .map(field -> value(field.type(), number + field.name().length()))
          .toList();
    }
    return switch ((Scalar) type) {
      case BOOLEAN -> number % 2 == 0;
      case TINYINT -> (byte) number;
      case SMALLINT -> (short) number;
      case INT -> (int) number;
      case BIGINT -> number;
      case FLOAT -> number == 7000 ? Float.NaN : number / 4f;
      case DOUBLE -> number == 0 ? -0.0 : number / 4.0;
      case STRING -> "😀".repeat((int) (number & 31)) + number;
      case BINARY -> Bytes.of(BigInteger.valueOf(number).toByteArray());
      case DATE -> LocalDate.ofEpochDay(number % 700_000);
      case TIMESTAMP -> Instant.EPOCH.plus(number / 200, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.of(1970, 1, 1, 0, 0).plus(number / 200, ChronoUnit.MICROS);
    };
  }

  private static Object fromSpark(Object value) {
    if (value instanceof Row row) {
      return fromSpark(row.toSeq());
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return CollectionConverters.asJava(map);
    } else if (value instanceof scala.collection.Seq<?> list) {
      return CollectionConverters.asJava(list).stream().map(RowSetInteropTest::fromSpark).toList();
    }
    return value instanceof byte[] bytes ? Bytes.of(bytes) : value;
  }

  private Dataset<Row> writeAndOpen(List<List<Object>> rows, boolean vectorized) {
    List<Column> columns = columns();
    Batch batch = Batch.of(columns, rows.size());
    for (List<Object> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        Values.append(batch.vector(i), columns.get(i).type(), row.get(i));
      }
    }
    batch.setSize(rows.size());
    FileStore store = FileStores.open(directory.toString(), new Configuration(false));
    try (Output output = store.create("rows.parquet", Placement.ANYWHERE)) {
      RowSetWriter writer = new RowSetWriter(output, columns, List.of(0));
      writer.write(batch);
      writer.finish();
      output.finish();
    }
    SparkSession spark = TestSpark.session().newSession();
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
    // Batches that do not line up with pages make the reader carry its state across them.
    spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 3000);
    return spark
        .read()
        .option("parquet.page.verify-checksum.enabled", true)
        .parquet(directory.toString());
  }

  private static void assertRows(Dataset<Row> actual, List<List<Object>> expected) {
    List<Row> rows = actual.collectAsList();
    assertThat(rows.size()).isEqualTo(expected.size());
    for (int row = 0; row < rows.size(); row++) {
      assertThat(fromSpark(rows.get(row))).isEqualTo(expected.get(row));
    }
  }

  @ParameterizedTest(name = "seed {0}, {1} rows, vectorized {2}")
  @CsvSource({"1,0,true", "2,1,true", "3,40,true", "4,17000,true", "5,17000,true", "6,9000,false"})
  void sparkReadsEveryType(long seed, int count, boolean vectorized) {
    List<List<Object>> rows = rows(seed, count);

    assertRows(writeAndOpen(rows, vectorized), rows);
  }

  @Test
  void sparkPrunesRightlyByThePageIndexes() {
    List<List<Object>> rows = rows(7, 17_000);
    Dataset<Row> file = writeAndOpen(rows, true);

    assertRows(file.where("k >= 'key109000' AND k < 'key109010'"), rows.subList(9000, 9010));
    for (Column column : columns()) {
      int id = column.id();
      if (id > 0 && !column.type().isNested()) {
        Object wanted =
            rows.stream()
                .skip(5000)
                .map(row -> row.get(id))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        Object literal = wanted instanceof Bytes bytes ? bytes.toArray() : wanted;

        assertRows(
            file.where(col(column.name()).equalTo(literal)).select("k"),
            rows.stream()
                .filter(row -> wanted.equals(row.get(id)))
                .map(row -> row.subList(0, 1))
                .toList());
      }
    }
  }
}
