package dev.nyala.spark.stream;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.StoredTable;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the versions that a stream would need after a restart, however long it stays stopped. */
final class StreamPins {
  private static final Logger LOG = LoggerFactory.getLogger(StreamPins.class);

  private final StoredTable table;
  private final String name;
  private boolean failing;

  StreamPins(StoredTable table, String checkpoint) {
    this.table = table;
    this.name = "stream " + checkpoint;
  }

  /** A batch in flight is replayed from its start, and a finished one is continued from its end. */
  void keep(long start, long end) {
    commit(edit -> pin(edit, start, end));
  }

  /** For a stream with nothing to read. It rarely commits. */
  void renew(long end) {
    commit(edit -> move(edit, name + " (end)", end));
  }

  private void commit(Predicate<Edit> change) {

    try {
      table.commit("pin", change);
      failing = false;
    } catch (UncheckedIOException | NyalaException e) {
      // The next batch tries again, as the fault may pass.
      if (failing) {
        return;
      }
      failing = true;
      LOG.warn(
          "The stream cannot pin versions of table '{}', so it must not fall further behind than the table's"
              + " history_retention: {}",
          table.name(),
          e.getMessage());
    }
  }

  private boolean pin(Edit edit, long start, long end) {
    boolean startMoved =
        move(edit, name + " (start)", start == StreamPosition.NOTHING ? end : start);
    boolean endMoved = move(edit, name + " (end)", end);
    return startMoved || endMoved;
  }

  /** A pin that is in place is renewed once half of its lifetime has passed. */
  private boolean move(Edit edit, String pinName, long version) {
    long now = table.clock().millis();
    long lifetime = Pin.LIFETIME.toMillis();
    boolean inPlace =
        edit.base()
            .pin(pinName)
            .filter(pin -> pin.version() == version && pin.expiresMillis() > now + lifetime / 2)
            .isPresent();
    if (inPlace || !edit.base().keeps(version)) {
      return false;
    }
    edit.setPin(new Pin(pinName, version, now + lifetime));
    edit.note("pin", name);
    return true;
  }
}
