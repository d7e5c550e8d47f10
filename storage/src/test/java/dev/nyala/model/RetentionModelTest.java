package dev.nyala.model;

import static dev.nyala.client.TestTables.row;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Mutation;
import dev.nyala.client.Row;
import dev.nyala.client.RowChange;
import dev.nyala.client.Table;
import dev.nyala.client.TestTables;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random writes to a table by day, while its clock runs and its retention drops ranges. */
class RetentionModelTest {
  private static final int RANGE_DAYS = 3;
  private static final int RETENTION_DAYS = 10;

  private final SettableClock clock = new SettableClock(Instant.parse("2026-01-01T00:00:00Z"));
  private final Map<LocalDate, Integer> rows = new HashMap<>();
  private final TreeMap<Long, Map<LocalDate, Integer>> versions = new TreeMap<>();
  private boolean suspended;
  private Table table;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 3));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyVersionAndChangeMatchesTheModel(long seed, @TempDir Path directory) {
    Random random = new Random(seed);
    TableSpec spec =
        TableSpec.builder()
            .column("k", ColumnType.Scalar.DATE)
            .column("v", ColumnType.Scalar.INT)
            .primaryKey("k")
            .hash(2, "k")
            .rangeColumns("k")
            .property("range_every", RANGE_DAYS + " days")
            .property("range_retention", RETENTION_DAYS + " days")
            .property("history_retention", "1000 days")
            .build();
    table =
        TestTables.client(
            TestTables.warehouse(directory, clock).create(TableName.parse("t"), spec));
    for (int step = 0; step < 100; step++) {
      clock.advance(Duration.ofHours(random.nextInt(24)));
      switch (random.nextInt(12)) {
        case 0 -> table.compact();
        case 1 -> {
          suspended = !suspended && random.nextBoolean();
          table.alter(new Alteration.SetProperty("range_retention_suspended", "" + suspended));
        }
        default ->
            upsert(random.longs(3, -15, 4).mapToObj(today()::plusDays).distinct().toList(), step);
      }
      versions.put(table.version(), Map.copyOf(rows));
    }
    List<Long> all = List.copyOf(versions.keySet());
    for (int at = 0; at < all.size(); at++) {
      checkVersion(all.get(at));
      checkChanges(all.get(at), all.get(random.nextInt(at, all.size())));
    }
  }

  private LocalDate today() {
    return LocalDate.now(clock);
  }

  private boolean isExpired(LocalDate day) {
    LocalDate rangeEnd = day.plusDays(RANGE_DAYS - day.toEpochDay() % RANGE_DAYS);
    return !suspended && !rangeEnd.isAfter(today().minusDays(RETENTION_DAYS));
  }

  private void upsert(List<LocalDate> days, int value) {
    List<Mutation> mutations =
        days.stream().map(day -> Mutation.upsert(row("k", day, "v", value))).toList();
    if (days.stream().anyMatch(this::isExpired)) {
      assertThatThrownBy(() -> table.write(mutations)).hasMessageContaining("range_retention");
      return;
    }
    days.forEach(day -> rows.put(day, value));
    // The write's own version still has the old ranges. The commit that drops them follows it.
    versions.put(table.write(mutations).version(), Map.copyOf(rows));
    rows.keySet().removeIf(this::isExpired);
  }

  private void checkVersion(long version) {
    try (Stream<Row> found = table.scan().atVersion(version).rows()) {
      Map<Object, Object> values = found.collect(toMap(row -> row.get("k"), row -> row.get("v")));
      assertThat(values).as("version %d", version).isEqualTo(versions.get(version));
    }
  }

  private void checkChanges(long after, long to) {
    Map<Object, Object> replayed = new HashMap<>(versions.get(after));
    try (Stream<RowChange> changes = table.changes(after, to)) {
      changes.forEach(
          change -> {
            Object day = change.row().get("k");
            Object old =
                change.operation() == Operation.DELETE
                    ? replayed.remove(day)
                    : replayed.put(day, change.row().get("v"));
            assertThat(old == null).isEqualTo(change.operation() == Operation.INSERT);
          });
    }
    assertThat(replayed).as("changes after %d to %d", after, to).isEqualTo(versions.get(to));
  }
}
