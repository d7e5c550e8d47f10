package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.kudu.KuduAlterations;
import dev.nyala.backup.kudu.KuduChain;
import dev.nyala.backup.load.Loader;
import dev.nyala.backup.load.Rows;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A chain that Kudu wrote. Its files are foreign, so their rows go through an ordinary write. */
record KuduSource(Chain chain, KuduChain kudu, TaskRunner runner) implements Source {
  @Override
  public TableSpec spec() {
    return kudu.spec();
  }

  @Override
  public void replace(StoredTable table, TableSpec spec, Consumer<Snapshot> check) {
    Consumer<Edit> mark =
        edit -> {
          check.accept(edit.base());
          RestoreMark.note(edit, chain);
        };
    load(table, Write.to(table, table.latest()).replace(spec).during(mark), 0);
  }

  @Override
  public void advance(StoredTable table, Snapshot standby, int from, TableSpec spec) {
    List<Alteration> alterations = new ArrayList<>(KuduAlterations.since(kudu, from - 1));
    alterations.add(new Alteration.SetOwner(spec.owner()));
    Consumer<Edit> mark =
        edit -> {
          RestoreMark.requireUnchanged(table, standby, edit.base());
          RestoreMark.note(edit, chain);
        };
    load(table, Write.to(table, standby).alter(alterations).during(mark), from);
  }

  private void load(StoredTable table, Write.Builder write, int from) {
    List<Column> columns = spec().columns();
    write.columns(columns.stream().map(Column::name).toList()).label(RestoreMark.OPERATION);
    Loader.apply("Restore of " + table.name(), write, rows(columns, from), runner);
  }

  @Override
  public List<Rows> rows(List<Column> columns) {
    return rows(columns, 0);
  }

  private List<Rows> rows(List<Column> columns, int from) {
    return kudu.files(columns, from).stream().<Rows>map(file -> file::open).toList();
  }
}
