package dev.nyala.internal.catalog;

import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.log.LogModel;
import dev.nyala.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** What the catalog's log means. The actions are declared in {@code actions.avsc}. */
final class CatalogModel implements LogModel<Names> {
  private static final Schema ACTIONS = LogModel.loadSchema(CatalogModel.class, "actions.avsc");

  static GenericRecord setNamespace(Namespace namespace) {
    return action("SetNamespace", namespace.name(), namespace.properties());
  }

  static GenericRecord removeNamespace(String name) {
    return action("RemoveNamespace", name);
  }

  static GenericRecord setTable(Listing table) {
    TableName name = table.name();
    return action(
        "SetTable",
        table.id(),
        name.namespace(),
        name.table(),
        table.stage().name(),
        table.changedIn(),
        table.expiresMillis());
  }

  static GenericRecord removeTable(String id) {
    return action("RemoveTable", id);
  }

  private static GenericRecord action(String name, Object... fields) {
    GenericRecord action =
        new GenericData.Record(
            ACTIONS.getTypes().get(ACTIONS.getIndexNamed("dev.nyala.catalog." + name)));
    for (int i = 0; i < fields.length; i++) {
      action.put(i, fields[i]);
    }
    return action;
  }

  @Override
  public Schema actionSchema() {
    return ACTIONS;
  }

  @Override
  public Names empty() {
    return Names.NONE;
  }

  @Override
  public Names apply(Names state, CommitInfo commit, List<GenericRecord> actions) {
    Names next = state.atVersion(commit.version());
    for (GenericRecord action : actions) {
      next =
          switch (action.getSchema().getName()) {
            case "SetNamespace" -> next.withNamespace(namespace(action));
            case "RemoveNamespace" -> next.withoutNamespace(action.get("name").toString());
            case "SetTable" -> next.withTable(listing(action));
            case "RemoveTable" -> next.withoutTable(action.get("id").toString());
            default -> throw new IllegalStateException("Unknown action " + action);
          };
    }
    return next;
  }

  private static Namespace namespace(GenericRecord action) {
    Map<String, String> properties = new HashMap<>();
    ((Map<?, ?>) action.get("properties"))
        .forEach((name, value) -> properties.put(name.toString(), value.toString()));
    return new Namespace(action.get("name").toString(), properties);
  }

  private static Listing listing(GenericRecord action) {
    return new Listing(
        action.get("id").toString(),
        new TableName(action.get("namespace").toString(), action.get("table").toString()),
        Listing.Stage.valueOf(action.get("stage").toString()),
        (Long) action.get("changedIn"),
        (Long) action.get("expiresMillis"));
  }

  @Override
  public List<GenericRecord> checkpoint(Names state) {
    return Stream.concat(
            state.namespaces().stream().map(CatalogModel::setNamespace),
            state.listings().stream().map(CatalogModel::setTable))
        .toList();
  }
}
