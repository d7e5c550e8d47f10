package dev.nyala.client;

import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.schema.Alteration;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens a store that format version 1 wrote. The files must never change: they stand for the tables
 * that users have.
 */
class StoredFormatTest {
  private static final Path FIXTURE = Path.of("../test-data/stores/format-1");
  private static final int ROWS = 3000;

  /** A value of every type, by the name of its column. */
  private static final Map<Column, Object> VALUES = new LinkedHashMap<>();

  static {
    ColumnType struct =
        new ColumnType.StructOf(
            List.of(
                new ColumnType.Field("tags", new ColumnType.ArrayOf(ColumnType.Scalar.STRING))));
    VALUES.put(Column.of("flag", ColumnType.Scalar.BOOLEAN), true);
    VALUES.put(Column.of("tiny", ColumnType.Scalar.TINYINT), Byte.MIN_VALUE);
    VALUES.put(Column.of("small", ColumnType.Scalar.SMALLINT), Short.MAX_VALUE);
    VALUES.put(Column.of("big", ColumnType.Scalar.BIGINT), Long.MIN_VALUE);
    VALUES.put(Column.of("single", ColumnType.Scalar.FLOAT), -0.0f);
    VALUES.put(Column.of("wide", ColumnType.Scalar.DOUBLE), Double.NaN);
    VALUES.put(Column.of("price", new ColumnType.Decimal(9, 2)), new BigDecimal("-12.50"));
    VALUES.put(
        Column.of("huge", new ColumnType.Decimal(38, 1)),
        new BigDecimal("1234567890123456789012345678901234567.8"));
    VALUES.put(Column.of("code", new ColumnType.Varchar(3)), "é\0😀");
    VALUES.put(Column.of("raw", ColumnType.Scalar.BINARY), Bytes.of(new byte[] {0, -1}));
    VALUES.put(Column.of("day", ColumnType.Scalar.DATE), LocalDate.of(1582, 10, 10));
    VALUES.put(
        Column.of("at", ColumnType.Scalar.TIMESTAMP), Instant.parse("1969-12-31T23:59:59.999999Z"));
    VALUES.put(
        Column.of("local", ColumnType.Scalar.TIMESTAMP_NTZ), LocalDateTime.of(2024, 3, 10, 2, 30));
    VALUES.put(
        Column.of("nested", new ColumnType.MapOf(ColumnType.Scalar.INT, struct)),
        Map.of(1, List.of(Arrays.asList("a", null))));
  }

  /** How the fixture was made: it has a checkpoint, both kinds of bitmap, and compacted rows. */
  static void write(Path directory) {
    Store store = Store.open(directory.toString());
    TableSpec.Builder spec =
        TableSpec.builder()
            .column("host", ColumnType.Scalar.STRING)
            .column("k", ColumnType.Scalar.INT)
            .column("n", ColumnType.Scalar.INT);
    VALUES.keySet().forEach(spec::column);
    spec.primaryKey("host", "k")
        .hash(new HashSpec(List.of("k"), 2, 7))
        .rangeColumns("k")
        .range(RangeSpec.between(0, ROWS));
    Table table =
        store.createTable(
            "db.first name",
            spec.range(RangeSpec.between(ROWS, 2 * ROWS).withHash(List.of(HashSpec.of(3, "host"))))
                .comment("Kept for ever")
                .build());
    table.write(IntStream.range(0, ROWS).mapToObj(k -> Mutation.insert(loaded(k))).toList());
    table.pin("loaded", 1);
    table.write(
        IntStream.range(0, ROWS)
            .filter(k -> k % 4 == 0)
            .mapToObj(k -> Mutation.delete(row("host", "h", "k", k)))
            .toList());
    table.alter(
        new Alteration.WidenColumn("n", ColumnType.Scalar.BIGINT),
        new Alteration.AddColumn(
            Column.of("added", ColumnType.Scalar.STRING).withDefault("first")));
    table.alter(new Alteration.SetDefault("added", "second"));
    IntStream.range(0, 40)
        .forEach(i -> table.write(Mutation.upsert(row("host", "h", "k", i, "n", 1L << 40))));
    store.renameTable("db.first name", "db.every type");
  }

  private static Map<String, Object> loaded(int k) {
    Map<String, Object> row = row("host", "h", "k", k, "n", k * 7);
    VALUES.forEach((column, value) -> row.put(column.name(), k % 3 == 0 ? null : value));
    return row;
  }

  private static Optional<Map<String, Object>> latest(int k) {
    Map<String, Object> row = loaded(k);
    row.put("n", k < 40 ? 1L << 40 : k * 7L);
    row.put("added", k % 4 == 0 ? "second" : "first");
    if (k % 4 == 0) {
      VALUES.keySet().forEach(column -> row.put(column.name(), null));
    }
    return k % 4 == 0 && k >= 40 ? Optional.empty() : Optional.of(row);
  }

  @ParameterizedTest(name = "written now: {0}")
  @ValueSource(booleans = {false, true})
  void aStoredTableOpensWholeAndTakesWrites(boolean writtenNow, @TempDir Path directory)
      throws IOException {
    if (writtenNow) {
      write(directory);
    } else {
      try (Stream<Path> files = Files.walk(FIXTURE)) {
        for (Path file : files.skip(1).toList()) {
          Files.copy(file, directory.resolve(FIXTURE.relativize(file).toString()));
        }
      }
    }
    Table table = Store.open(directory.toString()).table("db.every type");

    assertThat(table.spec().comment()).isEqualTo("Kept for ever");
    assertThat(table.spec().ranges()).hasSize(2);
    assertThat(table.pins()).extracting(Table.Pin::version).containsExactly(1L);
    assertThat(table.scan().inKeyOrder().rows().map(Row::toMap))
        .containsExactlyElementsOf(
            IntStream.range(0, ROWS).boxed().flatMap(k -> latest(k).stream()).toList());
    assertThat(table.scan().atVersion(1).inKeyOrder().rows().map(Row::toMap))
        .containsExactlyElementsOf(
            IntStream.range(0, ROWS).mapToObj(StoredFormatTest::loaded).toList());
    assertThat(table.changes(5, table.version())).hasSize(40);
    assertThat(table.get("h", 1001).map(Row::toMap)).isEqualTo(latest(1001));
    assertThat(table.write(Mutation.upsert(row("host", "h", "k", 1001, "n", 0))).updated()).isOne();
  }
}
