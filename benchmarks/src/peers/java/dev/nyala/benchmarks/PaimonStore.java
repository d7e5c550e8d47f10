package dev.nyala.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.query.LocalTableQuery;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.RowKeyExtractor;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.types.DataTypes;

/**
 * Paimon's Java API at its quickest: one long-lived writer, and its local lookup cache, which
 * learns of new files straight from that writer.
 */
final class PaimonStore implements KeyValueStore {
  private final StreamTableWrite write;
  private final StreamTableCommit commit;
  private final LocalTableQuery query;
  private final RowKeyExtractor keys;
  private final int buckets;
  private long commits;

  PaimonStore(Path directory, Map<String, String> properties) throws Exception {
    Schema.Builder schema = Schema.newBuilder().column(KEY, DataTypes.STRING()).primaryKey(KEY);
    FIELDS.forEach(field -> schema.column(field, DataTypes.STRING()));
    schema.option("bucket", String.valueOf(Engine.BUCKETS)).options(properties);
    Catalog catalog =
        CatalogFactory.createCatalog(
            CatalogContext.create(new org.apache.paimon.fs.Path(directory.toUri())));
    Identifier name = Identifier.create("ycsb", "users");
    catalog.createDatabase(name.getDatabaseName(), false);
    catalog.createTable(name, schema.build(), false);

    FileStoreTable table = (FileStoreTable) catalog.getTable(name);
    IOManager scratch = IOManager.create(directory.resolve("scratch").toString());
    write = table.newWrite("ycsb").withIOManager(scratch);
    commit = table.newCommit("ycsb");
    query = table.newLocalTableQuery().withIOManager(scratch);
    keys = table.createRowKeyExtractor();
    buckets = table.coreOptions().bucket();
  }

  @Override
  public void put(Entry entry) {
    unchecked(
        () -> {
          write.write(row(entry.key(), entry.fields()));
          commit(false);
        });
  }

  @Override
  public void load(Supplier<Stream<Entry>> entries) {
    unchecked(
        () -> {
          for (Iterator<Entry> rest = entries.get().iterator(); rest.hasNext(); ) {
            Entry entry = rest.next();
            write.write(row(entry.key(), entry.fields()));
          }
          // A bucket takes no full compaction while another is running.
          commit(true);
          for (int bucket = 0; bucket < buckets; bucket++) {
            write.compact(BinaryRow.EMPTY_ROW, bucket, true);
          }
          commit(true);
        });
  }

  @Override
  public List<String> get(String key) {
    keys.setRecord(row(key, List.of()));
    try {
      InternalRow row = query.lookup(keys.partition(), keys.bucket(), keys.trimmedPrimaryKey());
      List<String> fields = new ArrayList<>(FIELDS.size());
      for (int field = 1; field <= FIELDS.size(); field++) {
        fields.add(row.getString(field).toString());
      }
      return fields;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    unchecked(query::close);
    unchecked(write::close);
    unchecked(commit::close);
  }

  private void commit(boolean awaitCompaction) throws Exception {
    List<CommitMessage> messages = write.prepareCommit(awaitCompaction, commits);
    commit.commit(commits++, messages);
    for (CommitMessage message : messages) {
      CommitMessageImpl files = (CommitMessageImpl) message;
      CompactIncrement compaction = files.compactIncrement();
      query.refreshFiles(
          files.partition(), files.bucket(), List.of(), files.newFilesIncrement().newFiles());
      query.refreshFiles(
          files.partition(), files.bucket(), compaction.compactBefore(), compaction.compactAfter());
    }
  }

  private static GenericRow row(String key, List<String> fields) {
    GenericRow row = new GenericRow(1 + FIELDS.size());
    row.setField(0, BinaryString.fromString(key));
    for (int field = 0; field < fields.size(); field++) {
      row.setField(1 + field, BinaryString.fromString(fields.get(field)));
    }
    return row;
  }

  private interface Action {
    void run() throws Exception;
  }

  private static void unchecked(Action action) {
    try {
      action.run();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
