package dev.nyala.cli;

import dev.nyala.backup.run.Text;
import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "copy",
    description = "Copies a table, or what has changed in it, to a store. The copy is one commit.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CopyTable extends TableAction {
  @Parameters(
      index = "2",
      paramLabel = "DEST_STORE",
      description = "The store to copy to, which may be the same.")
  String destinationStore;

  @Option(
      names = {"-dst_table", "--dst_table"},
      paramLabel = "T",
      description = "The destination table. Default: the source's name.")
  String destinationName = "";

  @Option(
      names = {"-write_type", "--write_type"},
      paramLabel = "OP",
      description =
          "insert, insert_ignore, upsert, upsert_ignore, or '' for no rows. Default: insert, or upsert_ignore with -incremental.")
  @Nullable String writeType;

  @Option(
      names = {"-num_threads", "--num_threads"},
      paramLabel = "N",
      description = "Default: the number of processors.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = {"-predicates", "--predicates"},
      paramLabel = "JSON",
      description = Predicates.HELP)
  String predicates = "";

  @Option(
      names = {"-incremental", "--incremental"},
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Copy only the changes, deletes too, since the last such copy.")
  boolean incremental;

  @Option(
      names = {"-create_table", "--create_table"},
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Create a missing destination. Default: true.")
  boolean createTable = true;

  @Option(
      names = {"-nocreate_table", "--nocreate_table"},
      hidden = true)
  boolean noCreateTable;

  @Option(
      names = {"-create_table_hash_bucket_nums", "--create_table_hash_bucket_nums"},
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "N",
      description = "A new table's buckets, for each hash level.")
  List<Integer> buckets = new ArrayList<>();

  @Option(
      names = {"-create_table_replication_factor", "--create_table_replication_factor"},
      paramLabel = "N",
      description = "A new table's number_of_replicas. Default: the source's.")
  int replicas = -1;

  @Mixin KuduCopyFlags kuduFlags;

  @Override
  boolean run(StoredTable source) {
    if (threads < 1) {
      throw new ParameterException(command.commandLine(), "-num_threads must be at least 1.");
    }
    if (kuduFlags.anyGiven()) {
      notice("Flags that tune Kudu's client, its throttle too, have no effect here.");
    }
    long start = System.nanoTime();
    Snapshot snapshot = source.latest();
    Filter filter = source.explained(() -> Predicates.parse(predicates, snapshot.definition()));
    TableCopy copy =
        new TableCopy(
            source, snapshot, filter, operation(), withProgress(TaskRunner.threads(threads)));
    Warehouse store = store(destinationStore);
    TableName name = destinationName.isBlank() ? source.name() : TableName.parse(destinationName);
    Optional<StoredTable> existing = store.find(name);
    StoredTable destination = existing.orElseGet(() -> create(store, name, snapshot));
    WriteResult result;
    try {
      result = copyInto(copy, source, destination);
      if (existing.isEmpty()) {
        store.publish(destination);
      }
    } finally {
      if (existing.isEmpty()) {
        store.discard(destination);
      }
    }
    say(
        String.format(
            Locale.ROOT,
            "%s: copied version %d of %s: %,d inserted, %,d updated, %,d deleted, %,d skipped, %.1f s",
            name,
            snapshot.version(),
            source.name(),
            result.inserted(),
            result.updated(),
            result.deleted(),
            result.skipped(),
            (System.nanoTime() - start) / 1e9));
    result(result);
    return true;
  }

  private WriteResult copyInto(TableCopy copy, StoredTable source, StoredTable destination) {
    if (destination
        .files()
        .directory()
        .describe("")
        .equals(source.files().directory().describe(""))) {
      throw new InvalidInputException(
          "Table '%s' would be copied onto itself. Give another store, or -dst_table."
              .formatted(source.name()));
    }
    Consumer<String> notices = text -> notice(destination.name() + ": " + text);
    return incremental
        ? copy.catchUp(destination, predicates, notices)
        : copy.into(destination, notices);
  }

  /** None copies no rows. */
  private Optional<Operation> operation() {
    String word = writeType == null ? (incremental ? "upsert_ignore" : "insert") : writeType;
    Optional<Operation> operation =
        Stream.of(
                Operation.INSERT,
                Operation.INSERT_IGNORE,
                Operation.UPSERT,
                Operation.UPSERT_IGNORE)
            .filter(known -> known.label().equalsIgnoreCase(word.strip()))
            .findFirst();
    if (operation.isEmpty() && (incremental || !word.isBlank())) {
      throw new ParameterException(
          command.commandLine(),
          "-write_type is '%s'. Use insert, insert_ignore, upsert or upsert_ignore."
              .formatted(word));
    }
    if (incremental && !word.strip().toLowerCase(Locale.ROOT).startsWith("upsert")) {
      throw new ParameterException(
          command.commandLine(),
          "-incremental overwrites the rows that changed, which -write_type=%s would not. Leave -write_type out."
              .formatted(word));
    }
    return operation;
  }

  private StoredTable create(Warehouse store, TableName name, Snapshot source) {
    if (!createTable || noCreateTable) {
      throw new InvalidInputException(
          "Table '%s' does not exist in %s. Create it, or let the copy create it."
              .formatted(name, store.root().describe("")));
    }
    TableSpec spec = source.shape().toSpec();
    TableSpec.Builder created = spec.toBuilder().hashLevels(rebucketed(spec.hash()));
    if (replicas != -1) {
      created.property(Setting.REPLICAS.name(), Integer.toString(replicas));
    }
    return store.createUnnamed(name, created.build());
  }

  private List<HashSpec> rebucketed(List<HashSpec> levels) {
    if (buckets.isEmpty()) {
      return levels;
    }
    if (buckets.size() != levels.size()) {
      throw new InvalidInputException(
          "The source has %s. Give -create_table_hash_bucket_nums a number for each."
              .formatted(Text.count(levels.size(), "hash level")));
    }
    return IntStream.range(0, levels.size())
        .mapToObj(i -> new HashSpec(levels.get(i).columns(), buckets.get(i), levels.get(i).seed()))
        .toList();
  }
}
