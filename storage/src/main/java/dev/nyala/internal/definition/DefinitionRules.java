package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Limits;
import dev.nyala.schema.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What every table definition must satisfy, whether it was created or altered. */
final class DefinitionRules {
  private static final String HIDDEN_PREFIX = "_nyala_";

  private DefinitionRules() {}

  static TableDefinition checked(TableDefinition table) {
    Schema schema = table.schema();
    if (schema.columns().size() > Limits.COLUMNS) {
      throw new InvalidInputException(
          "It would have %d columns, and the limit is %d. Put some in a struct or in another table."
              .formatted(schema.columns().size(), Limits.COLUMNS));
    }
    checkNames(schema.columns().stream().map(Column::name).toList(), "column");
    for (Column column : schema.columns()) {
      if (column.name().toLowerCase(Locale.ROOT).startsWith(HIDDEN_PREFIX)
          || (column.name().equalsIgnoreCase(Schema.AUTO_INCREMENTING_ID)
              && !isGenerated(schema, column))) {
        throw new InvalidInputException(
            "The column name '%s' is reserved. Choose another.".formatted(column.name()));
      }
      checkType(column, column.type(), 0);
      checkLength("comment of column '%s'".formatted(column.name()), column.comment());
    }
    for (Column column : schema.keyColumns()) {
      if (column.type().isNested()
          || column.type() == ColumnType.Scalar.BOOLEAN
          || KeyPart.of(column.type()).isFloating()) {
        throw new InvalidInputException(
            "Column '%s' is %s, which a primary key cannot hold. Use an integer, decimal, text, binary, date or timestamp column."
                .formatted(column.name(), column.type()));
      }
    }
    checkLength("comment", table.comment());
    checkLength("owner", table.owner());
    checkProperties(table);
    return table;
  }

  static boolean isGenerated(Schema schema, Column column) {
    return schema.autoIncrementing()
        && column.id() == schema.keyIds().get(schema.keyIds().size() - 1);
  }

  /** A default in the column's own form. */
  static @Nullable Object defaultOf(Column column, @Nullable Object value, ZoneId zone) {
    try {
      Object typed = value == null ? null : Values.coerce(column.type(), value, zone);
      if (column.type() instanceof ColumnType.Varchar varchar
          && typed instanceof String text
          && text.codePointCount(0, text.length()) > varchar.length()) {
        throw new InvalidInputException(
            "'%.100s' is too long for %s. Shorten it.".formatted(text, varchar));
      }
      return typed;
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "In the default of column '%s', %s".formatted(column.name(), e.getMessage()), e);
    }
  }

  static void checkNames(List<String> names, String kind) {
    Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (name.isBlank() || name.length() > Limits.NAME_LENGTH) {
        throw new InvalidInputException(
            "'%.40s' cannot name a %s. Use 1 to %d characters."
                .formatted(name, kind, Limits.NAME_LENGTH));
      }
      String earlier = seen.put(name, name);
      if (earlier != null) {
        throw new InvalidInputException(
            "There would be a %s '%s' and a %s '%s', but names match in any letter case. Rename one."
                .formatted(kind, earlier, kind, name));
      }
    }
  }

  private static void checkType(Column column, ColumnType type, int depth) {
    if (depth > Limits.NESTING) {
      throw new InvalidInputException(
          "Column '%s' is nested more than %d deep. Flatten it."
              .formatted(column.name(), Limits.NESTING));
    }
    if (type instanceof ColumnType.ArrayOf array) {
      checkType(column, array.element(), depth + 1);
    } else if (type instanceof ColumnType.MapOf map) {
      checkType(column, map.key(), depth + 1);
      checkType(column, map.value(), depth + 1);
    } else if (type instanceof ColumnType.StructOf struct) {
      checkNames(struct.fields().stream().map(ColumnType.Field::name).toList(), "struct field");
      struct.fields().forEach(field -> checkType(column, field.type(), depth + 1));
    }
  }

  private static void checkProperties(TableDefinition table) {
    table
        .properties()
        .forEach(
            (name, value) -> {
              checkLength("property '%.100s'".formatted(name), name + value);
              if (TableProperties.STRUCTURAL.contains(name)) {
                throw new InvalidInputException(
                    "The property %s can be given only in a statement or a write that creates a table. To change ranges, add or drop them."
                        .formatted(name));
              }
            });
    Setting.ALL.forEach(setting -> setting.in(table.properties()));
    Setting.RANGE_EVERY.in(table.properties()).ifPresent(every -> AutoRanges.parse(every, table));
    if (table.rangeColumnIds().isEmpty()
        && table.properties().containsKey(Setting.RANGE_TARGET_ROWS.name())) {
      throw new InvalidInputException(
          "range_target_rows needs range columns. Name some, or remove the property.");
    }
    boolean isByTime =
        !table.rangeColumnIds().isEmpty() && RangeKeys.isTime(table.rangeColumns().get(0).type());
    if (!isByTime && table.properties().containsKey(Setting.RANGE_RETENTION.name())) {
      throw new InvalidInputException(
          "range_retention needs a date or a timestamp as the first range column. Remove the property.");
    }
  }

  private static void checkLength(String what, String text) {
    if (text.length() > Limits.TEXT_LENGTH) {
      throw new InvalidInputException(
          "The %s has %d characters, and the limit is %d. Shorten it."
              .formatted(what, text.length(), Limits.TEXT_LENGTH));
    }
  }
}
