package dev.nyala.internal.definition;

import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.List;

/** One level of hash partitioning, by column id. */
public record HashLevel(List<Integer> columnIds, int buckets, int seed) implements Serializable {
  public HashLevel {
    columnIds = List.copyOf(columnIds);
  }

  public List<Column> columns(Schema schema) {
    return columnIds.stream().map(id -> schema.find(id).orElseThrow()).toList();
  }

  public HashSpec toSpec(Schema schema) {
    return new HashSpec(columns(schema).stream().map(Column::name).toList(), buckets, seed);
  }
}
