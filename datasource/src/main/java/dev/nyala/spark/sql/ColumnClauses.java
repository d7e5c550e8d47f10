package dev.nyala.spark.sql;

import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnAttributeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnDefinitionContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the column definitions of a statement. */
record ColumnClauses(Constants constants) {
  Column column(ColumnDefinitionContext definition) {
    String name = SqlText.name(definition.name);
    Column column = Column.of(name, constants.type(name, definition.dataType()));
    Set<String> seen = new HashSet<>();
    for (ColumnAttributeContext attribute : definition.columnAttribute()) {
      String kind =
          attribute.NULL() != null
              ? "NULL or NOT NULL"
              : attribute.start.getText().toUpperCase(Locale.ROOT);
      if (!seen.add(kind)) {
        throw SqlText.error(
            attribute.start, "Column '%s' has %s twice. Keep one.".formatted(column.name(), kind));
      }
      column = with(column, attribute);
    }
    return column;
  }

  private Column with(Column column, ColumnAttributeContext attribute) {
    if (attribute.NULL() != null) {
      return column.withNullable(attribute.NOT() == null);
    } else if (attribute.IMMUTABLE() != null) {
      return column.withImmutable(attribute.NOT() == null);
    } else if (attribute.DEFAULT() != null) {
      return column.withDefault(constants.defaultOf(column, attribute.expression()));
    } else if (attribute.COMMENT() != null) {
      return column.withComment(constants.text(attribute.string()));
    } else if (attribute.hint != null) {
      Map<String, String> hints = new HashMap<>(column.attributes());
      StorageHint hint = StorageHint.valueOf(attribute.hint.getText().toUpperCase(Locale.ROOT));
      hints.put(hint.attribute(), hint.checked(attribute.stop));
      return column.withAttributes(hints);
    }
    return column;
  }

  /** The steps that give an existing column these attributes, and leave its others alone. */
  List<Alteration> alterations(Column stored, List<ColumnAttributeContext> attributes) {
    return attributes.stream()
        .flatMap(attribute -> alteration(stored, attribute).stream())
        .toList();
  }

  private Optional<Alteration> alteration(Column stored, ColumnAttributeContext attribute) {
    String name = stored.name();
    Column changed = with(stored, attribute);
    if (attribute.primaryKey() != null) {
      throw SqlText.error(
          attribute.start,
          "A table's primary key is fixed. Create a new table with the key you need.");
    } else if (attribute.NULL() != null) {
      if (stored.nullable() && !changed.nullable()) {
        throw SqlText.error(
            attribute.start,
            "Column '%s' may hold nulls, so it cannot become NOT NULL.".formatted(name));
      }
      return changed.nullable() ? Optional.of(new Alteration.AllowNulls(name)) : Optional.empty();
    } else if (attribute.IMMUTABLE() != null) {
      return Optional.of(new Alteration.SetImmutable(name, changed.immutable()));
    } else if (attribute.DEFAULT() != null) {
      return Optional.of(new Alteration.SetDefault(name, changed.defaultValue()));
    } else if (attribute.COMMENT() != null) {
      return Optional.of(new Alteration.SetColumnComment(name, changed.comment()));
    }
    StorageHint hint = StorageHint.valueOf(attribute.hint.getText().toUpperCase(Locale.ROOT));
    return Optional.of(
        new Alteration.SetColumnAttribute(name, hint.attribute(), hint.checked(attribute.stop)));
  }
}
