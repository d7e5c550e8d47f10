package dev.nyala.client;

import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row, with values in the forms that {@link ColumnType} lists. */
public record Row(List<Column> columns, List<@Nullable Object> values) {
  /** The name matches in any letter case. */
  public @Nullable Object get(String column) {
    return values.get(columns.indexOf(new Schema(columns, List.of(), false).column(column)));
  }

  /** A new map from column names to values, in column order, that a {@link Mutation} can take. */
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      map.put(columns.get(i).name(), values.get(i));
    }
    return map;
  }

  @Override
  public String toString() {
    return toMap().toString();
  }
}
