package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.kudu.KuduFile;
import dev.nyala.backup.run.Outcome;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What Kudu's restore is told about our backups, and when it is told nothing. */
class KuduExportTest extends SiteTest {
  private KuduMetadata metadataOf(Outcome backup) {
    return site.backups(backup.table()).points().get(backup.toMs()).kuduMetadata();
  }

  @Test
  void tabletEndsWhereItsRangeDoesOrAtTheNextBucket() {
    site.create(
        "t",
        Site.simple()
            .ranges(
                List.of(
                    RangeSpec.between(0, 16),
                    RangeSpec.of(RangeBound.inclusive(32), RangeBound.UNBOUNDED))));
    HexFormat hex = HexFormat.of();
    assertThat(metadataOf(site.backUp("t")).tablets().values())
        .extracting(
            tablet ->
                hex.formatHex(tablet.partitionKeyStart())
                    + ".."
                    + hex.formatHex(tablet.partitionKeyEnd()))
        .containsExactly(
            "0000000080000000..0000000080000010",
            "0000000180000000..0000000180000010",
            "0000000080000020..00000001",
            "0000000180000020..00000002");
  }

  @Test
  void incrementalStartsAtItsParentAndRenewsTheIdsOfARangeThatWasAddedAgain() {
    StoredTable table = site.create("t", 1);
    KuduMetadata full = metadataOf(site.backUp("t"));
    RangeSpec range = RangeSpec.between(0, 100);
    table.alter(
        List.of(new Alteration.DropRange(range, false), new Alteration.AddRange(range, false)));
    KuduMetadata next = metadataOf(site.backUp("t"));
    assertThat(List.of(full.fromMs(), next.fromMs())).containsExactly(0L, full.toMs());
    assertThat(next.tablets().keySet())
        .hasSize(4)
        .filteredOn(full.tablets()::containsKey)
        .hasSize(2);
  }

  @Test
  void binaryAndOldDatesSurviveKudusMetadata() throws IOException {
    StoredTable table = EveryType.create(site, "t");
    table.alter(
        Stream.of("wall", "list", "map", "pair")
            .<Alteration>map(Alteration.DropColumn::new)
            .toList());
    Files.delete(site.pathOf(site.backUp("t")).resolve(Manifest.FILE));
    site.restore(Site.restoreOf("t").tableSuffix("2"));
    assertThat(site.spec("t2").columns())
        .containsExactlyInAnyOrderElementsOf(site.spec("t").columns());
    assertThat(site.spec("t2").ranges()).isEqualTo(site.spec("t").ranges());
    for (int i = 0; i < 3; i++) {
      assertThat(site.rows("t2").get(i)).containsExactlyInAnyOrderElementsOf(site.rows("t").get(i));
    }
  }

  @Test
  void largeCellsOfKudusFilesAreReadFewAtATime() throws IOException {
    Site.upsert(site.create("t", 1), "x".repeat(64 << 10), IntStream.range(0, 100).toArray());
    Outcome backup = site.backUp("t");
    Files.delete(site.pathOf(backup).resolve(Manifest.FILE));
    int rows = 0;
    for (KuduFile file : KuduFile.of(site.backups("t").points().get(backup.toMs()))) {
      try (BatchReader reader = file.open()) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          assertThat(batch.byteSize()).isLessThan(2 << 20);
          rows += batch.size();
        }
      }
    }
    assertThat(rows).isEqualTo(100);
  }

  static Stream<Arguments> changesThatKuduGetsWrong() {
    return Stream.of(
        Arguments.of(
            "whose name another had",
            List.of(new Alteration.RenameColumn("v", "x"), new Alteration.RenameColumn("n", "v"))),
        Arguments.of(
            "change of type", List.of(new Alteration.WidenColumn("n", ColumnType.Scalar.BIGINT))),
        Arguments.of(
            "current default",
            List.of(
                new Alteration.AddColumn(Column.of("c", ColumnType.Scalar.INT)),
                new Alteration.SetDefault("c", 1))));
  }

  @ParameterizedTest
  @MethodSource("changesThatKuduGetsWrong")
  void metadataIsLeftOutUntilTheNextFullBackup(String reason, List<Alteration> change) {
    StoredTable table = site.create("t", Site.simple().column("n", ColumnType.Scalar.INT));
    site.backUp("t");
    table.alter(change);
    assertThat(site.pathOf(site.backUp("t")).resolve(KuduMetadata.FILE)).doesNotExist();
    assertThat(site.notices).singleElement().asString().contains("Kudu cannot", reason);
    assertThat(site.pathOf(site.backUp("t")).resolve(KuduMetadata.FILE)).doesNotExist();
    assertThat(
            site.pathOf(site.backUp(Site.backupOf("t").forceFull(true))).resolve(KuduMetadata.FILE))
        .exists();
  }

  @Test
  void typeThatKuduLacksIsNamed() {
    site.create("t", Site.simple().column("wall", ColumnType.Scalar.TIMESTAMP_NTZ));
    assertThat(site.pathOf(site.backUp("t")).resolve(KuduMetadata.FILE)).doesNotExist();
    assertThat(site.notices).singleElement().asString().contains("no type TIMESTAMP_NTZ", "'wall'");
  }
}
