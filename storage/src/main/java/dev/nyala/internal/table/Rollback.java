package dev.nyala.internal.table;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import java.util.List;

/** Makes a table's next version look like an earlier one. Counters, pins and epochs stay. */
final class Rollback {
  private Rollback() {}

  static void apply(Edit edit, Snapshot target) {
    Snapshot latest = edit.base();
    TableShape shape =
        new TableShape(
            target
                .definition()
                .withNextColumnId(
                    Math.max(
                        target.definition().nextColumnId(), latest.definition().nextColumnId())),
            target.layout().withNextRangeId(latest.layout().nextRangeId()));
    if (target.generation() == latest.generation()) {
      edit.setShape(shape);
    } else {
      edit.replaceShape(shape);
    }

    for (Tablet tablet : latest.tablets()) {
      if (target.layout().find(tablet.id().rangeId()).isPresent()) {
        edit.setTablet(tablet.withRowSets(List.of()));
      }
    }
    // A column that comes back changes every row, and a diff sees only the rows' versions.
    boolean restamp = target.version() < latest.status.columnsChangedIn();
    for (Tablet tablet : target.tablets()) {
      List<RowSet> rowSets =
          restamp ? tablet.rowSets().stream().map(RowSet::restamped).toList() : tablet.rowSets();
      edit.setTablet(edit.tablet(tablet.id()).withRowSets(rowSets));
    }
    if (target.schema().autoIncrementing()) {
      // The counters of a range that comes back are gone, so start above all that were dropped.
      long retiredAutoId = edit.status().retiredAutoId();
      for (Layout.Entry revived : target.layout().notIn(latest.layout())) {
        for (int bucket = 0; bucket < revived.range().tabletCount(); bucket++) {
          edit.setTablet(
              edit.tablet(new TabletId(revived.id(), bucket)).withLastAutoId(retiredAutoId));
        }
      }
    }
    for (Pin pin : latest.pins()) {
      if (pin.expiresMillis() == Pin.UNTIL_FINISHED && target.pin(pin.name()).isEmpty()) {
        edit.releasePin(pin.name());
      }
    }
    edit.note(StoredTable.ROLLED_BACK_TO, target.version());
  }
}
