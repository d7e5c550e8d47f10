package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeKeys;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.RangeSpec;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import dev.nyala.spark.write.Destination;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** A table's ranges as Hive's partitions: each goes by the lowest values that it can hold. */
final class HivePartitions {
  private final StoredTable table;
  private final TableShape shape;
  private final List<Column> columns;
  private final RangeKeys keys;

  HivePartitions(StoredTable table) {
    this.table = table;
    this.shape = table.latest().shape();
    this.columns = shape.definition().rangeColumns();
    this.keys = new RangeKeys(columns);
  }

  /** The partitions that have these values in the named columns. */
  InternalRow[] list(String[] names, InternalRow wanted) {
    List<Column> named = Arrays.stream(names).map(shape.schema()::column).toList();
    List<Object> values = values(named, wanted);
    int[] places = Columns.places(named, columns);
    Collection<Layout.Entry> candidates =
        named.equals(columns)
            ? shape.layout().covering(keys.first(values)).stream().toList()
            : shape.layout().entries();
    return candidates.stream()
        .map(entry -> lowestValues(entry.range()))
        .filter(
            lowest ->
                IntStream.range(0, places.length)
                    .allMatch(i -> values.get(i).equals(lowest.get(places[i]))))
        .map(this::row)
        .toArray(InternalRow[]::new);
  }

  void add(InternalRow[] partitions) {
    table.alter(
        Arrays.stream(partitions)
            .<Alteration>map(
                partition -> new Alteration.AddRange(rangeFor(values(columns, partition)), false))
            .toList());
  }

  void drop(InternalRow[] partitions) {
    table.alter(
        Arrays.stream(partitions)
            .<Alteration>map(partition -> new Alteration.DropRange(onlyValue(partition), false))
            .toList());
  }

  void truncate(InternalRow[] partitions) {
    Filter rows =
        new Filter.Or(
            Arrays.stream(partitions)
                .map(partition -> equalTo(onlyValue(partition).lower().values()))
                .toList());
    Destination.of(table)
        .with(write -> write.overwrite(rows).label("truncate"))
        .commitWithoutRows(SparkSession.active());
  }

  private Filter equalTo(List<Object> values) {
    return new Filter.And(
        IntStream.range(0, columns.size())
            .mapToObj(i -> Filter.equal(columns.get(i).name(), values.get(i)))
            .toList());
  }

  /** The range that a row with these values would create. */
  private RangeSpec rangeFor(List<Object> values) {
    return shape
        .definition()
        .autoRanges()
        .map(rule -> new Partitioning(shape.definition()).toSpec(rule.around(keys.first(values))))
        .orElseGet(() -> RangeSpec.value(values.toArray()));
  }

  /** Naming one value must never remove the rows of others. */
  private RangeSpec onlyValue(InternalRow partition) {
    List<Object> values = values(columns, partition);
    Bytes key = keys.first(values);
    Optional<Range> wider =
        shape
            .layout()
            .covering(key)
            .map(Layout.Entry::range)
            .filter(range -> !range.hasBoundsOf(new Range(key, keys.next(key), List.of())));
    if (wider.isPresent()) {
      throw new InvalidInputException(
          "In table '%s', %s shares its range with other values. To drop them all, use ALTER TABLE ... DROP RANGE PARTITION %s."
              .formatted(
                  table.name(),
                  new KeyCodec(columns).describe(key),
                  RangeText.sql(shape.definition(), wider.get())));
    }
    return RangeSpec.value(values.toArray());
  }

  private List<Object> values(List<Column> named, InternalRow row) {
    List<Object> values = new ArrayList<>();
    for (Column column : named) {
      Object value =
          SparkValues.fromSpark(
              column.type(), row.get(values.size(), SparkTypes.inRows(column.type())));
      if (value == null) {
        throw new InvalidInputException(
            "Table '%s' has no partition where '%s' is null, because that column is part of the key. Give a value of type %s."
                .formatted(table.name(), column.name(), column.type()));
      }
      values.add(value);
    }
    return values;
  }

  /** Nulls stand for no lower bound. */
  private List<? extends @Nullable Object> lowestValues(Range range) {
    return range.lower().isEmpty()
        ? Collections.nCopies(columns.size(), null)
        : keys.values(range.lower());
  }

  private InternalRow row(List<? extends @Nullable Object> values) {
    return new GenericInternalRow(
        IntStream.range(0, columns.size())
            .mapToObj(i -> SparkValues.toSpark(columns.get(i).type(), values.get(i)))
            .toArray());
  }
}
