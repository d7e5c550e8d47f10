package dev.nyala.backup.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What to back up, and how. */
@Command(
    name = "nyala-backup",
    description = "Backs up tables: in full the first time, and after that only what has changed.")
public final class BackupOptions extends RunOptions<BackupOptions> {
  @Option(
      names = "--forceFull",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Take a full backup even if there is one to build on.")
  private boolean forceFull;

  @Option(
      names = "--fullEvery",
      paramLabel = "AGE",
      description = "Take a full backup once the last is this old, such as 7d.")
  private @Nullable Duration fullEvery;

  @Option(
      names = "--fromMs",
      paramLabel = "N",
      description = "Build on the backup with this time. Default: the newest.")
  private long fromMs;

  @Option(
      names = "--timestampMs",
      paramLabel = "N",
      description = "Back up the tables as they were at this time. Default: now.")
  private @Nullable Long timestampMs;

  @Option(
      names = "--numParallelBackups",
      paramLabel = "N",
      description = "Tables to work on at once. Default: 4, or 1 with --failOnFirstError.")
  private @Nullable Integer numParallelBackups;

  @Option(
      names = "--splitSizeBytes",
      paramLabel = "N",
      description = "Split a tablet that is stored in full into tasks of this size.")
  private @Nullable Long splitSizeBytes;

  /** Each table is a name or a glob. */
  public BackupOptions(String store, String rootPath, String... tables) {
    this(store, rootPath, List.of(tables));
  }

  /** For callers, such as Python, that cannot pass variable arguments. */
  public BackupOptions(String store, String rootPath, List<String> tables) {
    super(store, rootPath, tables);
  }

  @Override
  BackupOptions self() {
    return this;
  }

  public BackupOptions forceFull(boolean forceFull) {
    this.forceFull = forceFull;
    return this;
  }

  public boolean forceFull() {
    return forceFull;
  }

  public BackupOptions fullEvery(Duration fullEvery) {
    this.fullEvery = fullEvery;
    return this;
  }

  public Optional<Duration> fullEvery() {
    return Optional.ofNullable(fullEvery);
  }

  public BackupOptions fromMs(long fromMs) {
    this.fromMs = fromMs;
    return this;
  }

  public Optional<Long> fromMs() {
    return fromMs == 0 ? Optional.empty() : Optional.of(fromMs);
  }

  public BackupOptions timestampMs(long timestampMs) {
    this.timestampMs = timestampMs;
    return this;
  }

  public Optional<Long> timestampMs() {
    return Optional.ofNullable(timestampMs);
  }

  public BackupOptions numParallelBackups(int numParallelBackups) {
    this.numParallelBackups = numParallelBackups;
    return this;
  }

  public int numParallelBackups() {
    return parallelism(numParallelBackups);
  }

  public BackupOptions splitSizeBytes(long splitSizeBytes) {
    this.splitSizeBytes = splitSizeBytes;
    return this;
  }

  public Optional<Long> splitSizeBytes() {
    return Optional.ofNullable(splitSizeBytes);
  }

  @Override
  public void check() {
    super.check();
    require(numParallelBackups() >= 1, "--numParallelBackups must be at least 1.");
    require(splitSizeBytes == null || splitSizeBytes >= 1, "--splitSizeBytes must be at least 1.");
    require(
        fromMs >= 0 && (timestampMs == null || timestampMs > 0),
        "--fromMs and --timestampMs are milliseconds since 1970.");
    require(timestampMs == null || fromMs < timestampMs, "--fromMs must be before --timestampMs.");
    require(
        !forceFull || fromMs == 0,
        "--fromMs asks for an incremental backup and --forceFull for a full one. Give one of them.");
  }
}
