package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories with backups in between. The model is what the table held at each backup. */
class ChainModelTest {
  private record Held(
      String name, long toMs, boolean kuduCanRestore, TableSpec spec, List<List<Object>> rows) {}

  @TempDir Path directory;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 8));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyPointRestoresExactly(long seed) throws IOException {
    Random random = new Random(seed);
    Site site = new Site(directory);
    Site standby = new Site(directory.resolve("standby"), site.root, Site.START_MS);
    RandomChanges changes = new RandomChanges(site, random);
    List<Held> points = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      IntStream.range(0, random.nextInt(7)).forEach(i -> changes.step());
      site.pass(Duration.ofMillis(random.nextInt(3) - 1));
      Held held = backUp(site, changes.name(), random);
      changes.history.add("backup " + held.toMs());
      points.add(held);
      if (round == 0 || random.nextBoolean()) {
        assertHolds(standby, follow(standby, held), held, changes);
      }
    }
    loadOntoLiveKeys(site, points.get(points.size() - 1), changes);

    Site kudus = new Site(directory.resolve("kudu"));
    Site.copy(site.root, kudus.root, name -> !name.equals(Manifest.FILE));
    for (Held held : points) {
      RestoreOptions options =
          Site.restoreOf(held.name()).timestampMs(held.toMs()).tableSuffix("_" + held.toMs());
      assertHolds(site, site.restore(options).table(), held, changes);
      if (held.kuduCanRestore()) {
        assertThat(
                byName(
                    kudus.spec(kudus.restore(options).table()),
                    kudus.rows(held.name() + "_" + held.toMs())))
            .as("by Kudu's metadata, backup %d of %s", held.toMs(), changes.history)
            .isEqualTo(byName(held.spec(), held.rows()));
      }
    }
  }

  /** Whatever ranges came and went, a load deletes no live row, nor its other columns. */
  private static void loadOntoLiveKeys(Site site, Held held, RandomChanges changes) {
    String name = held.name() + "_loaded";
    int keyPlace = held.spec().columns().stream().map(Column::name).toList().indexOf("k");
    List<List<Object>> own =
        held.rows().stream().map(row -> Site.row(row.get(keyPlace), 7)).toList();
    TableSpec.Builder spec =
        TableSpec.builder()
            .column("k", ColumnType.Scalar.INT)
            .column("own", ColumnType.Scalar.INT)
            .primaryKey("k");
    Site.write(site.create(name, spec), Operation.INSERT, List.of("k", "own"), own);
    site.restore(Site.restoreOf(held.name()).tableSuffix("_loaded").createTables(false));
    List<Map<String, Object>> expected = byName(held.spec(), held.rows());
    expected.forEach(row -> row.put("own", 7));
    assertThat(byName(site.spec(name), site.rows(name)))
        .as("%s", changes.history)
        .isEqualTo(expected);
  }

  private static Held backUp(Site site, String name, Random random) {
    BackupOptions options = Site.backupOf(name).forceFull(random.nextInt(8) == 0);
    Outcome outcome = site.backUp(random.nextInt(4) == 0 ? options.splitSizeBytes(500) : options);
    boolean kudu = Files.exists(site.pathOf(outcome).resolve(KuduMetadata.FILE));
    return new Held(name, outcome.toMs(), kudu, site.spec(name), site.rows(name));
  }

  /** Keeps one table current, and compacts it, which must not count as touching it. */
  private static String follow(Site standby, Held held) {
    TableName name = TableName.parse(held.name());
    List<TableName> existing = standby.store.tables();
    existing.stream()
        .filter(old -> !old.equals(name))
        .forEach(old -> standby.store.rename(old, name));
    Outcome outcome = standby.restore(Site.restoreOf(held.name()).createTables(existing.isEmpty()));
    assertThat(outcome.kind()).isNotEqualTo(Outcome.Kind.LOADED);
    Compaction.full(standby.table(held.name()), standby.runner);
    return outcome.table();
  }

  private static void assertHolds(Site site, String table, Held held, RandomChanges changes) {
    assertThat(site.spec(table))
        .as("backup %d of %s", held.toMs(), changes.history)
        .isEqualTo(held.spec());
    assertThat(site.rows(table))
        .as("backup %d of %s", held.toMs(), changes.history)
        .isEqualTo(held.rows());
  }

  /** Kudu's metadata puts the key first. */
  private static List<Map<String, Object>> byName(TableSpec spec, List<List<Object>> rows) {
    List<Map<String, Object>> named = new ArrayList<>();
    for (List<Object> row : rows) {
      Map<String, Object> values = new HashMap<>();
      IntStream.range(0, row.size())
          .forEach(i -> values.put(spec.columns().get(i).name(), row.get(i)));
      named.add(values);
    }
    return named;
  }
}
