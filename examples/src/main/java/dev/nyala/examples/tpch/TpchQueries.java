package dev.nyala.examples.tpch;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** TPC-H's queries, in Spark's dialect. They name their tables without a namespace. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private TpchQueries() {}

  /** The text of a query, numbered from 1. */
  public static String text(int number) {
    return inPrestoDialect(number)
        .replaceAll("decimal '([0-9.]+)'", "$1")
        .replaceAll("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
        // Query 15 compares two sums for equality, and sums of doubles depend on their order.
        .replaceAll("(sum\\(.*\\)) +AS total_revenue", "round($1, 4) AS total_revenue")
        .replace(";", "");
  }

  private static String inPrestoDialect(int number) {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      if (text == null) {
        throw new IllegalArgumentException(
            "TPC-H has queries 1 to %d, not %d".formatted(COUNT, number));
      }
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
