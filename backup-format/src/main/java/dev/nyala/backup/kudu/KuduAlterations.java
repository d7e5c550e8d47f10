package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.RangeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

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
    diff.dropAndRenameColumns();
    diff.after.columns().forEach(diff::defineColumn);
    diff.changeRanges(chain.survivors(index));
    diff.steps.add(new Alteration.SetComment(diff.after.tableComment()));
    return List.copyOf(diff.steps);
  }

  /** Renames go through spare names, because columns may have swapped theirs. */
  private void dropAndRenameColumns() {
    List<Alteration> secondHalves = new ArrayList<>();
    for (KuduMetadata.ColumnInfo old : before.columns()) {
      Optional<KuduMetadata.ColumnInfo> now = after.column(before.idOf(old));
      if (now.isEmpty()) {
        steps.add(new Alteration.DropColumn(old.name()));
      } else if (!now.get().name().equals(old.name())) {
        String spare = UUID.randomUUID().toString();
        steps.add(new Alteration.RenameColumn(old.name(), spare));
        secondHalves.add(new Alteration.RenameColumn(spare, now.get().name()));
      }
    }
    steps.addAll(secondHalves);
  }

  private void defineColumn(KuduMetadata.ColumnInfo info) {
    Column now = KuduImport.column(info);
    int id = after.idOf(info);
    Optional<Column> existing = before.column(id).map(KuduImport::column);
    Column old = existing.orElseGet(() -> now.withDefault(chain.firstDefault(id)));
    if (existing.isEmpty()) {
      steps.add(new Alteration.AddColumn(old));
    }
    if (!Objects.equals(old.defaultValue(), now.defaultValue())) {
      steps.add(new Alteration.SetDefault(now.name(), now.defaultValue()));
    }
    if (!old.comment().equals(now.comment())) {
      steps.add(new Alteration.SetColumnComment(now.name(), now.comment()));
    }
    if (now.nullable() && !old.nullable()) {
      steps.add(new Alteration.AllowNulls(now.name()));
    }
    now.attributes()
        .forEach(
            (name, value) -> steps.add(new Alteration.SetColumnAttribute(now.name(), name, value)));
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
