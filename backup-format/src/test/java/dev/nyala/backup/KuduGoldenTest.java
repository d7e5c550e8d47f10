package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.backup.care.Verification;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.testing.KuduGolden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that a real Kudu 1.18.1 took, against the tables that it then held. */
class KuduGoldenTest {
  private static final Path GOLDEN = Path.of("../test-data/kudu").toAbsolutePath().normalize();
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path directory;
  private Site site;

  @BeforeEach
  void open() {
    site = new Site(directory, GOLDEN.resolve("backups"), Site.START_MS);
  }

  private static List<JsonNode> points() throws IOException {
    return KuduGolden.items(
        JSON.readTree(GOLDEN.resolve("expected/index.json").toFile()).get("points"));
  }

  private static RestoreOptions restoreOf(JsonNode point) {
    return Site.restoreOf(point.get("table").asText())
        .timestampMs(point.get("timestampMs").asLong());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Tokyo"})
  void everyPointRestoresToTheLiveTable(String zone) throws IOException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
    try {
      List<JsonNode> points = points();
      assertThat(points.stream().filter(point -> point.get("recoverableFromBackup").asBoolean()))
          .hasSize(34);
      for (JsonNode point : points) {
        String suffix = "_" + points.indexOf(point);
        site.restore(restoreOf(point).tableSuffix(suffix));
        assertMatches(point.get("finalName").asText() + suffix, point);
      }
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void standbyFollowsEachChainWithOnlyTheNewerBackups() throws IOException {
    for (JsonNode point : points()) {
      String name = point.get("finalName").asText();
      if (name.equals("clients") && site.has("customers")) {
        site.store.rename(TableName.parse("customers"), TableName.parse(name));
      }
      boolean incremental = point.get("kind").asText().equals("incremental");
      Outcome outcome =
          site.restore(
              incremental ? restoreOf(point).createTables(false) : restoreOf(point).replace(true));
      assertThat(outcome.kind() == Outcome.Kind.ADVANCED).as("%s", outcome).isEqualTo(incremental);
      assertMatches(name, point);
    }
  }

  /** What Kudu wrote is the reference for what Kudu reads. */
  @Test
  void backupOfARestoredTableHasKudusOwnMetadata() throws IOException {
    for (JsonNode point : points()) {
      String name = site.restore(restoreOf(point).replace(true)).table();
      Site exporting =
          new Site(directory, directory.resolve("out" + point.get("timestampMs")), Site.START_MS);
      Path ours = exporting.pathOf(exporting.backUp(name)).resolve(KuduMetadata.FILE);
      Path kudus = site.root.resolve(point.get("backupDir").asText()).resolve(KuduMetadata.FILE);
      assertThat(comparable(ours)).as(point.get("expected").asText()).isEqualTo(comparable(kudus));
    }
  }

  /** Leaves out ids and times, and the partition ends that Kudu gets wrong. */
  private static JsonNode comparable(Path metadata) throws IOException {
    ObjectNode json = (ObjectNode) JSON.readTree(metadata.toFile());
    assertThat(json.get("toMs").isTextual()).isTrue();
    json.remove(List.of("tableId", "fromMs", "toMs"));
    List<JsonNode> tablets =
        KuduGolden.items(json.get("tablets")).stream()
            .<JsonNode>map(tablet -> ((ObjectNode) tablet).without("partitionKeyEnd"))
            .sorted(Comparator.comparing(JsonNode::toString))
            .toList();
    json.putArray("tablets").addAll(tablets);
    return json;
  }

  @Test
  void damagedFileIsNamedAndNoTableAppears() throws IOException {
    Site copy = new Site(directory);
    Site.copy(site.root, copy.root, name -> true);
    Point point = copy.backups("all_types").finished().get(1);
    Path file = Path.of(point.path(), point.dataFiles().get(0));
    Site.flipByte(file, 40);
    assertThat(copy.refusal(Site.restoreOf("all_types"))).contains(file.toString());
    assertThat(new Verification(copy.backups("all_types"), copy.runner).fault(point))
        .get()
        .asString()
        .contains(file.toString());

    Files.move(file, file.resolveSibling("." + file.getFileName() + ".crc"));
    assertThat(copy.refusal(Site.restoreOf("all_types"))).contains(file + " is missing");
  }

  @Test
  void columnsThatDifferOnlyInCaseAreRefused() throws IOException {
    Site copy = new Site(directory);
    Site.copy(site.root, copy.root, name -> true);
    Path metadata =
        Path.of(copy.backups("date_default").finished().get(0).path(), KuduMetadata.FILE);
    Files.writeString(metadata, Files.readString(metadata).replace("\"d\"", "\"K\""));
    assertThat(copy.refusal(Site.restoreOf("date_default")))
        .contains("'k' and 'K' differ only in letter case");
  }

  @Test
  void namesFollowKudusRules() {
    String metrics = "impala::telemetry.metrics";
    assertThat(site.restore(Site.restoreOf(metrics).removeImpalaPrefix(true)).table())
        .isEqualTo("telemetry.metrics");
    assertThat(site.restore(Site.restoreOf(metrics).newDatabaseName("db").tableSuffix("2")).table())
        .isEqualTo("impala::db.metrics2");
    assertThat(
            site.restore(Site.restoreOf("clicks").newDatabaseName("db").restoreOwner(false))
                .table())
        .isEqualTo("db.clicks");
    assertThat(site.spec("db.clicks").owner()).isEqualTo(System.getProperty("user.name"));
    assertThat(site.spec("telemetry.metrics").owner()).isEqualTo("root");
    assertThat(site.restore(Site.restoreOf("CUSTOMERS")).table()).isEqualTo("default.clients");
  }

  private void assertMatches(String name, JsonNode point) throws IOException {
    String label = point.get("expected").asText();
    Snapshot snapshot = site.table(name).latest();
    assertThat(site.rows(name)).as(label).isEqualTo(expectedRows(point, snapshot.schema()));
    assertColumns(snapshot.schema(), point);
    TableSpec spec = snapshot.shape().toSpec();
    assertThat(spec.comment()).as(label).isEqualTo(point.get("tableComment").asText());
    assertThat(JSON.<JsonNode>valueToTree(spec.hash())).as(label).isEqualTo(point.get("hash"));
    assertThat(JSON.<JsonNode>valueToTree(spec.rangeColumns()))
        .as(label)
        .isEqualTo(point.get("rangeColumns"));
    assertThat(snapshot.layout().tabletCount())
        .as(label)
        .isEqualTo(point.get("tabletCount").asLong());
    assertThat(
            snapshot.layout().entries().stream()
                .map(entry -> asKuduPrints(snapshot.definition(), entry.range())))
        .as(label)
        .containsExactlyElementsOf(
            KuduGolden.items(point.get("rangesAsKuduPrintsThem")).stream()
                .map(JsonNode::asText)
                .toList());
  }

  private static void assertColumns(Schema schema, JsonNode point) {
    List<JsonNode> expected = KuduGolden.items(point.get("columns"));
    assertThat(schema.columns()).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      Column column = schema.columns().get(i);
      JsonNode live = expected.get(i);
      ColumnType type = KuduGolden.type(live.get("type").asText().replace("bool", "boolean"));
      assertThat(
              Site.row(
                  column.name(),
                  column.type(),
                  schema.isKey(column),
                  column.nullable(),
                  column.comment(),
                  column.defaultValue()))
          .as(point.get("expected").asText())
          .isEqualTo(
              Site.row(
                  live.get("name").asText(),
                  type,
                  live.path("key").asBoolean(),
                  live.get("nullable").asBoolean(),
                  live.path("comment").asText(),
                  value(type, live.path("default"))));
    }
  }

  private static String asKuduPrints(TableDefinition table, Range range) {
    if (table.rangeColumns().isEmpty()) {
      return "";
    }
    RangeSpec spec = new Partitioning(table).toSpec(range);
    String bounds =
        spec.upper().isUnbounded()
            ? "VALUES >= " + bound(spec.lower())
            : (spec.lower().isUnbounded() ? "" : bound(spec.lower()) + " <= ")
                + "VALUES < "
                + bound(spec.upper());
    return bounds
        + range.hash().stream()
            .map(
                level ->
                    " HASH(%s) PARTITIONS %d"
                        .formatted(
                            String.join(",", level.toSpec(table.schema()).columns()),
                            level.buckets()))
            .collect(Collectors.joining());
  }

  private static String bound(RangeBound bound) {
    String values =
        bound.values().stream()
            .map(
                value ->
                    value instanceof String
                        ? "\"" + value + "\""
                        : value.toString().replace("Z", ".000000Z"))
            .collect(Collectors.joining(", "));
    return bound.values().size() == 1 ? values : "(" + values + ")";
  }

  /** The live rows, except for the cells that were already wrong in Kudu's backup. */
  private static List<List<Object>> expectedRows(JsonNode point, Schema schema) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    for (String line :
        Files.readAllLines(GOLDEN.resolve("expected").resolve(point.get("expected").asText()))) {
      ObjectNode row = (ObjectNode) JSON.readTree(line);
      for (JsonNode cell : point.path("unrecoverableCells")) {
        if (cell.get("key").equals(row.get("k"))) {
          row.set(cell.get("column").asText(), cell.get("inBackup"));
        }
      }
      rows.add(
          schema.columns().stream()
              .map(column -> value(column.type(), row.required(column.name())))
              .toList());
    }
    return rows;
  }

  private static Object value(ColumnType type, JsonNode json) {
    return json.isNull() || json.isMissingNode() ? null : KuduGolden.value(type, json);
  }
}
