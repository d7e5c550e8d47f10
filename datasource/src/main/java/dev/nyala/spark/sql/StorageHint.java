package dev.nyala.spark.sql;

import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Kudu's attributes of a column. They are kept for the way back to Kudu, and have no effect. */
enum StorageHint {
  ENCODING(
      "AUTO_ENCODING|PLAIN_ENCODING|PREFIX_ENCODING|GROUP_VARINT|RLE|DICT_ENCODING|BIT_SHUFFLE"),
  COMPRESSION("DEFAULT_COMPRESSION|NO_COMPRESSION|SNAPPY|LZ4|ZLIB"),
  BLOCK_SIZE("\\d{1,9}");

  private final String allowed;

  StorageHint(String allowed) {
    this.allowed = allowed;
  }

  /** Its name in {@link Column#attributes()}. */
  String attribute() {
    return name().toLowerCase(Locale.ROOT);
  }

  String checked(Token value) {
    String upper = value.getText().toUpperCase(Locale.ROOT);
    if (!upper.matches(allowed)) {
      String choices =
          this == BLOCK_SIZE
              ? "a number of bytes below a billion"
              : "one of " + allowed.replace("|", ", ");
      throw SqlText.error(
          value, "%s cannot be '%s'. Use %s.".formatted(this, value.getText(), choices));
    }
    return upper;
  }
}
