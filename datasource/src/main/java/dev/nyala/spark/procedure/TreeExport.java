package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.RangeKeys;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.RangeBound;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.read.ScanSource;
import dev.nyala.spark.session.Stores;
import dev.nyala.spark.sql.Target;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.functions;

/**
 * Writes ranges as plain Parquet, in a Hive-style tree. Each file's name says which range of which
 * table it holds, so exporting a range again replaces its files and never doubles its rows.
 */
final class TreeExport {
  private static final String RANGE_ID = "_nyala_range";

  private final SparkSession spark;
  private final Target target;
  private final RangeWindow window;
  private final FileSystem files;
  private final Path root;
  private final String prefix;
  private final LiveExports live;

  TreeExport(SparkSession spark, Target target, RangeWindow window, String uri) throws IOException {
    if (uri.isBlank()) {
      throw new InvalidInputException("The export has no directory. Give a path or a URI.");
    }
    this.spark = spark;
    this.target = target;
    this.window = window;
    Path path = new Path(FileStores.withoutCredentials(uri.strip()));
    this.files = path.getFileSystem(Stores.hadoopConf(spark));
    this.root = files.makeQualified(path);
    this.prefix = "nyala-" + target.open().id() + "-";
    this.live = new LiveExports(files, root, prefix);
  }

  /**
   * Exports the ranges.
   *
   * @param levels the columns that name directories, if the caller chose them
   */
  void copy(Optional<List<String>> levels) throws IOException {
    export(levels, () -> {});
  }

  /** Exports the ranges, and drops them if they are as they were. If not, the export is undone. */
  void move(Optional<List<String>> levels) throws IOException {
    StoredTable table = target.open();
    Map<Path, Long> published = export(levels, () -> window.checkUnchanged(table, table.latest()));
    try {
      window.dropUnchanged(table);
    } catch (WriteConflictException e) {
      // Of a range that another call has dropped meanwhile, these files may be the only copy.
      Layout now = table.latest().layout();
      for (Map.Entry<Path, Long> file : published.entrySet()) {
        if (now.find(file.getValue()).isPresent()) {
          files.delete(file.getKey(), false);
        }
      }
      live.remove(
          window.ranges().stream().filter(entry -> now.find(entry.id()).isPresent()).toList());
      throw e;
    }
    live.remove(window.ranges());
  }

  /**
   * Returns the new files, each with its range. The check runs before any earlier file is touched.
   */
  private Map<Path, Long> export(Optional<List<String>> levels, Runnable check) throws IOException {
    if (window.ranges().isEmpty()) {
      return Map.of();
    }
    live.checkNoneOverlaps(window.ranges());
    Path staging = new Path(root, "_export-" + UUID.randomUUID());
    try {
      write(staging, levels.orElseGet(this::defaultLevels));
      check.run();
      live.add(window.ranges());
      removeEarlierExports();
      return publish(staging);
    } finally {
      files.delete(staging, true);
    }
  }

  /** The range columns, if each range is one value and text can spell that value exactly. */
  private List<String> defaultLevels() {
    TableDefinition table = window.snapshot().definition();
    List<Column> columns = table.rangeColumns();
    RangeKeys keys = new RangeKeys(columns);
    boolean spellable =
        columns.stream()
            .map(Column::type)
            .noneMatch(
                type ->
                    type == ColumnType.Scalar.BINARY
                        || (type == ColumnType.Scalar.TIMESTAMP
                            && !table.timeZone().getRules().isFixedOffset()));
    boolean byValue =
        window.snapshot().layout().entries().stream()
            .map(Layout.Entry::range)
            .allMatch(range -> !columns.isEmpty() && keys.isOneValue(range));
    return spellable && byValue && columns.size() < table.schema().columns().size()
        ? columns.stream().map(Column::name).toList()
        : List.of();
  }

  private void write(Path staging, List<String> levels) {
    Snapshot snapshot = window.snapshot();
    Dataset<Row> table =
        spark.read().option(ReadOptions.VERSION_AS_OF, snapshot.version()).table(target.sql());
    // A tablet's name begins with the id of its range.
    Dataset<Row> rows =
        table
            .withColumn(
                RANGE_ID,
                functions
                    .substring_index(table.metadataColumn(ScanSource.TABLET.name()), "-", 1)
                    .cast("bigint"))
            .where(pruningCondition());
    Stream<String> named = levels.stream().map(name -> snapshot.schema().column(name).name());
    rows.where(
            functions.col(RANGE_ID).isin(window.ranges().stream().map(Layout.Entry::id).toArray()))
        .write()
        .option("timeZone", snapshot.definition().timeZone().getId())
        .partitionBy(Stream.concat(Stream.of(RANGE_ID), named).toArray(String[]::new))
        .parquet(staging.toString());
  }

  /** True of every row of the window, so that tablets far from it are not read. */
  private String pruningCondition() {
    List<Layout.Entry> ranges = window.ranges();
    return compared(">=", window.spec(ranges.get(0)).lower())
        + " AND "
        + compared("<=", window.spec(ranges.get(ranges.size() - 1)).upper());
  }

  private String compared(String operator, RangeBound bound) {
    if (bound.isUnbounded()) {
      return "true";
    }
    Column first = window.snapshot().definition().rangeColumns().get(0);
    return "%s %s %s"
        .formatted(
            QuotingUtils.quoteIdentifier(first.name()),
            operator,
            Values.literal(first.type(), bound.values().get(0)));
  }

  private void removeEarlierExports() throws IOException {
    Set<String> ids =
        window.ranges().stream()
            .map(entry -> Long.toString(entry.id()))
            .collect(Collectors.toSet());
    for (Path file : filesUnder(root)) {
      String name = file.getName();
      if (name.startsWith(prefix)
          && ids.contains(name.substring(prefix.length()).replaceFirst("-.*", ""))) {
        files.delete(file, false);
      }
    }
  }

  /** Moves {@code _nyala_range=5/day=1/part-0} to {@code day=1/nyala-<table>-5-part-0}. */
  private Map<Path, Long> publish(Path staging) throws IOException {
    Map<Path, Long> published = new HashMap<>();
    for (Path file : filesUnder(staging)) {
      if (file.getName().endsWith(".parquet")) {
        Deque<String> levels = new ArrayDeque<>();
        for (Path parent = file.getParent();
            parent.depth() > staging.depth();
            parent = parent.getParent()) {
          levels.push(parent.getName());
        }
        String rangeId = levels.pop().substring(RANGE_ID.length() + 1);
        levels.add(prefix + rangeId + "-" + file.getName());
        Path destination = new Path(root, String.join(Path.SEPARATOR, levels));
        if (!files.mkdirs(destination.getParent()) || !files.rename(file, destination)) {
          throw new IOException("Cannot move " + file + " to " + destination);
        }
        published.put(destination, Long.valueOf(rangeId));
      }
    }
    return published;
  }

  private List<Path> filesUnder(Path directory) throws IOException {
    return RemoteIterators.toList(files.listFiles(directory, true)).stream()
        .map(LocatedFileStatus::getPath)
        .toList();
  }
}
