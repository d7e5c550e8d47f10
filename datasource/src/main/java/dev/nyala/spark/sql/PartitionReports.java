package dev.nyala.spark.sql;

import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeKeys;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.partition.TabletPruner;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.PartitionSpecContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;

/** The answers to the SHOW statements about ranges and tablets. None reads a data file. */
record PartitionReports(Snapshot table) {
  Result ranges() {
    Result result = new Result().text("range");
    table.layout().entries().forEach(entry -> result.row(text(entry)));
    return result;
  }

  Result hashSchema() {
    Result result = new Result().text("range").text("hash_schema");
    for (Layout.Entry entry : table.layout().entries()) {
      List<HashSpec> levels =
          entry.range().hash().stream().map(level -> level.toSpec(table.schema())).toList();
      result.row(text(entry), CreateTableText.hash(levels, " "));
    }
    return result;
  }

  /** With a PARTITION clause, only the ranges that can hold rows with those values. */
  Result partitions(@Nullable PartitionSpecContext values) {
    Set<Long> wanted = values == null ? null : rangesWith(values);
    Result result = new Result().text("partition").text("range").numbers("rows", "files", "bytes");
    for (Layout.Entry entry : table.layout().entries()) {
      if (wanted == null || wanted.contains(entry.id())) {
        Totals totals = Totals.of(table.tablets(entry.id()));
        result.row(
            hiveName(entry.range()).orElse(text(entry)),
            text(entry),
            totals.rows(),
            totals.files(),
            totals.bytes());
      }
    }
    return result;
  }

  private Set<Long> rangesWith(PartitionSpecContext values) {
    TableDefinition definition = table.definition();
    PartitionClauses clauses = PartitionClauses.inZone(definition.timeZone());
    List<Filter> tests = new ArrayList<>();
    for (int i = 0; i < values.identifier().size(); i++) {
      Column column = table.schema().column(SqlText.name(values.identifier(i)));
      if (!definition.rangeColumns().contains(column)) {
        throw SqlText.error(
            values.identifier(i).start,
            "This is not a range column. SHOW CREATE TABLE lists those.");
      }
      Object value =
          Values.coerce(column.type(), clauses.value(values.expression(i)), definition.timeZone());
      tests.add(Filter.equal(column.name(), value));
    }
    return TabletPruner.prune(table.shape(), Condition.bind(new Filter.And(tests), table.schema()))
        .stream()
        .map(TabletId::rangeId)
        .collect(Collectors.toSet());
  }

  /** As in {@code country=DE/day=2024-01-01}, for a range of one value. */
  private Optional<String> hiveName(Range range) {
    List<Column> columns = table.definition().rangeColumns();
    RangeKeys keys = new RangeKeys(columns);
    if (columns.isEmpty() || !keys.isOneValue(range)) {
      return Optional.empty();
    }
    List<Object> values =
        keys.values(range.lower().isEmpty() ? keys.first(List.of()) : range.lower());
    return Optional.of(
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    ExternalCatalogUtils.getPartitionPathString(
                        columns.get(i).name(), ValueJson.write(values.get(i)).asText()))
            .collect(Collectors.joining("/")));
  }

  Result tablets() {
    Result result =
        new Result()
            .text("tablet")
            .column("hash_buckets", new ColumnType.ArrayOf(ColumnType.Scalar.INT))
            .text("range")
            .numbers("rows", "files", "bytes")
            .column("hosts", new ColumnType.ArrayOf(ColumnType.Scalar.STRING));
    for (Layout.Entry entry : table.layout().entries()) {
      String range = text(entry);
      for (TabletId id : entry.tablets()) {
        Tablet tablet = table.tablet(id);
        Totals totals = Totals.of(List.of(tablet));
        result.row(
            id.toString(),
            entry.range().buckets(id.bucket()),
            range,
            totals.rows(),
            totals.files(),
            totals.bytes(),
            tablet.hosts());
      }
    }
    return result;
  }

  private String text(Layout.Entry entry) {
    return RangeText.sql(table.definition(), entry.range());
  }
}
