package dev.nyala.backup.care;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.Checksums;
import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.kudu.KuduFile;
import dev.nyala.backup.run.Text;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads backups to their last byte, and says which of them can be restored. */
public final class Verification {
  private final TableBackups table;
  private final TaskRunner runner;
  private final Map<Long, Optional<String>> faults = new HashMap<>();

  public Verification(TableBackups table, TaskRunner runner) {
    this.table = table;
    this.runner = runner;
  }

  /** Why a restore of this backup would fail, if it would. Each file is read at most once. */
  public Optional<String> fault(Point point) {
    Chain chain;
    try {
      chain = table.chainTo(point);
    } catch (DamagedBackupException e) {
      return Optional.of(e.fault());
    }
    return chain.points().stream()
        .flatMap(link -> faults.computeIfAbsent(link.toMs(), toMs -> ownFault(link)).stream())
        .findFirst();
  }

  private Optional<String> ownFault(Point point) {
    try {
      point.checkSizes();
      if (point.metadata() instanceof Manifest) {
        Checksums.verify(List.of(point), file -> true, runner);
      } else {
        runner.run("Check of backup files", KuduFile.of(point).stream().map(Decode::new).toList());
      }
      return Optional.empty();
    } catch (NyalaException e) {
      return Optional.of(
          e instanceof DamagedBackupException damaged ? damaged.fault() : Text.message(e));
    }
  }

  /** Kudu records no checksums of files, so their pages are decoded. */
  private record Decode(KuduFile file) implements Task<Long> {
    @Override
    public Long call() {
      long rows = 0;
      try (BatchReader reader = file.open()) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          rows += batch.size();
        }
      }
      return rows;
    }
  }
}
