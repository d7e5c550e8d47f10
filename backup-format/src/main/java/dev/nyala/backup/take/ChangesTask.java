package dev.nyala.backup.take;

import dev.nyala.backup.format.RowAction;
import dev.nyala.backup.load.Rows;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.BatchReader;
import java.util.List;
import java.util.stream.Stream;

/** Stores the net changes of a tablet since the parent backup. */
record ChangesTask(PartWriter.Target target, TabletId tablet, ChangeScan scan)
    implements Task<PartWriter.Parts> {
  @Override
  public PartWriter.Parts call() {
    try (PartWriter writer = new PartWriter(target, tablet);
        BatchReader changes = new Rows.Mapped(scan.open(), RowAction::ofChanges)) {
      writer.write(changes::next);
      return writer.finish();
    }
  }

  @Override
  public long bytes() {
    return Stream.concat(scan.before().stream(), scan.after().stream())
        .mapToLong(RowSet::bytes)
        .sum();
  }

  @Override
  public List<String> preferredHosts() {
    return scan.hosts();
  }
}
