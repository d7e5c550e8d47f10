package dev.nyala.spark.differential;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A column of a random type, with a few awkward values of it as SQL. */
record RandomColumn(String name, String type, List<String> values) {
  private static final List<RandomColumn> KEY_TYPES =
      List.of(
          of("TINYINT", "-128", "-1", "0", "1", "100", "127"),
          of("SMALLINT", "-32768", "-1", "0", "2023", "32767"),
          of("INT", "-2147483648", "-7", "0", "1", "2", "2023", "2147483647"),
          of("BIGINT", "-9223372036854775808", "-1", "0", "3", "4294967296", "9223372036854775807"),
          of("DECIMAL(5,2)", "-999.99", "-0.01", "0", "1.5", "999.99"),
          of("DECIMAL(18,0)", "-999999999999999999", "0", "7", "999999999999999999"),
          of(
              "DECIMAL(30,4)",
              "-" + "9".repeat(26),
              "-0.0001",
              "0",
              "12.5",
              "922337203685477.5808",
              "9".repeat(26) + ".9999"),
          of(
              "STRING",
              "",
              " ",
              "a",
              "a\0",
              "ab",
              "2023",
              "é",
              Character.toString(0xE000),
              "😀",
              "x".repeat(70) + "😀",
              "x".repeat(70)),
          of("VARCHAR(4)", "", "a", "ab ", "éèêë", "😀"),
          of("BINARY", "", "\0", "\0\0", "a", "é"),
          of(
              "DATE",
              "0001-01-01",
              "1582-10-10",
              "1969-12-31",
              "2022-12-31",
              "2023-01-01",
              "2023-11-05",
              "9999-12-31"),
          of(
              "TIMESTAMP",
              "0001-01-02",
              "1969-12-31 23:59:59.999999",
              "2022-12-31 23:30:00",
              "2023-01-01",
              "2023-11-05 01:30:00",
              "9999-12-30"),
          of(
              "TIMESTAMP_NTZ",
              "0001-01-01",
              "2022-12-31 23:59:59.999999",
              "2023-01-01",
              "2023-03-12 02:30:00"));

  /** Sums of these floating-point values are the same in any order. */
  private static final List<RandomColumn> OTHER_TYPES =
      List.of(
          of("BOOLEAN", "true", "false"),
          of("FLOAT", "-Infinity", "-1.5", "-0.0", "0.0", "0.25", "NaN"),
          of("DOUBLE", "-1024.5", "-0.0", "0.0", "3", "Infinity", "NaN"),
          of("DOUBLE", "-2", "0.5", "7", "1000000"));

  private static RandomColumn of(String type, String... texts) {
    String sparkType = type.startsWith("VARCHAR") ? "STRING" : type;
    return new RandomColumn(
        "",
        type,
        Arrays.stream(texts).map(text -> "CAST('%s' AS %s)".formatted(text, sparkType)).toList());
  }

  static RandomColumn draw(Random random, String name, boolean isKey) {
    RandomColumn like = pick(random, isKey || random.nextInt(3) > 0 ? KEY_TYPES : OTHER_TYPES);
    return new RandomColumn(name, like.type(), like.values());
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String value(Random random) {
    return pick(random, values);
  }

  String valueOrNull(Random random) {
    return random.nextInt(6) == 0 ? values.get(0).replaceFirst("'.*'", "NULL") : value(random);
  }

  boolean isNumber() {
    return type.matches(".*INT|DECIMAL.*|FLOAT|DOUBLE");
  }

  boolean isFloating() {
    return type.matches("FLOAT|DOUBLE");
  }

  boolean isTime() {
    return type.matches("DATE|TIMESTAMP.*");
  }

  boolean isText() {
    return type.matches("STRING|VARCHAR.*");
  }
}
