package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.load.ColumnChanges;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.RangeSpec;
import java.util.ArrayList;
import java.util.List;

/** The alter that takes a table from one backup of a Kudu chain to the last. */
public final class KuduAlterations {
  private final KuduChain chain;
  private final KuduMetadata before;
  private final KuduMetadata after;
  private final List<Alteration> steps = new ArrayList<>();

  private KuduAlterations(KuduChain chain, int index) {
    this.chain = chain;
    this.before = chain.backups().get(index);
    this.after = chain.last();
  }

  public static List<Alteration> since(KuduChain chain, int index) {
    KuduAlterations diff = new KuduAlterations(chain, index);
    diff.changeColumns();
    diff.changeRanges(chain.survivors(index));
    diff.steps.add(new Alteration.SetComment(diff.after.tableComment()));
    return List.copyOf(diff.steps);
  }

  private void changeColumns() {
    List<Column> columns = KuduImport.columns(after);
    steps.addAll(ColumnChanges.between(KuduImport.columns(before), columns));
    for (Column column : columns) {
      if (before.column(column.id()).isEmpty()) {
        Column first = column.withDefault(chain.firstDefault(column.id()));
        steps.add(new Alteration.AddColumn(first));
        steps.addAll(ColumnChanges.between(List.of(first), List.of(column)));
      }
    }
  }

  private void changeRanges(Survivors survivors) {
    if (survivors.rangeColumns().isEmpty()) {
      return;
    }
    KeyCodec codec = new KeyCodec(survivors.rangeColumns());
    for (RangeSpec range : KuduImport.ranges(before)) {
      if (!survivors.survives(codec.encode(range.lower().values()))) {
        steps.add(new Alteration.DropRange(range.withHash(List.of()), false));
      }
    }
    KuduImport.ranges(after).forEach(range -> steps.add(new Alteration.AddRange(range, true)));
  }
}
