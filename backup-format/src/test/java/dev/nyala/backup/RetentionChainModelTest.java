package dev.nyala.backup;

import static dev.nyala.backup.Site.restoreOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.run.Outcome;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of a table whose retention drops ranges between its backups. */
class RetentionChainModelTest {
  private record Held(long toMs, List<RangeSpec> ranges, List<List<Object>> rows) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 3));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyPointRestoresWithTheRangesThatItHad(long seed, @TempDir Path directory) {
    Random random = new Random(seed);
    Site site = new Site(directory);
    Site standby = new Site(directory.resolve("standby"), site.root, Site.START_MS);
    StoredTable table =
        site.create(
            "t",
            TableSpec.builder()
                .column("k", ColumnType.Scalar.DATE)
                .column("v", ColumnType.Scalar.INT)
                .primaryKey("k")
                .hash(2, "k")
                .rangeColumns("k")
                .property("range_every", "3 days")
                .property("range_retention", "10 days"));
    List<Held> points = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      for (int writes = 1 + random.nextInt(4); writes > 0; writes--) {
        site.pass(Duration.ofHours(12 + random.nextInt(48)));
        LocalDate today = LocalDate.ofEpochDay(Duration.ofMillis(site.nowMs.get()).toDays());
        Site.write(
            table,
            random.nextInt(4) == 0 ? Operation.DELETE_IGNORE : Operation.UPSERT,
            List.of("k", "v"),
            random
                .longs(4, -10, 3)
                .mapToObj(days -> Site.row(today.plusDays(days), random.nextInt()))
                .toList());
      }
      Held held = new Held(site.backUp("t").toMs(), site.spec("t").ranges(), site.rows("t"));
      points.add(held);
      if (round == 0 || random.nextBoolean()) {
        // Far enough ahead that a retention which was not suspended would drop every range.
        standby.nowMs.set(site.nowMs.get() + Duration.ofDays(100).toMillis());
        Outcome followed = standby.restore(restoreOf("t").createTables(round == 0));
        assertThat(followed.kind()).isNotEqualTo(Outcome.Kind.LOADED);
        assertHolds(standby, "t", held);
      }
    }
    assertThat(points.stream().flatMap(held -> held.ranges().stream()).distinct())
        .as("the ranges that ever were")
        .hasSizeGreaterThan(site.spec("t").ranges().size());
    for (Held held : points) {
      String suffix = "_" + held.toMs();
      site.restore(restoreOf("t").timestampMs(held.toMs()).tableSuffix(suffix));
      assertHolds(site, "t" + suffix, held);
    }
  }

  private static void assertHolds(Site site, String table, Held held) {
    assertThat(new Held(held.toMs(), site.spec(table).ranges(), site.rows(table))).isEqualTo(held);
  }
}
