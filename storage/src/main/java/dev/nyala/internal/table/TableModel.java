package dev.nyala.internal.table;

import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.log.LogModel;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** What a table's log means. The actions are declared in {@code actions.avsc}. */
final class TableModel implements LogModel<Snapshot> {
  private static final Schema ACTIONS = LogModel.loadSchema(TableModel.class, "actions.avsc");

  static Schema action(String name) {
    return ACTIONS.getTypes().get(ACTIONS.getIndexNamed("dev.nyala.table." + name));
  }

  @Override
  public Schema actionSchema() {
    return ACTIONS;
  }

  @Override
  public Snapshot empty() {
    return Snapshot.NOTHING;
  }

  @Override
  public Snapshot apply(Snapshot state, CommitInfo info, List<GenericRecord> actions) {
    return ActionReader.apply(state, info, actions);
  }

  @Override
  public List<GenericRecord> checkpoint(Snapshot state) {
    return ActionWriter.between(Snapshot.NOTHING, state, state.tablets.keySet());
  }
}
