package dev.nyala.crash;

import dev.nyala.client.Mutation;
import dev.nyala.client.Table;
import dev.nyala.client.TestTables;
import dev.nyala.error.WriteConflictException;
import dev.nyala.schema.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The process that {@link KilledWritersTest} kills. It upserts until then, compacts and cleans up
 * now and again, and prints the number and the version of each write that is acknowledged.
 */
final class Upserter {
  static final TableName TABLE = TableName.parse("t");
  static final int SHARED_KEYS = 200;

  /** Each process numbers its writes from a multiple of this. */
  static final int WRITES_PER_PROCESS = 100_000;

  private Upserter() {}

  /** A day passes in twelve seconds, so that clean-up gets to delete files and commits. */
  static final class FastClock extends Clock {
    private final long originMillis;

    FastClock(long originMillis) {
      this.originMillis = originMillis;
    }

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(
          originMillis + (System.currentTimeMillis() - originMillis) * 7200);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return this;
    }
  }

  /** A key of its own, which is the write's number, and a few that others write too. */
  static List<Integer> keysOf(int write) {
    return IntStream.concat(
            IntStream.of(write), new SplittableRandom(write).ints(8, 0, SHARED_KEYS))
        .distinct()
        .boxed()
        .toList();
  }

  /** Takes the store, the clock's origin and the number of the first write. */
  public static void main(String[] args) {
    Clock clock = new FastClock(Long.parseLong(args[1]));
    Table table = TestTables.client(TestTables.warehouse(Path.of(args[0]), clock).table(TABLE));
    int first = Integer.parseInt(args[2]);
    // The output breaks if the test has gone.
    for (int write = first;
        write < first + WRITES_PER_PROCESS && !System.out.checkError();
        write++) {
      String value = "" + write;
      try {
        long version =
            table
                .write(
                    keysOf(write).stream()
                        .map(k -> Mutation.upsert(Map.of("k", k, "v", value)))
                        .toList())
                .version();
        System.out.println("acknowledged " + write + " " + version);
        if (write % 17 == 5) {
          table.compact();
        } else if (write % 17 == 11) {
          table.expire(clock.instant());
        }
      } catch (WriteConflictException e) {
        // By this clock a stall of three seconds is six hours, after which a write is refused.
        if (!e.getMessage().contains("abandoned")) {
          throw e;
        }
      }
    }
  }
}
