package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.Changes;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.util.List;
import java.util.Optional;

/**
 * What a table's history says of its last restore: that one of its versions equalled a backup.
 *
 * @param tableId the table that was backed up
 */
record RestoreMark(String tableId, long toMs, long version) {
  static final String OPERATION = "restore";

  private static final String TABLE_ID = "backup_table_id";
  private static final String TO_MS = "backup_time_ms";

  /** The epoch makes it a commit even if the newer backups changed nothing. */
  static void note(Edit edit, Chain chain) {
    edit.note(TABLE_ID, chain.tableId());
    edit.note(TO_MS, chain.last().toMs());
    edit.setEpoch("nyala " + OPERATION, edit.version());
  }

  static Optional<RestoreMark> last(StoredTable table) {
    return table.history().stream()
        .filter(commit -> commit.summary().containsKey(TABLE_ID))
        .reduce((earlier, later) -> later)
        .map(
            commit ->
                new RestoreMark(
                    commit.summary().getOrDefault(TABLE_ID, ""),
                    Long.parseLong(commit.summary().get(TO_MS)),
                    commit.version()));
  }

  /** Whether nothing but pins, compaction and clean-up has happened since. */
  boolean isUntouched(StoredTable table, Snapshot latest, TaskRunner runner) {
    if (!latest.keeps(version) || latest.generation() > version) {
      return false;
    }
    Snapshot restored = table.at(version);
    if (!restored.shape().equals(latest.shape())) {
      return false;
    }
    List<AnyChange> tasks =
        Changes.between(table, restored, latest, List.of()).stream().map(AnyChange::new).toList();
    return !runner
        .run("Check of " + table.name() + " for changes since its restore", tasks)
        .contains(true);
  }

  private record AnyChange(ChangeScan scan) implements Task<Boolean> {
    @Override
    public Boolean call() {
      return scan.hasRows();
    }
  }

  /** Refuses to commit on top of a write that came after the check. */
  static void requireUnchanged(StoredTable table, Snapshot checked, Snapshot latest) {
    if (!checked.shape().equals(latest.shape())
        || !List.copyOf(checked.tablets()).equals(List.copyOf(latest.tablets()))) {
      throw new WriteConflictException(
          "Table '%s' was written while it was being restored. Nothing was restored. Stop its writers and run the restore again."
              .formatted(table.name()));
    }
  }
}
