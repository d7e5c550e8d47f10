package dev.nyala.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Site;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableCommandsTest extends CommandTest {
  @Test
  void listPrintsNamesAndRefusesAMissingStore() {
    site.create("db.u", 1);
    assertThat(ok("table", "list", store).lines()).containsExactly("db.u", "default.t");
    assertThat(ok("table", "list", store, "DB.*").lines()).containsExactly("db.u");
    assertThat(exits(1, "table", "list", store + "x")).contains("There is no store at");
    assertThat(Path.of(store + "x")).doesNotExist();
  }

  @Test
  void describePrintsTheDefinition() {
    table.alter(
        List.of(
            new Alteration.SetDefault("v", "none"),
            new Alteration.SetComment("about"),
            new Alteration.AddRange(
                RangeSpec.between(200, 300).withHash(List.of(new HashSpec(List.of("k"), 3, 7))),
                false)));
    assertThat(ok("table", "describe", store, "T").lines())
        .containsExactly(
            "TABLE default.t",
            "  k  INT     NOT NULL",
            "  v  STRING  DEFAULT 'none'",
            "PRIMARY KEY (k)",
            "HASH (k) PARTITIONS 2",
            "RANGE (k)",
            "  PARTITION 0 <= VALUES < 100",
            "  PARTITION 100 <= VALUES < 200",
            "  PARTITION 200 <= VALUES < 300 HASH (k) PARTITIONS 3 SEED 7",
            "COMMENT = about");
  }

  @Test
  void compactLeavesNoDeadRowsInTheStatistics() {
    Site.upsert(table, "many", IntStream.range(0, 100).toArray());
    Site.delete(table, 1);
    assertThat(ok("table", "statistics", store, "t"))
        .containsPattern("live rows +100")
        .containsPattern("dead rows +1\\b");
    assertThat(ok("table", "compact", store, "t")).contains("to 3 files");
    assertThat(json("table", "compact", store, "t").at("/after/files").asInt()).isEqualTo(3);
    assertThat(ok("table", "statistics", store, "t"))
        .containsPattern("dead rows +0")
        .containsPattern("1-1 +\\[1] +100 <= VALUES < 200");
  }

  @Test
  void scanKeepsKeyOrderOverManyBatchesUpToItsLimit() {
    table.alter(List.of(new Alteration.AddRange(RangeSpec.between(200, 100_000), false)));
    Site.upsert(table, "many", IntStream.range(0, 60_000).toArray());

    assertThat(ok("table", "scan", store, "t", "--limit", "50001").lines().skip(1).toList())
        .isEqualTo(IntStream.rangeClosed(0, 50_000).mapToObj(k -> k + ",many").toList());
    assertThat(ok("table", "scan", store, "t", "--json").lines().toList())
        .isEqualTo(
            IntStream.range(0, 60_000).mapToObj("{\"k\":%d,\"v\":\"many\"}"::formatted).toList());
  }

  @Test
  void scanTellsNullFromEmptyAndQuotesText() {
    Site.upsert(table, "a,\"b\"", 1);
    Site.upsert(table, "", 2);
    Site.upsert(table, null, 3);
    assertThat(ok("table", "scan", store, "t").lines())
        .containsExactly("k,v", "1,\"a,\"\"b\"\"\"", "2,\"\"", "3,", "150,old");
    assertThat(
            ok(
                    "table",
                    "scan",
                    store,
                    "t",
                    "--json",
                    "--limit",
                    "1",
                    "--versionAsOf",
                    "1",
                    "--columns",
                    "V, k, v")
                .lines())
        .containsExactly("{\"v\":\"old\",\"k\":1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[\"AND\", [\">=\", \"k\", 2], [\"NOTNULL\", \"v\"]] | 2 150",
        "[\"or\", [\"<\", \"K\", \"2\"], [\"IN\", \"k\", [150, 7]]] | 1 150",
        "[\"!=\", \"k\", 2] | 1 150",
        "[\"NOT\", [\"<=\", \"k\", 2]] | 150"
      })
  void predicatesChooseRows(String predicates, String keys) {
    assertThat(
            ok("table", "scan", store, "t", "-columns=k", "-predicates=" + predicates)
                .lines()
                .skip(1))
        .containsExactly(keys.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[AND] | is not JSON",
        "[\"LIKE\", \"v\", \"a\"] | is not a predicate",
        "[\"=\", \"k\"] | is not a predicate",
        "[\"=\", \"x\", 1] | no column 'x'",
        "[\"=\", \"k\", \"one\"] | is not a value of type INT",
        "[\"=\", \"v\", null] | No value compares with null"
      })
  void badPredicateIsExplained(String predicates, String message) {
    assertThat(exits(1, "table", "scan", store, "t", "--predicates", predicates))
        .contains("default.t", message);
  }

  @Test
  void rangesAreGivenInAnyOfThreeForms() {
    assertThat(ok("table", "add-range-partition", store, "t", "-100", "0"))
        .contains("added -100 <= VALUES < 0");
    assertThat(
            ok(
                "table",
                "add_range_partition",
                store,
                "t",
                "[299]",
                "[]",
                "-lower_bound_type=exclusive_bound"))
        .contains("added", "300");
    assertThat(ok("table", "drop-range-partition", store, "t", "{\"lower\": 0, \"upper\": 100}"))
        .contains("dropped 0 <= VALUES < 100 (2 rows)");
    assertThat(exits(1, "table", "add-range-partition", store, "t", "150", "250"))
        .contains("overlaps");
    assertThat(exits(1, "table", "drop-range-partition", store, "t", "100"))
        .contains("needs two bounds");
    assertThat(site.spec("t").ranges())
        .containsExactly(
            RangeSpec.between(-100, 0),
            RangeSpec.between(100, 200),
            RangeSpec.of(RangeBound.inclusive(300), RangeBound.UNBOUNDED));
  }

  @Test
  void checkNamesADamagedFile() throws IOException {
    assertThat(ok("table", "check", store, "t")).contains("intact, 3 rows");
    String file = table.latest().tablets().iterator().next().rowSets().get(0).file();
    Site.flipByte(Path.of(table.files().directory().describe(file)), 30);
    assertThat(exits(1, "table", "check", store, "t")).contains(file, "1 fault");
  }

  @Test
  void checkFindsKeysThatAreLiveTwiceOrMisplaced() throws IOException {
    Tablet tablet = table.latest().tablets(1).iterator().next();
    RowSet first = tablet.rowSets().get(0);
    Path file = Path.of(table.files().directory().describe(first.file()));
    Files.copy(file, Path.of(file + ".twin"));
    RowSet twin =
        RowSet.fresh(
            first.file() + ".twin",
            first.bytes(),
            first.rows(),
            first.minKey(),
            first.maxKey(),
            List.of());
    table.commit(
        "break",
        edit -> {
          edit.setTablet(tablet.withRowSets(List.of(first, twin)));
          edit.setTablet(
              Tablet.empty(new TabletId(1, 1 - tablet.id().bucket())).withRowSets(List.of(twin)));
          return true;
        });
    assertThat(exits(1, "table", "check", store, "t"))
        .contains("(k=150) is live twice", "(k=150) belongs in another tablet");
  }

  @Test
  void mistakesGetAPointer() {
    assertThat(exits(1, "table", "describe", store, "tt")).contains("default.tt");
    assertThat(exits(2, "table", "describ", store, "t")).contains("describe");
    assertThat(exits(2, "table", "scan", store)).contains("TABLE", "nyala table scan --help");
    assertThat(exits(2)).contains("nyala --help");
    assertThat(ok("table", "copy", "--help")).contains("-write_type");
  }

  @Test
  void statisticsDrawEachTabletAgainstTheLargest() {
    StoredTable skewed =
        site.create(
            "skewed", Site.simple().hashLevels(List.of()).range(RangeSpec.between(200, 300)));
    Site.upsert(
        skewed,
        new Random(1)
            .ints(20_000, 'a', 'z')
            .mapToObj(Character::toString)
            .collect(Collectors.joining()),
        1);
    Site.upsert(skewed, "small", 100);
    List<Long> bars =
        ok("table", "statistics", store, "skewed")
            .lines()
            .filter(line -> line.contains("VALUES"))
            .map(line -> line.chars().filter(c -> c == '#').count())
            .toList();
    assertThat(bars.get(0)).isEqualTo(30);
    assertThat(bars.get(1)).isBetween(1L, 5L);
    assertThat(bars.get(2)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "list | /0 | default.t",
        "describe t | /columns/1/type | STRING",
        "describe t | /properties/primary_key | k",
        "statistics t | /tablets/3/range | 100 <= VALUES < 200",
        "check t | /rows | 3",
        "drop-range-partition t 0 100 | /dropped/0/rows | 2"
      })
  void everyCommandPrintsJson(String command, String pointer, String value) {
    List<String> args = new ArrayList<>(List.of(("table " + command).split(" ")));
    args.add(2, store);
    assertThat(json(args.toArray(String[]::new)).at(pointer).asText()).isEqualTo(value);
  }
}
