package dev.nyala.internal.definition;

import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that defines a table but its ranges.
 *
 * @param hash the levels of a range that has none of its own
 */
public record TableDefinition(
    Schema schema,
    int nextColumnId,
    List<HashLevel> hash,
    List<Integer> rangeColumnIds,
    String comment,
    String owner,
    Map<String, String> properties)
    implements Serializable {

  public TableDefinition {
    hash = List.copyOf(hash);
    rangeColumnIds = List.copyOf(rangeColumnIds);
    properties = Map.copyOf(properties);
  }

  public List<Column> rangeColumns() {
    return rangeColumnIds.stream().map(id -> schema.find(id).orElseThrow()).toList();
  }

  public ZoneId timeZone() {
    return Setting.TIME_ZONE.in(properties).orElse(ZoneOffset.UTC);
  }

  /** 0 leaves it to the file system. */
  public int replicas() {
    return Setting.REPLICAS.in(properties).orElse(0);
  }

  public Duration historyRetention() {
    return Setting.HISTORY_RETENTION.in(properties).orElse(Duration.ofDays(7));
  }

  public boolean requiresPartitionFilter() {
    return Setting.REQUIRE_PARTITION_FILTER.in(properties).orElse(false);
  }

  public int maxNewRanges() {
    return Setting.MAX_NEW_RANGES.in(properties).orElse(10_000);
  }

  /** How ranges are made as rows arrive, if they are. */
  public Optional<AutoRanges> autoRanges() {
    return Setting.RANGE_EVERY.in(properties).map(every -> AutoRanges.parse(every, this));
  }

  /** Ranges that end at or below this key are past their retention. */
  public Optional<Bytes> retentionCutoff(Instant now) {
    return Setting.RANGE_RETENTION
        .in(properties)
        .filter(retention -> !Setting.RANGE_RETENTION_SUSPENDED.in(properties).orElse(false))
        .map(
            retention ->
                new RangeKeys(rangeColumns()).atTime(retention.before(now.atZone(timeZone()))));
  }

  public TableDefinition withSchema(Schema schema) {
    return new TableDefinition(
        schema, nextColumnId, hash, rangeColumnIds, comment, owner, properties);
  }

  public TableDefinition withNextColumnId(int nextColumnId) {
    return new TableDefinition(
        schema, nextColumnId, hash, rangeColumnIds, comment, owner, properties);
  }

  public TableDefinition withLabels(String comment, String owner) {
    return new TableDefinition(
        schema, nextColumnId, hash, rangeColumnIds, comment, owner, properties);
  }

  public TableDefinition withProperties(Map<String, String> properties) {
    return new TableDefinition(
        schema, nextColumnId, hash, rangeColumnIds, comment, owner, properties);
  }
}
