package dev.nyala.internal.write;

import dev.nyala.internal.parquet.FileSlice;
import java.io.Serializable;
import java.util.List;

/** What one task staged. Its size depends on the tablets that it met, not on its rows. */
public final class Staged implements Serializable {
  private static final long serialVersionUID = 1L;

  final int partition;
  final List<Run> runs;
  final Tally tally;
  final List<FileSlice> badRows;
  final List<String> files;

  Staged(int partition, List<Run> runs, Tally tally, List<FileSlice> badRows, List<String> files) {
    this.partition = partition;
    this.runs = runs;
    this.tally = tally;
    this.badRows = badRows;
    this.files = files;
  }
}
