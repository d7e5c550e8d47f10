package dev.nyala.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableName;
import dev.nyala.spark.ConnectorTest;
import dev.nyala.spark.session.Stores;
import dev.nyala.testing.KuduGolden;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kudu's own cases, through SQL: the same rows from no more tablets. */
class KuduPruningTest extends ConnectorTest {
  static Stream<Named<JsonNode>> tables() {
    return KuduGolden.tables().stream()
        .map(golden -> Named.of(golden.get("table").get("name").asText(), golden));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void rowsLandAndArePrunedAsInKudu(JsonNode golden) {
    StoredTable table =
        Warehouse.open(store(), Stores.hadoopConf(spark))
            .create(TableName.parse("t"), KuduGolden.spec(golden.get("table")));
    List<JsonNode> placed =
        KuduGolden.items(golden.get("rows")).stream()
            .filter(row -> !row.get("range").asText().equals("uncovered"))
            .toList();
    run(
        "INSERT INTO t VALUES "
            + placed.stream()
                .map(row -> tuple(table.latest().schema(), row.get("row")))
                .collect(Collectors.joining(", ")));

    assertThat(rows("SELECT v, _tablet FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            placed.stream()
                .map(row -> row.get("row").get("v") + "|" + tabletOf(table.latest().layout(), row))
                .toList());
    for (JsonNode each : KuduGolden.pruningCases(golden.get("table").get("name").asText())) {
      Dataset<Row> query = spark.sql("SELECT v FROM t WHERE " + each.get("where").asText());
      assertThat(rows(query))
          .as("%s", each)
          .containsExactlyInAnyOrderElementsOf(
              KuduGolden.items(each.get("matchingV")).stream().map(JsonNode::asText).toList());
      assertThat(partitions(query))
          .as("%s", each)
          .isLessThanOrEqualTo(each.get("tabletsScanned").asInt());
    }
  }

  private static String tuple(Schema schema, JsonNode row) {
    return schema.columns().stream()
        .map(
            column ->
                Values.literal(
                    column.type(), KuduGolden.value(column.type(), row.get(column.name()))))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static TabletId tabletOf(Layout layout, JsonNode row) {
    Layout.Entry range = layout.find(row.get("range").asInt()).orElseThrow();
    List<Integer> buckets =
        KuduGolden.items(row.get("hashBuckets")).stream().map(JsonNode::asInt).toList();
    return range.tablets().stream()
        .filter(tablet -> range.range().buckets(tablet.bucket()).equals(buckets))
        .findAny()
        .orElseThrow();
  }
}
