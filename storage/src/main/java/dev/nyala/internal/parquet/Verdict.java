package dev.nyala.internal.parquet;

/** How many of some rows meet a condition, as far as is known without reading them. */
enum Verdict {
  NONE,
  SOME,
  ALL
}
