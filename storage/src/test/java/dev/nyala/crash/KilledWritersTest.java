package dev.nyala.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.TestTables;
import dev.nyala.internal.io.Threads;
import dev.nyala.internal.table.StoredTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four processes upsert overlapping keys, and are killed at random. Set nyala.kills for a long run.
 */
class KilledWritersTest {
  private static final int KILLS = Integer.getInteger("nyala.kills", 4);
  private static final int PROCESSES = 4;

  @TempDir Path store;
  private final long originMillis = System.currentTimeMillis();
  private final Map<Integer, Long> versionsOfAcknowledged = new ConcurrentHashMap<>();
  private final Queue<String> complaints = new ConcurrentLinkedQueue<>();
  private final List<Writer> started = new ArrayList<>();

  private record Writer(Process process, Semaphore progress, CompletableFuture<?> listener) {
    /** SIGKILL, through the handle, which leaves what the process printed to be read. */
    void kill() {
      process.toHandle().destroyForcibly();
      listener.join();
    }
  }

  private Writer start() throws IOException {
    Process process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Upserter.class.getName(),
                store.toString(),
                "" + originMillis,
                "" + (started.size() + 1) * Upserter.WRITES_PER_PROCESS)
            .redirectErrorStream(true)
            .start();
    Semaphore progress = new Semaphore(0);
    Writer writer = new Writer(process, progress, Threads.start(() -> listen(process, progress)));
    started.add(writer);
    return writer;
  }

  private Process listen(Process process, Semaphore progress) {
    process
        .inputReader(StandardCharsets.UTF_8)
        .lines()
        .forEach(
            line -> {
              String[] words = line.split(" ", -1);
              if (words[0].equals("acknowledged")) {
                versionsOfAcknowledged.put(Integer.valueOf(words[1]), Long.valueOf(words[2]));
                progress.release();
              } else {
                complaints.add(line);
              }
            });
    progress.release(1 << 20);
    return process;
  }

  @AfterEach
  void killAll() {
    started.forEach(Writer::kill);
  }

  @Test
  void noAcknowledgedWriteIsLostAndNoKeyAppearsTwice() throws Exception {
    StoredTable table =
        TestTables.warehouse(store, new Upserter.FastClock(originMillis))
            .create(Upserter.TABLE, TestTables.KV.toBuilder().hash(3, "k").build());
    Random random = new Random(1);
    List<Writer> running = new ArrayList<>();
    while (running.size() < PROCESSES) {
      running.add(start());
    }
    for (int kill = 0; kill < KILLS; kill++) {
      int victim = random.nextInt(PROCESSES);
      Writer writer = running.get(victim);
      writer.progress().drainPermits();
      assertThat(writer.progress().tryAcquire(20 + random.nextInt(40), 3, TimeUnit.MINUTES))
          .as("progress; %s", complaints)
          .isTrue();
      Thread.sleep(random.nextInt(30));
      assertThat(writer.process().isAlive()).as(String.join("\n", complaints)).isTrue();
      writer.kill();
      running.set(victim, start());
    }
    assertThat(running)
        .as(String.join("\n", complaints))
        .allMatch(writer -> writer.process().isAlive());
    killAll();

    Map<Integer, Integer> writeByKey = new HashMap<>();
    for (List<Object> row : TestTables.contents(TestTables.client(table))) {
      assertThat(writeByKey.put((Integer) row.get(0), Integer.valueOf((String) row.get(1))))
          .as("an earlier row with the key of %s", row)
          .isNull();
    }
    checkAgainstAcknowledgements(writeByKey);
    assertThat(table.latest().horizon().oldestVersion()).isPositive();
    System.out.printf(
        "%d kills, %d acknowledged writes, log floor %d%n",
        KILLS, versionsOfAcknowledged.size(), table.latest().horizon().floor());
  }

  private void checkAgainstAcknowledgements(Map<Integer, Integer> writeByKey) {
    assertThat(versionsOfAcknowledged.values()).doesNotHaveDuplicates();
    assertThat(writeByKey.keySet())
        .containsAll(versionsOfAcknowledged.keySet())
        .containsAll(writeByKey.values());
    Set<Integer> unacknowledged = new HashSet<>(writeByKey.values());
    unacknowledged.removeAll(versionsOfAcknowledged.keySet());
    assertThat(unacknowledged)
        .as("a process is killed with at most one write under way")
        .hasSizeLessThanOrEqualTo(started.size());

    Map<Integer, Integer> lastAcknowledged = new HashMap<>();
    versionsOfAcknowledged.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(
            write ->
                Upserter.keysOf(write.getKey())
                    .forEach(key -> lastAcknowledged.put(key, write.getKey())));
    assertThat(writeByKey.keySet()).containsAll(lastAcknowledged.keySet());
    writeByKey.forEach(
        (key, write) -> {
          assertThat(Upserter.keysOf(write)).contains(key);
          if (!unacknowledged.contains(write)) {
            assertThat(write)
                .as("the last write of key %d", key)
                .isEqualTo(lastAcknowledged.get(key));
          }
        });
  }
}
