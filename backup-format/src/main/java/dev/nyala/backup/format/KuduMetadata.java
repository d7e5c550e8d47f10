package dev.nyala.backup.format;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Kudu 1.18's {@code TableMetadataPB} in protobuf's JSON form, field for field: Kudu refuses a
 * field that it does not know. A field at its default is left out, and 64-bit numbers are strings.
 *
 * @param tablets by tablet id; one that a later backup lacks was dropped with its rows
 */
public record KuduMetadata(
    int version,
    @JsonFormat(shape = JsonFormat.Shape.STRING) long fromMs,
    @JsonFormat(shape = JsonFormat.Shape.STRING) long toMs,
    String dataFormat,
    String tableName,
    String tableId,
    int numReplicas,
    List<ColumnInfo> columns,
    Map<String, Integer> columnIds,
    @JsonSetter(nulls = Nulls.FAIL) Partitions partitions,
    Map<String, TabletInfo> tablets,
    String tableOwner,
    String tableComment)
    implements Metadata {
  public static final String FILE = ".kudu-metadata.json";
  public static final int VERSION = 1;
  public static final String PARQUET = "parquet";

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_DEFAULT, JsonInclude.Include.ALWAYS))
          .build();

  /** A column. An empty default differs from none. */
  public record ColumnInfo(
      String name,
      String type,
      @JsonSetter(nulls = Nulls.SET) @Nullable TypeAttributes typeAttributes,
      @JsonProperty("isKey") boolean isKey,
      @JsonProperty("isNullable") boolean isNullable,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable String defaultValue,
      String encoding,
      String compression,
      int blockSize,
      String comment,
      @JsonProperty("isAutoIncrementing") boolean isAutoIncrementing) {}

  /** The parameters of a DECIMAL or VARCHAR. */
  public record TypeAttributes(int precision, int scale, int length) {}

  /** The table's hash levels, the ranges that use them, and the ranges that have their own. */
  public record Partitions(
      List<Hash> hashPartitions,
      @JsonSetter(nulls = Nulls.FAIL) RangeColumns rangePartitions,
      List<HashedRange> rangeAndHashPartitions) {}

  /** One level of hashing. */
  public record Hash(List<String> columnNames, int numBuckets, int seed) {}

  /** The range columns, and the ranges that hash as the table does. */
  public record RangeColumns(List<String> columnNames, List<Bounds> bounds) {}

  /** A range with its own hash levels. */
  public record HashedRange(
      @JsonSetter(nulls = Nulls.FAIL) Bounds bounds, List<Hash> hashPartitions) {}

  /** An inclusive lower and an exclusive upper bound. An empty one is unbounded. */
  public record Bounds(List<BoundValue> lowerBounds, List<BoundValue> upperBounds) {}

  /** One column of a bound. */
  public record BoundValue(String columnName, String value) {}

  /** A tablet. A partition key is four bytes for each hash bucket, then the encoded range bound. */
  public record TabletInfo(
      byte[] partitionKeyStart, byte[] partitionKeyEnd, List<Integer> hashBuckets) {}

  static KuduMetadata parse(byte[] content) {
    KuduMetadata metadata = Json.read(JSON, content, KuduMetadata.class);
    if (metadata.version() != VERSION || !metadata.dataFormat().equals(PARQUET)) {
      throw new IllegalArgumentException(
          "it has version %d and format '%s', and only version 1 in Parquet is known"
              .formatted(metadata.version(), metadata.dataFormat()));
    }
    if (metadata.columns().isEmpty()
        || !metadata.columns().stream()
            .allMatch(column -> metadata.columnIds().containsKey(column.name()))) {
      throw new IllegalArgumentException("its columns or their ids are missing");
    }
    return metadata;
  }

  public byte[] toJson() {
    return Json.write(JSON.writerWithDefaultPrettyPrinter(), this);
  }

  /** The id that identifies a column along a chain, whatever it is renamed to. */
  public int idOf(ColumnInfo column) {
    return Objects.requireNonNull(columnIds.get(column.name()));
  }

  public Optional<ColumnInfo> column(int id) {
    return columns.stream().filter(column -> idOf(column) == id).findFirst();
  }
}
