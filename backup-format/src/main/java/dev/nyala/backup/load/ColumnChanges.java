package dev.nyala.backup.load;

import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The alterations that take columns, which are matched by id, from one state to a later one. */
public final class ColumnChanges {
  private ColumnChanges() {}

  /** Drops, renames and redefines the earlier columns. It adds none, and narrows none. */
  public static List<Alteration> between(List<Column> before, List<Column> after) {
    List<Alteration> steps = new ArrayList<>();
    List<Alteration> underNewNames = new ArrayList<>();
    for (Column old : before) {
      Column now =
          after.stream().filter(column -> column.id() == old.id()).findFirst().orElse(null);
      if (now == null) {
        steps.add(new Alteration.DropColumn(old.name()));
        continue;
      }
      if (!now.name().equals(old.name())) {
        // Through a spare name, because columns may have swapped theirs.
        String spare = UUID.randomUUID().toString();
        steps.add(new Alteration.RenameColumn(old.name(), spare));
        underNewNames.add(new Alteration.RenameColumn(spare, now.name()));
      }
      underNewNames.addAll(redefine(old, now));
    }
    steps.addAll(underNewNames);
    return steps;
  }

  private static List<Alteration> redefine(Column old, Column now) {
    List<Alteration> steps = new ArrayList<>();
    if (!old.type().equals(now.type()) && old.type().widensTo(now.type())) {
      steps.add(new Alteration.WidenColumn(now.name(), now.type()));
    }
    if (now.nullable() && !old.nullable()) {
      steps.add(new Alteration.AllowNulls(now.name()));
    }
    if (!Objects.equals(old.defaultValue(), now.defaultValue())) {
      steps.add(new Alteration.SetDefault(now.name(), now.defaultValue()));
    }
    if (old.immutable() != now.immutable()) {
      steps.add(new Alteration.SetImmutable(now.name(), now.immutable()));
    }
    if (!old.comment().equals(now.comment())) {
      steps.add(new Alteration.SetColumnComment(now.name(), now.comment()));
    }
    now.attributes()
        .forEach(
            (name, value) -> {
              if (!value.equals(old.attributes().get(name))) {
                steps.add(new Alteration.SetColumnAttribute(now.name(), name, value));
              }
            });
    return steps;
  }
}
