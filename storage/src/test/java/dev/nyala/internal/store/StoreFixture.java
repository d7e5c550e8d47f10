package dev.nyala.internal.store;

import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store with two clients: one whose file operations can be hooked, and another. */
abstract class StoreFixture {
  static final TableName NAME = TableName.parse("db.events");
  static final TableSpec SPEC =
      TableSpec.builder()
          .column("k", ColumnType.Scalar.BIGINT)
          .primaryKey("k")
          .property("history_retention", "2d")
          .build();

  final SettableClock clock = new SettableClock(Instant.parse("2030-01-01T00:00:00Z"));
  final Faults faults = new Faults();
  FileStore root;
  Warehouse client;
  Warehouse other;

  @BeforeEach
  void open(@TempDir Path directory) {
    root = FileStores.open(directory.resolve("store").toString(), new Configuration(false));
    client = Warehouse.open(faults.wrap(root), clock);
    other = Warehouse.open(root, clock);
  }

  List<String> tableDirectories() {
    return root.list("tables").stream().map(FileStore.Entry::name).toList();
  }

  /** Lets time pass, and then changes the catalog, which sweeps the store. */
  void sweepAfter(Duration time) {
    clock.advance(time);
    TableName passing = TableName.parse("passing");
    other.create(passing, SPEC);
    other.drop(passing, true);
  }
}
