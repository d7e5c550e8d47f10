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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps that span the catalog and a table's own log, in an order that leaves a usable store
 * wherever they stop. Each takes effect only if the table's listing is still the one that was read.
 */
final class TableLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(TableLifecycle.class);

  /** How long an unnamed table may go without a commit, and late writers may leave files. */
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

  /** Returns whether this call committed it, which it does only while the guard holds. */
  private boolean setTombstone(String id, boolean dropped, BooleanSupplier guard) {
    if (readable(id).isEmpty()) {
      return guard.getAsBoolean();
    }
    AtomicBoolean changed = new AtomicBoolean();
    log(id)
        .commit(
            dropped ? "drop" : "undrop",
            edit -> {
              edit.setDropped(dropped);
              changed.set(
                  edit.base().version() >= 0
                      && edit.base().isDropped() != dropped
                      && guard.getAsBoolean());
              return changed.get();
            });
    return changed.get();
  }

  private boolean isCurrent(Listing listing) {
    return catalog.latest().listing(listing.id()).filter(listing::equals).isPresent();
  }

  /** As {@link Catalog#name}, taking the name from a table whose drop was cut short. */
  Optional<Listing> name(String id, Predicate<Listing> expected, TableName name, Stage stage) {
    catalog.latest().holder(name).ifPresent(this::finishDrop);
    return catalog.name(id, expected, name, stage);
  }

  /** Frees the name of a table that has its tombstone. */
  void finishDrop(Listing holder) {
    if (hasTombstone(holder)) {
      catalog.move(holder.id(), holder::equals, Stage.DROPPED, expiry(holder.id()));
    }
  }

  /** Returns false, having renamed nothing, if the listing is out of date. */
  boolean rename(Listing listing, TableName to) {
    Optional<Listing> settled =
        listing.stage() == Stage.LIVE ? Optional.of(listing) : callOffDrop(listing);
    return settled.flatMap(live -> name(live.id(), live::equals, to, Stage.LIVE)).isPresent();
  }

  /**
   * A drop that is under way must not hit the table under a new name. It checks its listing on each
   * attempt to commit, so this changes the listing and then takes the next version.
   */
  private Optional<Listing> callOffDrop(Listing unsettled) {
    return catalog
        .move(unsettled.id(), unsettled::equals, Stage.UNSETTLED, Long.MAX_VALUE)
        .filter(
            marked ->
                !log(marked.id())
                    .commit(
                        "rename", edit -> edit.base().version() >= 0 && !edit.base().isDropped())
                    .isDropped());
  }

  /** Returns false, having dropped nothing, if another client came between. */
  boolean drop(Listing listing, boolean purge) {
    String id = listing.id();
    Optional<Listing> marked = catalog.move(id, listing::equals, Stage.UNSETTLED, Long.MAX_VALUE);
    // The commit point. It comes before the name goes, so no write reaches a nameless table.
    if (marked.isEmpty() || !setTombstone(id, true, () -> isCurrent(marked.get()))) {
      return false;
    }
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
    Optional<Listing> marked = name(id, dropped::equals, dropped.name(), Stage.UNSETTLED);
    if (marked.isEmpty()) {
      return false;
    }
    boolean revived = setTombstone(id, false, () -> isCurrent(marked.get()));
    if (catalog.move(id, marked.get()::equals, Stage.LIVE, Long.MAX_VALUE).isPresent()) {
      return true;
    }
    // Someone may have taken the tombstone for a drop that was cut short, and freed the name.
    BooleanSupplier nameless =
        () -> catalog.latest().listing(id).filter(Listing::holdsName).isEmpty();
    return revived && !setTombstone(id, true, nameless);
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
    boolean expired = listing.expiresMillis() <= clock.millis();
    switch (listing.stage()) {
      case LIVE -> {}
      case UNSETTLED -> finishDrop(listing);
      case UNNAMED, DROPPED -> {
        if (expired && (listing.stage() == Stage.DROPPED || isAbandoned(id))) {
          catalog.move(id, listing::equals, Stage.PURGING, 0).ifPresent(this::purge);
        }
      }
      case PURGING -> purge(listing);
      case PURGED -> {
        if (expired) {
          directory.delete(id);
          catalog.forget(id);
        }
      }
    }
  }

  private boolean isAbandoned(String id) {
    return readable(id)
        .filter(last -> last.commitMillis() + GRACE.toMillis() > clock.millis())
        .isEmpty();
  }

  private void purge(Listing listing) {
    String id = listing.id();
    setTombstone(id, true, () -> true);
    // The log goes last: it is what stops writers.
    directory.child(id).delete("data");
    directory.delete(id);
    logs.invalidate(id);
    catalog.move(id, listing::equals, Stage.PURGED, clock.millis() + GRACE.toMillis());
  }

  private static void orLater(Runnable step) {
    try {
      step.run();
    } catch (NyalaException e) {
      LOG.warn("Left a dropped or unfinished table for a later clean-up: {}", e.getMessage());
    }
  }
}
