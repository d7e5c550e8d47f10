package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.schema.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Kudu's storage hints for a column, which a table keeps only for the way back. */
final class KuduAttributes {
  private static final String ENCODING = "encoding";
  private static final String COMPRESSION = "compression";
  private static final String BLOCK_SIZE = "block_size";

  /** The default comes first. Kudu's restore fails on any other word. */
  private static final List<String> ENCODINGS =
      List.of(
          "AUTO_ENCODING",
          "PLAIN_ENCODING",
          "PREFIX_ENCODING",
          "RLE",
          "DICT_ENCODING",
          "BIT_SHUFFLE");

  private static final List<String> COMPRESSIONS =
      List.of("DEFAULT_COMPRESSION", "NO_COMPRESSION", "SNAPPY", "LZ4", "ZLIB");

  private KuduAttributes() {}

  /** The hints that are not at their defaults. */
  static Map<String, String> of(KuduMetadata.ColumnInfo column) {
    Map<String, String> attributes =
        new HashMap<>(
            Map.of(
                ENCODING,
                column.encoding(),
                COMPRESSION,
                column.compression(),
                BLOCK_SIZE,
                Integer.toString(column.blockSize())));
    attributes.values().removeAll(List.of("", "0", ENCODINGS.get(0), COMPRESSIONS.get(0)));
    return attributes;
  }

  static String encoding(Column column) {
    return known(column, ENCODING, ENCODINGS);
  }

  static String compression(Column column) {
    return known(column, COMPRESSION, COMPRESSIONS);
  }

  static int blockSize(Column column) {
    String size = column.attributes().getOrDefault(BLOCK_SIZE, "");
    return size.matches("\\d{1,9}") ? Integer.parseInt(size) : 0;
  }

  private static String known(Column column, String attribute, List<String> words) {
    String given = column.attributes().getOrDefault(attribute, "");
    return words.stream().filter(given::equalsIgnoreCase).findFirst().orElse(words.get(0));
  }
}
