package dev.nyala.backup.run;

import dev.nyala.backup.format.BackupNames;
import dev.nyala.schema.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What to restore, and where to. */
@Command(
    name = "nyala-restore",
    description = "Restores tables from backups that Nyala or Kudu took.")
public final class RestoreOptions extends RunOptions<RestoreOptions> {
  private static final String IMPALA_PREFIX = "impala::";

  @Option(
      names = "--createTables",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "With false, load into tables that exist. Default: true.")
  private boolean createTables = true;

  @Option(
      names = "--replace",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Replace a table that exists, in one commit.")
  private boolean replace;

  @Option(names = "--tableSuffix", paramLabel = "S", description = "Add this to each table's name.")
  private String tableSuffix = "";

  @Option(
      names = "--newDatabaseName",
      paramLabel = "D",
      description = "Restore into this namespace.")
  private String newDatabaseName = "";

  @Option(
      names = "--removeImpalaPrefix",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Drop 'impala::' from each table's name.")
  private boolean removeImpalaPrefix;

  @Option(
      names = "--restoreOwner",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "With false, the current user owns the tables. Default: true.")
  private boolean restoreOwner = true;

  @Option(
      names = "--timestampMs",
      paramLabel = "N",
      description = "Restore the newest backup at or before this time. Default: the newest.")
  private @Nullable Long timestampMs;

  @Option(
      names = "--asOf",
      paramLabel = "TIME",
      description =
          "The same as a date or a time, such as 2025-03-01T12:00Z; UTC if it has no offset.")
  private @Nullable Instant asOf;

  @Option(
      names = "--numParallelRestores",
      paramLabel = "N",
      description = "Tables to work on at once. Default: 4, or 1 with --failOnFirstError.")
  private @Nullable Integer numParallelRestores;

  @Option(
      names = "--dryRun",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Check the chains and names, and change nothing.")
  private boolean dryRun;

  /** Each table is a name or a glob. */
  public RestoreOptions(String store, String rootPath, String... tables) {
    this(store, rootPath, List.of(tables));
  }

  /** For callers, such as Python, that cannot pass variable arguments. */
  public RestoreOptions(String store, String rootPath, List<String> tables) {
    super(store, rootPath, tables);
  }

  @Override
  RestoreOptions self() {
    return this;
  }

  public RestoreOptions createTables(boolean createTables) {
    this.createTables = createTables;
    return this;
  }

  public boolean createTables() {
    return createTables;
  }

  public RestoreOptions replace(boolean replace) {
    this.replace = replace;
    return this;
  }

  public boolean replace() {
    return replace;
  }

  public RestoreOptions tableSuffix(String tableSuffix) {
    this.tableSuffix = tableSuffix;
    return this;
  }

  public RestoreOptions newDatabaseName(String newDatabaseName) {
    this.newDatabaseName = newDatabaseName;
    return this;
  }

  public RestoreOptions removeImpalaPrefix(boolean removeImpalaPrefix) {
    this.removeImpalaPrefix = removeImpalaPrefix;
    return this;
  }

  /** The name that a table gets. As in Kudu, a new namespace keeps the prefix {@code impala::}. */
  public TableName finalName(TableName backedUp) {
    String spelt = BackupNames.spell(backedUp);
    boolean prefixed = spelt.startsWith(IMPALA_PREFIX);
    TableName bare = prefixed ? TableName.parse(spelt.substring(IMPALA_PREFIX.length())) : backedUp;
    String table = bare.table() + tableSuffix;
    TableName renamed =
        new TableName(
            newDatabaseName.isBlank() ? bare.namespace() : newDatabaseName.strip(), table);
    return prefixed && !removeImpalaPrefix
        ? TableName.parse(IMPALA_PREFIX + BackupNames.spell(renamed))
        : renamed;
  }

  public RestoreOptions restoreOwner(boolean restoreOwner) {
    this.restoreOwner = restoreOwner;
    return this;
  }

  public boolean restoreOwner() {
    return restoreOwner;
  }

  public RestoreOptions timestampMs(long timestampMs) {
    this.timestampMs = timestampMs;
    return this;
  }

  public RestoreOptions asOf(Instant asOf) {
    this.asOf = asOf;
    return this;
  }

  /** No later backup is restored. The default is not the clock, which may lag the backup's. */
  public long limitMs() {
    return asOf != null
        ? asOf.toEpochMilli()
        : Objects.requireNonNullElse(timestampMs, Long.MAX_VALUE);
  }

  public RestoreOptions numParallelRestores(int numParallelRestores) {
    this.numParallelRestores = numParallelRestores;
    return this;
  }

  public int numParallelRestores() {
    return parallelism(numParallelRestores);
  }

  public RestoreOptions dryRun(boolean dryRun) {
    this.dryRun = dryRun;
    return this;
  }

  public boolean dryRun() {
    return dryRun;
  }

  @Override
  public void check() {
    super.check();
    require(numParallelRestores() >= 1, "--numParallelRestores must be at least 1.");
    require(
        asOf == null || timestampMs == null,
        "--timestampMs and --asOf both set the time. Give one of them.");
    require(
        createTables || !replace,
        "--replace discards a table's rows and --createTables false keeps them. Give one of them.");
  }
}
