package dev.nyala.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that defines a table. Start from {@link #builder}.
 *
 * @param columns if every one has an id, the table keeps those ids and initial defaults
 * @param nonUniqueKey whether rows may share a key; {@value Schema#AUTO_INCREMENTING_ID} is added
 *     to the columns and the key unless they have it
 * @param ranges null for one range over everything, or for none if ranges are automatic
 */
public record TableSpec(
    List<Column> columns,
    List<String> primaryKey,
    boolean nonUniqueKey,
    List<HashSpec> hash,
    List<String> rangeColumns,
    @Nullable List<RangeSpec> ranges,
    String comment,
    String owner,
    Map<String, String> properties)
    implements Serializable {

  public TableSpec {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    hash = List.copyOf(hash);
    rangeColumns = List.copyOf(rangeColumns);
    ranges = ranges == null ? null : List.copyOf(ranges);
    properties = Map.copyOf(properties);
  }

  public static Builder builder() {
    return new TableSpec(List.of(), List.of(), false, List.of(), List.of(), null, "", "", Map.of())
        .toBuilder();
  }

  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Singular methods add to what is there; plural ones replace it. */
  public static final class Builder {
    private List<Column> columns;
    private List<String> primaryKey;
    private boolean nonUniqueKey;
    private List<HashSpec> hash;
    private List<String> rangeColumns;
    private @Nullable List<RangeSpec> ranges;
    private String comment;
    private String owner;
    private Map<String, String> properties;

    private Builder(TableSpec from) {
      columns = new ArrayList<>(from.columns);
      primaryKey = from.primaryKey;
      nonUniqueKey = from.nonUniqueKey;
      hash = new ArrayList<>(from.hash);
      rangeColumns = from.rangeColumns;
      ranges = from.ranges == null ? null : new ArrayList<>(from.ranges);
      comment = from.comment;
      owner = from.owner;
      properties = new HashMap<>(from.properties);
    }

    public Builder column(String name, ColumnType type) {
      return column(Column.of(name, type));
    }

    public Builder column(Column column) {
      columns.add(column);
      return this;
    }

    public Builder columns(List<Column> columns) {
      this.columns = new ArrayList<>(columns);
      return this;
    }

    public Builder primaryKey(String... names) {
      return primaryKey(List.of(names));
    }

    public Builder primaryKey(List<String> names) {
      primaryKey = names;
      return this;
    }

    public Builder nonUniqueKey(boolean nonUniqueKey) {
      this.nonUniqueKey = nonUniqueKey;
      return this;
    }

    public Builder hash(int buckets, String... names) {
      return hash(HashSpec.of(buckets, names));
    }

    public Builder hash(HashSpec level) {
      hash.add(level);
      return this;
    }

    public Builder hashLevels(List<HashSpec> levels) {
      hash = new ArrayList<>(levels);
      return this;
    }

    public Builder rangeColumns(String... names) {
      return rangeColumns(List.of(names));
    }

    public Builder rangeColumns(List<String> names) {
      rangeColumns = names;
      return this;
    }

    public Builder range(RangeSpec range) {
      if (ranges == null) {
        ranges = new ArrayList<>();
      }
      ranges.add(range);
      return this;
    }

    public Builder ranges(List<RangeSpec> ranges) {
      this.ranges = new ArrayList<>(ranges);
      return this;
    }

    public Builder comment(String comment) {
      this.comment = comment;
      return this;
    }

    public Builder owner(String owner) {
      this.owner = owner;
      return this;
    }

    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    public Builder properties(Map<String, String> properties) {
      this.properties = new HashMap<>(properties);
      return this;
    }

    public TableSpec build() {
      return new TableSpec(
          columns,
          primaryKey,
          nonUniqueKey,
          hash,
          rangeColumns,
          ranges,
          comment,
          owner,
          properties);
    }
  }
}
