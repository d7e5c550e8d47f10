package dev.nyala.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of {@code kudu table copy} that tune its client. They change nothing here. */
final class KuduCopyFlags {
  @Option(
      hidden = true,
      names = {
        "-scan_batch_size", "--scan_batch_size",
        "-timeout_ms", "--timeout_ms",
        "-negotiation_timeout_ms", "--negotiation_timeout_ms",
        "-table_copy_throttler_bytes_per_sec", "--table_copy_throttler_bytes_per_sec",
        "-table_copy_throttler_burst_factor", "--table_copy_throttler_burst_factor"
      })
  List<Double> numbers = new ArrayList<>();

  @Option(
      hidden = true,
      arity = "0..1",
      fallbackValue = "true",
      names = {
        "-fault_tolerant", "--fault_tolerant",
        "-fill_cache", "--fill_cache",
        "-nofill_cache", "--nofill_cache",
        "-strict_column_id", "--strict_column_id"
      })
  List<Boolean> switches = new ArrayList<>();

  boolean anyGiven() {
    return !numbers.isEmpty() || !switches.isEmpty();
  }
}
