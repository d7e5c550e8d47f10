package dev.nyala.internal.partition;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.DefinitionJson;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableSpec;
import dev.nyala.testing.KuduGolden;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KuduPlacementTest {
  @Test
  void everyRowLandsWhereKuduPutIt() {
    int checked = 0;
    for (JsonNode golden : KuduGolden.tables()) {
      TableShape shape = TableShape.create(KuduGolden.spec(golden.get("table")), 0);
      assertThat(shape.layout().tabletCount()).isEqualTo(golden.get("tabletCount").asLong());
      Router router = new Router(shape);
      int[] slots = router.route(rows(golden, shape.schema().keyColumns()));
      for (int i = 0; i < slots.length; i++, checked++) {
        JsonNode row = golden.get("rows").get(i);
        if (row.get("range").asText().equals("uncovered")) {
          assertThat(slots[i]).as("%s", row).isEqualTo(Router.UNCOVERED);
          continue;
        }
        Slot slot = router.slots().get(slots[i]);
        assertThat(shape.layout().tabletOf(slot).orElseThrow().rangeId())
            .as("%s", row)
            .isEqualTo(row.get("range").asLong());
        assertThat(slot.range().buckets(slot.bucket()))
            .as("%s", row)
            .isEqualTo(
                KuduGolden.items(row.get("hashBuckets")).stream().map(JsonNode::asInt).toList());
      }
    }
    assertThat(checked).isEqualTo(390);
  }

  @Test
  void everyFilterFindsKudusRowsInNoMoreTablets() {
    int checked = 0;
    for (JsonNode golden : KuduGolden.tables()) {
      TableShape shape = TableShape.create(KuduGolden.spec(golden.get("table")), 0);
      Router router = new Router(shape);
      int[] slots = router.route(rows(golden, shape.schema().keyColumns()));
      for (JsonNode each : KuduGolden.pruningCases(golden.get("table").get("name").asText())) {
        Condition condition =
            Condition.bind(
                KuduGolden.filter(shape.schema(), each.get("predicates")), shape.schema());
        List<TabletId> tablets = TabletPruner.prune(shape, condition);
        int[] rows =
            IntStream.range(0, slots.length)
                .filter(
                    row ->
                        slots[row] >= 0
                            && tablets.contains(
                                shape
                                    .layout()
                                    .tabletOf(router.slots().get(slots[row]))
                                    .orElseThrow()))
                .toArray();
        int count =
            condition.retain(column -> rows(golden, List.of(column)).vector(0), rows, rows.length);

        assertThat(tablets.size())
            .as("%s", each)
            .isLessThanOrEqualTo(each.get("tabletsScanned").asInt());
        assertThat(
                Arrays.stream(rows, 0, count)
                    .mapToObj(row -> golden.get("rows").get(row).get("row").get("v").asInt()))
            .as("%s", each)
            .containsExactlyInAnyOrderElementsOf(
                KuduGolden.items(each.get("matchingV")).stream().map(JsonNode::asInt).toList());
        checked++;
      }
    }
    assertThat(checked).isEqualTo(100);
  }

  @Test
  void definitionsSurviveTheirStoredAndTypedForms() {
    for (JsonNode golden : KuduGolden.tables()) {
      TableShape shape = TableShape.create(KuduGolden.spec(golden.get("table")), 0);
      TableSpec spec = shape.toSpec();

      assertThat(DefinitionJson.read(DefinitionJson.write(shape.definition())))
          .isEqualTo(shape.definition());
      assertThat(
              TableShape.create(
                  TableProperties.toSpec(spec.columns(), TableProperties.of(spec)), 0))
          .isEqualTo(shape);
    }
  }

  private static Batch rows(JsonNode golden, List<Column> columns) {
    Batch batch = Batch.of(columns, 0);
    for (JsonNode row : golden.get("rows")) {
      for (int i = 0; i < columns.size(); i++) {
        ColumnType type = columns.get(i).type();
        Values.append(
            batch.vector(i),
            type,
            KuduGolden.value(type, row.get("row").get(columns.get(i).name())));
      }
    }
    batch.setSize(golden.get("rows").size());
    return batch;
  }
}
