package dev.nyala.backup.take;

import dev.nyala.backup.run.Workplace;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Keeps what backups need from clean-up: the version that is being read, and afterwards the one
 * that the next incremental starts from. A table that cannot be written is backed up without.
 */
final class Pins {
  /** A killed job's pin lapses after this, which costs no space under the default history. */
  private static final Duration RUN_LIFETIME = Duration.ofDays(7);

  private final StoredTable table;
  private final long version;
  private final Workplace place;
  private final String chainPin;
  private final String runPin = "backup run " + Ids.random();
  private boolean held;

  Pins(StoredTable table, Snapshot snapshot, Workplace place) {
    this.table = table;
    this.version = snapshot.version();
    this.place = place;
    this.chainPin = "backup to " + place.root().describe("");
  }

  void hold() {
    held =
        commit(
            "pin",
            edit -> {
              edit.setPin(new Pin(runPin, table.at(version).version(), expiry(RUN_LIFETIME)));
              edit.note("pin", runPin);
            },
            "cannot be pinned, so the next backup is a full one if its history expires first");
  }

  /** Moves the chain's pin to a finished backup, unless a later one has overtaken it. */
  void handOver() {
    release(
        "pin",
        edit -> {
          long newest = Math.max(version, edit.base().pin(chainPin).map(Pin::version).orElse(0L));
          edit.setPin(new Pin(chainPin, newest, expiry(Pin.LIFETIME)));
          edit.note("pin", chainPin);
        });
  }

  /** Lets go of the run's version, if that has not been done. */
  void release() {
    release("release pin", edit -> edit.note("pin", runPin));
  }

  private void release(String operation, Consumer<Edit> also) {
    if (held) {
      held = false;
      commit(
          operation,
          also.andThen(edit -> edit.releasePin(runPin)),
          "its pin could not be updated, and will lapse");
    }
  }

  private boolean commit(String operation, Consumer<Edit> change, String consequence) {
    try {
      table.commit(
          operation,
          edit -> {
            change.accept(edit);
            return true;
          });
      return true;
    } catch (NyalaException e) {
      place.notice(table.name(), consequence + ". " + e.getMessage());
      return false;
    }
  }

  private long expiry(Duration lifetime) {
    return table.clock().millis() + lifetime.toMillis();
  }
}
