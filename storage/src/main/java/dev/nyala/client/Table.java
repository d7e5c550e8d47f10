package dev.nyala.client;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.Changes;
import dev.nyala.internal.scan.KeyLookup;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.internal.vector.ChainedReader;
import dev.nyala.internal.write.SharedCommit;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An open table. Every call sees all commits that were acknowledged before it, by any process.
 * Thread-safe; threads that write at the same time share commits.
 */
public final class Table {
  /** One line of a table's history. */
  public record Commit(long version, Instant time, String operation, Map<String, String> summary) {}

  /** Keeps a version readable past the table's history, until it is released or lapses. */
  public record Pin(String name, long version, Instant lapses) {}

  private final StoredTable table;
  private final SharedCommit commits;
  private final KeyLookup lookup;

  Table(StoredTable table, SharedCommit commits) {
    this.table = table;
    this.commits = commits;
    this.lookup = new KeyLookup(table);
  }

  /** Its name when it was opened. */
  public TableName name() {
    return table.name();
  }

  public long version() {
    return table.latest().version();
  }

  public Schema schema() {
    return table.latest().schema();
  }

  /** Its whole definition, which would create an empty table just like it. */
  public TableSpec spec() {
    return table.latest().shape().toSpec();
  }

  /** Applies all of the steps or none, and returns the new version. */
  public long alter(Alteration... steps) {
    return table.alter(List.of(steps)).version();
  }

  /** As {@link #write(Iterable)}. */
  public WriteResult write(Mutation... mutations) {
    return write(List.of(mutations));
  }

  /**
   * Applies the mutations in order, atomically and durably. There may be more than fit in memory;
   * they are read twice.
   *
   * @throws dev.nyala.error.RefusedRowsException if any is refused; then none is applied
   */
  public WriteResult write(Iterable<Mutation> mutations) {
    Mutations batches = new Mutations(table, mutations);
    Write write = batches.describe(Write.to(table, batches.begin())).begin();
    return commits.commit(write, batches.stage(write));
  }

  /** Replaces the rows that pass the filter by the effect of the mutations, in one commit. */
  public WriteResult overwrite(Filter filter, Iterable<Mutation> mutations) {
    Mutations batches = new Mutations(table, mutations);
    Write write = batches.describe(Write.to(table, batches.begin())).overwrite(filter).begin();
    return write.commit(List.of(batches.stage(write)), TaskRunner.LOCAL);
  }

  /** Deletes the rows that pass the filter. {@link Filter#ALL} truncates the table. */
  public WriteResult delete(Filter filter) {
    return Write.to(table, table.latest())
        .overwrite(filter)
        .label("delete")
        .begin()
        .commit(List.of(), TaskRunner.LOCAL);
  }

  /** The row with these values of the key columns, in key order. */
  public Optional<Row> get(Object... key) {
    Snapshot snapshot = table.latest();
    return lookup
        .find(snapshot, keyColumns -> checkedKey(keyColumns, key))
        .map(row -> new Row(snapshot.schema().columns(), row));
  }

  private List<Object> checkedKey(List<Column> keyColumns, Object[] key) {
    if (key.length != keyColumns.size() || Arrays.asList(key).contains(null)) {
      throw new InvalidInputException(
          "%s is not a key of table '%s'. Give one value for each of: %s."
              .formatted(
                  Arrays.toString(key),
                  name(),
                  keyColumns.stream().map(Column::name).collect(Collectors.joining(", "))));
    }
    List<Object> values = new ArrayList<>(key.length);
    for (int i = 0; i < key.length; i++) {
      values.add(Mutations.coerce(table, keyColumns.get(i), key[i]));
    }
    return values;
  }

  /** A scan of every row and column of the latest version, to narrow down and then read. */
  public Scan scan() {
    return new Scan(table, StoredTable::latest, null, Filter.ALL, false);
  }

  /**
   * The net changes after one version up to another, in the later one's columns. Close the stream.
   */
  public Stream<RowChange> changes(long afterVersion, long toVersion) {
    Snapshot after = table.at(toVersion);
    List<Column> columns = after.schema().columns();
    List<ChangeScan> scans = Changes.between(table, table.at(afterVersion), after, columns);
    return new Batches(columns, new ChainedReader<>(scans, ChangeScan::open)).stream(RowChange::of);
  }

  /** The commits of the versions that can be read, oldest first. */
  public List<Commit> history() {
    return table.history().stream()
        .map(
            commit ->
                new Commit(
                    commit.version(),
                    Instant.ofEpochMilli(commit.timeMillis()),
                    commit.operation(),
                    commit.summary()))
        .toList();
  }

  /** Commits a new version with the rows and definition of an earlier one, and returns it. */
  public long rollback(long version) {
    return table.rollback(version).version();
  }

  /** Merges each tablet's files and drops dead rows now. Writes do enough of this by themselves. */
  public void compact() {
    Compaction.full(table, TaskRunner.LOCAL);
  }

  /** Ends the history before that time, except pinned versions, and frees its space. */
  public void expire(Instant olderThan) {
    Cleanup.expire(table, olderThan);
  }

  /** Sets, moves or renews a pin, which lasts 30 days. */
  public void pin(String name, long version) {
    table.pin(name, version);
  }

  public List<Pin> pins() {
    return table.latest().pins().stream()
        .map(pin -> new Pin(pin.name(), pin.version(), Instant.ofEpochMilli(pin.expiresMillis())))
        .toList();
  }

  /** Returns whether there was such a pin. */
  public boolean releasePin(String name) {
    return table.releasePin(name);
  }
}
