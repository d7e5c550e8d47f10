package dev.nyala.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NoSuchTableException;
import dev.nyala.error.TableExistsException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WarehouseTest extends StoreFixture {
  @Test
  void aMissingStoreIsEmptyAndStaysMissing() {
    assertThat(client.tables()).isEmpty();
    assertThat(client.namespaces()).isEmpty();
    assertThat(client.find(NAME)).isEmpty();
    assertThat(client.dropNamespace("db")).isFalse();
    assertThatThrownBy(() -> client.table(NAME))
        .isInstanceOf(NoSuchTableException.class)
        .hasMessageContainingAll("db.events", root.describe(""), "no tables");
    assertThatThrownBy(() -> client.create(NAME, SPEC.toBuilder().primaryKey("other").build()))
        .isInstanceOf(InvalidInputException.class);
    assertThat(root.exists("")).isFalse();
  }

  @Test
  void readingWritesNothingEvenWhenUpkeepIsDue() {
    other.create(NAME, SPEC);
    other.createUnnamed(NAME, SPEC);
    clock.advance(Duration.ofDays(99));
    assertThat(client.tables()).containsExactly(NAME);
    assertThat(client.table(NAME).history()).hasSize(1);
    assertThat(faults.takeCalls()).isNotEmpty().noneMatch(Faults.Call::changesFiles);
  }

  @Test
  void namesKeepTheirCaseAndMatchWithoutIt() {
    TableName odd = new TableName("Impala::DB", "../Évé nts/*");
    String id = client.create(odd, SPEC).id();
    client.create(new TableName("impala::db", "b"), SPEC);
    TableName shouted = new TableName("IMPALA::db", "../ÉVÉ NTS/*");
    assertThat(other.table(shouted).id()).isEqualTo(id);
    assertThat(other.tables()).containsExactly(odd, new TableName("Impala::DB", "b"));
    assertThatThrownBy(() -> other.create(shouted, SPEC))
        .isInstanceOf(TableExistsException.class)
        .hasMessageContaining(odd.toString());
    assertThat(tableDirectories()).hasSize(2).contains(id);
  }

  @Test
  void aMissingTableGetsNearNames() {
    client.create(NAME, SPEC);
    for (String typed : List.of("db.evnets", "events")) {
      assertThatThrownBy(() -> client.table(TableName.parse(typed)))
          .hasMessageContaining("Did you mean 'db.events'?");
    }
    assertThatThrownBy(() -> client.table(TableName.parse("sales")))
        .hasMessageContaining("tables include db.events");
  }

  @Test
  void namespacesHavePropertiesAndMustBeEmptyToGo() {
    assertThat(client.createNamespace("DB", Map.of("owner", "a"))).isTrue();
    assertThat(client.createNamespace("db", Map.of())).isFalse();
    client.create(NAME, SPEC);
    client.alterNamespace(
        "db",
        properties -> {
          properties.put("comment", "c");
          return properties;
        });
    assertThat(other.findNamespace("dB")).contains(Map.of("owner", "a", "comment", "c"));
    assertThatThrownBy(() -> client.dropNamespace("db")).hasMessageContaining("DB.events");
    client.drop(NAME, false);
    assertThat(client.dropNamespace("db")).isTrue();
    assertThat(other.namespaces()).isEmpty();
    client.undrop(NAME);
    assertThat(other.namespaces()).containsExactly("DB");
  }

  @Test
  void aRenamedTableKeepsItsIdAndItsWriters() {
    StoredTable table = client.create(NAME, SPEC);
    TableName moved = TableName.parse("archive.old");
    other.rename(NAME, moved);
    other.rename(moved, TableName.parse("archive.OLD"));
    table.pin("still open", 0);
    other.create(NAME, SPEC);
    assertThatThrownBy(() -> other.rename(moved, NAME)).isInstanceOf(TableExistsException.class);
    assertThat(client.tables())
        .extracting(TableName::toString)
        .containsExactly("archive.OLD", "db.events");
    assertThat(other.table(moved).latest().pins()).hasSize(1);
  }

  @Test
  void aDropStopsWritersUntilTheLastDroppedTableComesBack() {
    other.create(NAME, SPEC);
    other.drop(NAME, false);
    StoredTable second = client.create(NAME, SPEC);
    assertThatThrownBy(() -> other.undrop(NAME)).isInstanceOf(TableExistsException.class);
    other.drop(NAME, false);
    assertThatThrownBy(() -> second.pin("p", 0)).isInstanceOf(NoSuchTableException.class);
    assertThatThrownBy(() -> client.table(NAME)).hasMessageContaining("can still be undropped");
    assertThat(other.undrop(NAME).id()).isEqualTo(second.id());
    assertThat(second.pin("p", 0).pins()).hasSize(1);
  }

  @Test
  void aDroppedTableLastsAsLongAsItsHistory() {
    String id = client.create(NAME, SPEC).id();
    client.drop(NAME, false);
    sweepAfter(Duration.ofHours(47));
    assertThat(tableDirectories()).containsExactly(id);
    sweepAfter(Duration.ofHours(2));
    assertThat(tableDirectories()).isEmpty();
    assertThatThrownBy(() -> client.undrop(NAME)).hasMessageContaining("history_retention");
  }

  @Test
  void aPinKeepsADroppedTableUntilItLapses() {
    client.create(NAME, SPEC).pin("backup", 0);
    client.drop(NAME, false);
    sweepAfter(Pin.LIFETIME.minusDays(1));
    assertThat(tableDirectories()).hasSize(1);
    sweepAfter(Duration.ofDays(2));
    assertThat(tableDirectories()).isEmpty();
  }

  @Test
  void anotherTablesUpkeepSweepsTheStore() {
    StoredTable busy = client.create(TableName.parse("busy"), SPEC);
    client.create(NAME, SPEC);
    client.drop(NAME, false);
    clock.advance(Duration.ofDays(3));
    busy.log().unlessBusy(() -> {});
    assertThat(tableDirectories()).containsExactly(busy.id());
  }

  @Test
  void anUnnamedTableIsInvisibleUntilItIsPublished() {
    StoredTable winner = client.createUnnamed(NAME, SPEC);
    StoredTable loser = other.createUnnamed(NAME, SPEC);
    assertThat(other.tables()).isEmpty();
    assertThat(other.namespaces()).isEmpty();
    client.publish(winner);
    assertThatThrownBy(() -> other.publish(loser)).isInstanceOf(TableExistsException.class);
    other.discard(loser);
    client.discard(winner);
    assertThat(tableDirectories()).containsExactly(winner.id());
    assertThat(other.table(NAME).id()).isEqualTo(winner.id());
  }

  @Test
  void anUnnamedTableIsRemovedAWeekAfterItsLastCommit() {
    StoredTable slow = client.createUnnamed(NAME, SPEC);
    clock.advance(Duration.ofDays(6));
    slow.pin("progress", 0);
    sweepAfter(Duration.ofDays(6));
    assertThat(tableDirectories()).containsExactly(slow.id());
    sweepAfter(Duration.ofDays(2));
    assertThat(tableDirectories()).isEmpty();
    assertThatThrownBy(() -> client.publish(slow)).hasMessageContaining("discarded");
  }

  @Test
  void aTableWithADamagedLogCanBeDropped() {
    String id = other.create(NAME, SPEC).id();
    root.overwrite("tables/" + id + "/log/000000000000/000000000000.commit.avro", new byte[9]);
    assertThatThrownBy(() -> client.table(NAME).latest()).isInstanceOf(DamagedFileException.class);
    client.drop(NAME, true);
    assertThat(tableDirectories()).isEmpty();
  }

  @Test
  void theCatalogsLogStaysShortAndLosesNothing() {
    client.create(NAME, SPEC);
    client.create(TableName.parse("gone"), SPEC);
    client.drop(TableName.parse("gone"), false);
    IntStream.range(0, 300)
        .forEach(i -> client.alterNamespace("db", properties -> Map.of("i", "" + i)));
    assertThat(root.list("catalog"))
        .extracting(FileStore.Entry::name)
        .containsExactly("000000000200", "000000000200.floor", "000000000300");
    other.undrop(TableName.parse("gone"));
    assertThat(other.tables()).extracting(TableName::table).containsExactly("events", "gone");
    assertThat(other.findNamespace("db")).contains(Map.of("i", "299"));
  }
}
