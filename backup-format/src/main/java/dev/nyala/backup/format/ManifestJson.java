package dev.nyala.backup.format;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.internal.definition.DefinitionJson;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.schema.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/** The stored form of a {@link Manifest}, which docs/format-backup.md specifies. */
public final class ManifestJson {
  private static final int FORMAT_VERSION = 1;
  private static final String VERSION_FIELD = "formatVersion";
  private static final String CHECKSUM_FIELD = "crc32c";
  private static final HexFormat HEX = HexFormat.of();
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .build();

  record Stored(
      int formatVersion,
      String tableId,
      String tableName,
      long fromMs,
      long toMs,
      Manifest.Source source,
      long parentVersion,
      long tableRows,
      JsonNode definition,
      List<StoredRange> ranges,
      List<StoredCounter> autoIds,
      List<StoredFile> files,
      Manifest.Run run) {}

  record StoredRange(long id, byte[] lower, byte[] upper, List<HashLevel> hash) {}

  record StoredCounter(long range, int bucket, long last) {}

  record StoredFile(
      String name,
      long range,
      int bucket,
      int rows,
      long bytes,
      String crc32c,
      byte[] minKey,
      byte[] maxKey) {}

  private ManifestJson() {}

  public static byte[] write(Manifest manifest) {
    ObjectNode tree =
        JSON.valueToTree(
            new Stored(
                FORMAT_VERSION,
                manifest.tableId(),
                manifest.tableName(),
                manifest.fromMs(),
                manifest.toMs(),
                manifest.source(),
                manifest.parentVersion(),
                manifest.tableRows(),
                DefinitionJson.toTree(manifest.shape().definition()),
                manifest.shape().layout().entries().stream().map(ManifestJson::store).toList(),
                new TreeMap<>(manifest.lastAutoIds())
                    .entrySet().stream()
                        .map(
                            counter ->
                                new StoredCounter(
                                    counter.getKey().rangeId(),
                                    counter.getKey().bucket(),
                                    counter.getValue()))
                        .toList(),
                manifest.files().stream().map(ManifestJson::store).toList(),
                manifest.run()));
    return Json.write(
        JSON.writerWithDefaultPrettyPrinter(), tree.put(CHECKSUM_FIELD, checksum(tree)));
  }

  private static StoredRange store(Layout.Entry entry) {
    return new StoredRange(
        entry.id(),
        entry.range().lower().toArray(),
        entry.range().upper().toArray(),
        entry.range().hash());
  }

  private static StoredFile store(PartFile file) {
    return new StoredFile(
        file.name(),
        file.tablet().rangeId(),
        file.tablet().bucket(),
        file.rows(),
        file.bytes(),
        HEX.toHexDigits(file.crc32c()),
        file.minKey().toArray(),
        file.maxKey().toArray());
  }

  /** Bad content is an IllegalArgumentException. */
  static Manifest parse(byte[] content) {
    ObjectNode tree = Json.read(JSON, content, ObjectNode.class);
    if (tree.path(VERSION_FIELD).asInt() > FORMAT_VERSION) {
      throw new IllegalArgumentException(
          "its format version %s needs a later release of Nyala"
              .formatted(tree.get(VERSION_FIELD)));
    }
    String recorded = tree.path(CHECKSUM_FIELD).asText();
    tree.remove(CHECKSUM_FIELD);
    if (!recorded.equals(checksum(tree))) {
      throw new IllegalArgumentException("it does not match its checksum");
    }
    return load(JSON.convertValue(tree, Stored.class));
  }

  private static Manifest load(Stored stored) {
    Layout layout = Layout.EMPTY;
    for (StoredRange range : stored.ranges()) {
      layout =
          layout.with(
              new Layout.Entry(
                  range.id(),
                  new Range(Bytes.of(range.lower()), Bytes.of(range.upper()), range.hash())));
    }
    return new Manifest(
        stored.tableId(),
        stored.tableName(),
        stored.fromMs(),
        stored.toMs(),
        stored.source(),
        stored.parentVersion(),
        stored.tableRows(),
        new TableShape(DefinitionJson.fromTree(stored.definition()), layout),
        stored.autoIds().stream()
            .collect(
                Collectors.toMap(
                    counter -> new TabletId(counter.range(), counter.bucket()),
                    StoredCounter::last)),
        stored.files().stream().map(ManifestJson::load).toList(),
        stored.run());
  }

  private static PartFile load(StoredFile file) {
    return new PartFile(
        file.name(),
        new TabletId(file.range(), file.bucket()),
        file.rows(),
        file.bytes(),
        HexFormat.fromHexDigits(file.crc32c()),
        Bytes.of(file.minKey()),
        Bytes.of(file.maxKey()));
  }

  /** Of the compact form, so that a change of indentation or line ends is no damage. */
  private static String checksum(ObjectNode tree) {
    CRC32C checksum = new CRC32C();
    checksum.update(tree.toString().getBytes(StandardCharsets.UTF_8));
    return HEX.toHexDigits((int) checksum.getValue());
  }
}
