package dev.nyala.benchmarks;

import dev.nyala.benchmarks.KeyValueStore.Entry;
import dev.nyala.benchmarks.Measurement.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * YCSB's mixes A (half updates), B (5% updates) and C (reads only) on one thread, with hashed keys
 * drawn from a Zipfian distribution. Every update is a commit, and every read is checked.
 */
final class YcsbWorkload {
  static final List<String> STEPS =
      List.of("load", "first-reads", "c", "uniform-reads", "b", "a", "commits");

  private static final int ROWS_AT_SCALE_1 = 5_000_000;

  private static final Duration SAMPLE = Duration.ofSeconds(2);
  private static final int FIRST_READS = 1000;
  private static final int UNTIMED_SAMPLES = 4;

  private final KeyValueStore store;
  private final Recorder recorder;
  private final int rows;
  private final int samples;
  private final SplittableRandom random = new SplittableRandom(1);
  private final ZipfDistribution popular;
  private final Map<Integer, Integer> updateCounts = new HashMap<>();

  YcsbWorkload(KeyValueStore store, Recorder recorder, double scale, int samples) {
    this.store = store;
    this.recorder = recorder;
    this.rows = (int) (ROWS_AT_SCALE_1 * scale);
    this.samples = samples;
    this.popular = new ZipfDistribution(new Well19937c(1), rows, 0.99);
  }

  void run() {
    recorder.time(
        "load", Kind.WRITE, () -> store.load(() -> IntStream.range(0, rows).mapToObj(this::entry)));
    if (recorder.wantsAny("first-reads")) {
      // What the caches cost before they pay.
      recorder.time(
          "first-reads", Kind.READ, () -> random.ints(FIRST_READS, 0, rows).forEach(this::read));
    }
    IntSupplier zipfian = () -> popular.sample() - 1;
    mix("c", zipfian, 0);
    mix("uniform-reads", () -> random.nextInt(rows), 0);
    mix("b", zipfian, 5);
    mix("a", zipfian, 50);
    mix("commits", zipfian, 100);
  }

  private void mix(String step, IntSupplier row, int updatePercent) {
    if (!recorder.wantsAny(step)) {
      return;
    }
    // Untimed: long enough to compile the code, and for both stores to build their caches.
    for (int run = 0; run < UNTIMED_SAMPLES; run++) {
      operate(row, updatePercent);
    }
    for (int sample = 0; sample < samples; sample++) {
      AtomicLong operations = new AtomicLong();
      double seconds = recorder.seconds(step, () -> operations.set(operate(row, updatePercent)));
      recorder.add(step, Kind.THROUGHPUT, operations.get() / seconds);
    }
  }

  /** Runs rounds of 100 operations until the sample's time is up, and returns their number. */
  private long operate(IntSupplier row, int updatePercent) {
    long deadline = System.nanoTime() + SAMPLE.toNanos();
    long operations = 0;
    while (System.nanoTime() - deadline < 0) {
      for (int turn = 0; turn < 100; turn++, operations++) {
        if (turn * updatePercent % 100 < updatePercent) {
          update(row.getAsInt());
        } else {
          read(row.getAsInt());
        }
      }
    }
    return operations;
  }

  private void update(int row) {
    updateCounts.merge(row, 1, Integer::sum);
    store.put(entry(row));
  }

  private void read(int row) {
    Entry expected = entry(row);
    List<?> fields = store.get(expected.key());
    if (!fields.equals(expected.fields())) {
      throw new IllegalStateException("Read %s where %s was written".formatted(fields, expected));
    }
  }

  /** The row as it was last written: a hashed key, and fields of ten characters. */
  private Entry entry(int row) {
    String key = "user" + (new SplittableRandom(row).nextLong() >>> 1);
    SplittableRandom values =
        new SplittableRandom(((long) updateCounts.getOrDefault(row, 0) + 1) << 32 | row);
    List<String> fields = new ArrayList<>(KeyValueStore.FIELDS.size());
    for (int field = 0; field < KeyValueStore.FIELDS.size(); field++) {
      fields.add(Long.toHexString(values.nextLong(1L << 36, 1L << 40)));
    }
    return new Entry(key, fields);
  }
}
