package dev.nyala.cli;

import static dev.nyala.backup.Site.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Site;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CopyTableTest extends CommandTest {
  private Site other;

  @BeforeEach
  void openDestination() {
    other = new Site(directory.resolve("other"));
  }

  private String copy(int code, String... flags) {
    Stream<String> command =
        Stream.of("table", "copy", store, "t", other.directory.resolve("store").toString());
    return exits(code, Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
  }

  @Test
  void copyHasTheSameDefinitionAndRows() {
    assertThat(copy(0, "-num_threads=3")).contains("3 inserted");
    assertThat(other.spec("t")).isEqualTo(site.spec("t"));
    assertThat(other.rows("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void writeTypeDecidesAboutExistingKeys() {
    Site.upsert(other.create("t", Site.simple().hashLevels(List.of())), "mine", 1, 9);
    copy(1);
    assertThat(other.rows("t")).hasSize(2);
    copy(0, "-write_type=insert_ignore");
    assertThat(other.rows("t")).hasSize(4).contains(row(1, "mine"));
    copy(0, "-write_type=UPSERT");
    assertThat(other.rows("t")).contains(row(1, "old"), row(9, "mine"));
    assertThat(copy(2, "-write_type=delete")).contains("Use insert");
  }

  @Test
  void newTableCanBeRenamedRehashedAndLeftEmpty() {
    copy(
        0,
        "-dst_table=db.u",
        "-create_table_hash_bucket_nums=5",
        "-predicates=[\"AND\", [\">=\", \"k\", 2]]");
    assertThat(other.rows("db.u")).containsExactly(row(2, "old"), row(150, "old"));
    assertThat(other.spec("db.u").hash()).containsExactly(HashSpec.of(5, "k"));
    copy(0, "-write_type=");
    assertThat(other.rows("t")).isEmpty();
  }

  @Test
  void failedCopyCreatesNothing() throws IOException {
    assertThat(copy(1, "-nocreate_table")).contains("does not exist");
    assertThat(copy(1, "-predicates=[\"=\", \"x\", 1]")).contains("no column 'x'");
    assertThat(exits(1, "table", "copy", store, "t", store)).contains("onto itself");
    Files.delete(
        Path.of(
            table
                .files()
                .directory()
                .describe(table.latest().tablets().iterator().next().rowSets().get(0).file())));
    assertThat(copy(1)).contains("is missing");
    assertThat(other.store.tables()).isEmpty();
  }

  @Test
  void rowsKeepTheirAutoIncrementingIds() {
    Site.write(
        site.create("n", Site.simple().nonUniqueKey(true)),
        Operation.INSERT,
        List.of("k", "v"),
        List.of(row(1, "a"), row(1, "b")));
    assertThat(json("table", "copy", store, "n", store, "-dst_table", "m").get("inserted").asInt())
        .isEqualTo(2);
    assertThat(site.rows("m")).isEqualTo(site.rows("n"));
  }

  @Test
  void incrementalCopyFollowsRowsIntoAndOutOfItsPredicates() {
    String[] flags = {"-incremental", "-predicates=[\"=\", \"v\", \"old\"]"};
    copy(0, flags);
    Site.upsert(other.table("t"), "mine", 8);
    Site.delete(table, 1);
    Site.upsert(table, "other", 2, 8);
    Site.upsert(table, "old", 3);
    table.alter(
        List.of(
            new Alteration.AddColumn(Column.of("n", ColumnType.Scalar.INT).withDefault(5)),
            new Alteration.SetDefault("n", 6)));

    assertThat(copy(0, flags)).contains("1 inserted, 0 updated, 2 deleted");
    assertThat(other.rows("t"))
        .containsExactly(row(3, "old", 5), row(8, "mine", 5), row(150, "old", 5));
    assertThat(copy(0, flags)).contains("0 inserted, 0 updated, 0 deleted");
  }

  @Test
  void incrementalCopyFollowsNewRanges() {
    copy(0, "-incremental");
    table.alter(
        List.of(
            new Alteration.AddRange(RangeSpec.between(200, 300), false),
            new Alteration.DropRange(RangeSpec.between(0, 100), false)));
    Site.upsert(table, "new", 250);
    copy(0, "-incremental");
    assertThat(other.rows("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void incrementalCopyFollowsChangesOfColumns() {
    table.alter(
        Stream.of("a", "b", "c")
            .<Alteration>map(
                name -> new Alteration.AddColumn(Column.of(name, ColumnType.Scalar.INT)))
            .toList());
    Site.write(table, Operation.UPSERT, List.of("k", "a", "b", "c"), List.of(row(1, 10, 20, 30)));
    copy(0, "-incremental");
    other.table("t").alter(List.of(new Alteration.WidenColumn("b", ColumnType.Scalar.BIGINT)));
    table.alter(
        List.of(
            new Alteration.RenameColumn("a", "spare"),
            new Alteration.RenameColumn("v", "a"),
            new Alteration.RenameColumn("spare", "v"),
            new Alteration.RenameColumn("k", "id"),
            new Alteration.WidenColumn("v", ColumnType.Scalar.BIGINT),
            new Alteration.WidenColumn("b", ColumnType.Scalar.BIGINT),
            new Alteration.SetDefault("b", 4),
            new Alteration.DropColumn("c"),
            new Alteration.AddColumn(
                Column.of("c", ColumnType.Scalar.STRING).withDefault("again"))));
    Site.write(table, Operation.UPSERT, List.of("id", "v"), List.of(row(2, Long.MAX_VALUE)));
    copy(0, "-incremental");
    assertThat(other.spec("t")).isEqualTo(site.spec("t"));
    assertThat(other.rows("t")).isEqualTo(site.rows("t"));

    table.alter(List.of(new Alteration.DropColumn("a")));
    copy(0, "-incremental");
    assertThat(other.rows("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void incrementalCopyRefusesADestinationThatLostCopiedRows() {
    copy(0, "-incremental");
    long first = other.table("t").latest().version();
    Site.upsert(other.table("t"), "mistake", 9);
    other.table("t").rollback(first);
    Site.upsert(table, "new", 3);
    copy(0, "-incremental");
    other.table("t").rollback(first);
    assertThat(copy(1, "-incremental")).contains("rolled back or replaced since the last copy");
  }

  @Test
  void incrementalCopyRefusesToPromiseInsertsOnly() {
    assertThat(copy(2, "-incremental", "-write_type=insert_ignore"))
        .contains("Leave -write_type out");
  }

  @Test
  void kudusTuningFlagsGetANotice() {
    assertThat(
            copy(
                0, "-scan_batch_size=10", "--timeout_ms=5", "-fault_tolerant", "-fill_cache=false"))
        .contains("no effect", "3 inserted");
  }
}
