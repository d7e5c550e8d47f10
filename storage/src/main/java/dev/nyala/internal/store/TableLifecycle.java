package dev.nyala.internal.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.catalog.Catalog;
import dev.nyala.internal.catalog.Listing;
import dev.nyala.internal.catalog.Listing.Stage;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps that span the catalog and a table's own log, in an order that leaves a usable store
 * wherever they stop. Each takes effect only if the table's listing is still the one that was read.
 */
final class TableLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(TableLifecycle.class);

  /**
   * How long an unnamed table may go without a commit. Also keeps a table whose log is unreadable.
   */
  private static final Duration GRACE = Duration.ofDays(7);

  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  private final FileStore directory;
  private final Catalog catalog;
  private final Clock clock;
  private final Cache<String, TableLog> logs =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(1000)
          .expireAfterAccess(Duration.ofHours(1))
          .build();
  private volatile long nextSweepMillis = Long.MIN_VALUE;

  TableLifecycle(FileStore directory, Catalog catalog, Clock clock) {
    this.directory = directory;
    this.catalog = catalog;
    this.clock = clock;
  }

  private TableLog log(String id) {
    return logs.get(id, key -> new TableLog(directory.child(id), clock, this::sweepIfDue));
  }

  StoredTable open(Listing listing) {
    return new StoredTable(listing.id(), listing.name(), log(listing.id()));
  }

  StoredTable create(TableName name, TableSpec spec) {
    String id = UUID.randomUUID().toString().replace("-", "");
    StoredTable table = new StoredTable(id, name, log(id));
    // A bad definition must leave nothing behind.
    table.explained(() -> TableShape.create(spec, 0));
    catalog.register(id, name, clock.millis() + GRACE.toMillis());
    table.create(spec);
    return table;
  }

  /** Empty if the log is lost or damaged. Such a table keeps its name, and can be dropped. */
  private Optional<Snapshot> readable(String id) {
    try {
      return Optional.of(log(id).latest()).filter(latest -> latest.version() >= 0);
    } catch (DamagedFileException e) {
      return Optional.empty();
    }
  }

  boolean hasTombstone(Listing listing) {
    return readable(listing.id()).filter(Snapshot::isDropped).isPresent();
  }

  private void setTombstone(String id, boolean dropped) {
    if (readable(id).isPresent()) {
      log(id)
          .commit(
              dropped ? "drop" : "undrop",
              edit -> {
                edit.setDropped(dropped);
                return edit.base().version() >= 0 && edit.base().isDropped() != dropped;
              });
    }
  }

  /** As {@link Catalog#name}, taking the name from a table whose drop was cut short. */
  boolean name(String id, Predicate<Listing> expected, TableName name, Stage stage) {
    catalog.latest().holder(name).ifPresent(this::finishDrop);
    return catalog.name(id, expected, name, stage);
  }

  /** Frees the name of a table that has its tombstone. */
  void finishDrop(Listing holder) {
    if (hasTombstone(holder)) {
      catalog.move(holder.id(), holder::equals, Stage.DROPPED, expiry(holder.id()));
    }
  }

  /** Returns false, having done nothing, if the listing is out of date. */
  boolean drop(Listing listing, boolean purge) {
    String id = listing.id();
    if (!catalog.move(id, listing::equals, Stage.UNSETTLED, Long.MAX_VALUE)) {
      return false;
    }
    // The commit point. It comes before the name goes, so that no write to a nameless table
    // succeeds.
    setTombstone(id, true);
    Predicate<Listing> notUndropped = now -> readable(id).map(Snapshot::isDropped).orElse(true);
    if (purge) {
      catalog.move(id, notUndropped, Stage.PURGING, 0);
    } else {
      catalog.move(id, notUndropped.and(Listing::holdsName), Stage.DROPPED, expiry(id));
    }
    return true;
  }

  /**
   * Returns false if another client came between, in which case the table is as that one left it.
   */
  boolean undrop(Listing dropped) {
    String id = dropped.id();
    if (!name(id, dropped::equals, dropped.name(), Stage.UNSETTLED)) {
      return false;
    }
    setTombstone(id, false);
    if (catalog.move(
        id, now -> now.holdsName() && !hasTombstone(now), Stage.LIVE, Long.MAX_VALUE)) {
      return true;
    }
    if (catalog.latest().listing(id).filter(Listing::holdsName).isEmpty()) {
      setTombstone(id, true);
    }
    return false;
  }

  /** A dropped table lasts as long as its history and its pins. */
  private long expiry(String id) {
    Optional<Snapshot> last = readable(id);
    long retention =
        last.map(snapshot -> snapshot.definition().historyRetention()).orElse(GRACE).toMillis();
    long droppedMillis = last.map(Snapshot::commitMillis).orElse(clock.millis());
    return last.stream()
        .flatMap(snapshot -> snapshot.pins().stream())
        .mapToLong(Pin::expiresMillis)
        .reduce(droppedMillis + Math.min(retention, Long.MAX_VALUE / 2), Math::max);
  }

  void discard(String id) {
    orLater(() -> catalog.move(id, listing -> listing.stage() == Stage.UNNAMED, Stage.PURGING, 0));
    sweep();
  }

  /** Writers call this, so that a store whose catalog never changes is swept too. */
  private void sweepIfDue() {
    if (clock.millis() >= nextSweepMillis) {
      sweep();
    }
  }

  /** Removes the tables whose time is up, and finishes what crashed clients began. Never fails. */
  void sweep() {
    nextSweepMillis = clock.millis() + SWEEP_INTERVAL.toMillis();
    orLater(() -> catalog.latest().listings().forEach(listing -> orLater(() -> sweep(listing))));
  }

  private void sweep(Listing listing) {
    String id = listing.id();
    if (listing.stage() == Stage.UNSETTLED) {
      finishDrop(listing);
    } else if (listing.stage() == Stage.PURGING
        || (isOver(listing) && catalog.move(id, listing::equals, Stage.PURGING, 0))) {
      setTombstone(id, true);
      // The log goes last: it is what stops writers.
      directory.child(id).delete("data");
      directory.delete(id);
      logs.invalidate(id);
      catalog.forget(id);
    }
  }

  private boolean isOver(Listing listing) {
    long now = clock.millis();
    return listing.expiresMillis() <= now
        && (listing.stage() == Stage.DROPPED
            || readable(listing.id())
                .filter(last -> last.commitMillis() + GRACE.toMillis() > now)
                .isEmpty());
  }

  private static void orLater(Runnable step) {
    try {
      step.run();
    } catch (NyalaException e) {
      LOG.warn("Left a dropped or unfinished table for a later clean-up: {}", e.getMessage());
    }
  }
}
