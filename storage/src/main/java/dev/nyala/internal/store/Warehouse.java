package dev.nyala.internal.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.error.NoSuchTableException;
import dev.nyala.error.TableExistsException;
import dev.nyala.internal.catalog.Catalog;
import dev.nyala.internal.catalog.Listing;
import dev.nyala.internal.catalog.Listing.Stage;
import dev.nyala.internal.catalog.Namespace;
import dev.nyala.internal.definition.Suggestions;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;

/**
 * A store: a catalog, and a directory for each table. Opening and reading write nothing; the first
 * table or namespace creates the store. Thread-safe.
 */
public final class Warehouse {
  private record Key(FileStore root, Clock clock) {}

  /**
   * Shared, so that each table's latest snapshot is held once and found without reading its log.
   */
  private static final Cache<Key, Warehouse> OPEN =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(100)
          .expireAfterAccess(Duration.ofHours(1))
          .build();

  private final FileStore root;
  private final Clock clock;
  private final Catalog catalog;
  private final TableLifecycle tables;

  private Warehouse(Key key) {
    this.root = key.root();
    this.clock = key.clock();
    this.catalog = new Catalog(root.child("catalog"), clock);
    this.tables = new TableLifecycle(root.child("tables"), catalog, clock);
  }

  public static Warehouse open(String uri, Configuration configuration) {
    return open(FileStores.open(uri, configuration), Clock.systemUTC());
  }

  public static Warehouse open(FileStore root, Clock clock) {
    return OPEN.get(new Key(root, clock), Warehouse::new);
  }

  public FileStore root() {
    return root;
  }

  /** In name order. */
  public List<String> namespaces() {
    return catalog.latest().namespaces().stream().map(Namespace::name).toList();
  }

  /** The namespace's properties, if it exists. */
  public Optional<Map<String, String>> findNamespace(String name) {
    return catalog.latest().namespace(name).map(Namespace::properties);
  }

  /** Returns false, and changes nothing, if it exists. */
  public boolean createNamespace(String name, Map<String, String> properties) {
    return catalog.createNamespace(new Namespace(name, properties));
  }

  /**
   * Returns false if there is no such namespace.
   *
   * @param change gets a copy of the properties, again after any lost race, and returns the new
   *     ones
   */
  public boolean alterNamespace(String name, UnaryOperator<Map<String, String>> change) {
    return catalog.alterNamespace(name, change);
  }

  /** Returns false if there is no such namespace. One that has tables is refused. */
  public boolean dropNamespace(String name) {
    catalog.latest().holders().stream()
        .filter(listing -> listing.stage() == Stage.UNSETTLED)
        .forEach(tables::finishDrop);
    return catalog.dropNamespace(name);
  }

  /** In name order. */
  public List<TableName> tables() {
    return catalog.latest().holders().stream()
        .filter(listing -> listing.stage() == Stage.LIVE || !tables.hasTombstone(listing))
        .map(Listing::name)
        .toList();
  }

  public Optional<StoredTable> find(TableName name) {
    return holder(name).map(tables::open);
  }

  public StoredTable table(TableName name) {
    return tables.open(existing(name));
  }

  private Optional<Listing> holder(TableName name) {
    return catalog.latest().holder(name).filter(listing -> !tables.hasTombstone(listing));
  }

  private Listing existing(TableName name) {
    return holder(name)
        .orElseThrow(
            () ->
                new NoSuchTableException(
                    "Table '%s' does not exist in %s.%s"
                        .formatted(name, root.describe(""), advice(name))));
  }

  private String advice(TableName missing) {
    if (catalog.latest().lastDropped(missing, clock.millis()).isPresent()) {
      return " It was dropped, and can still be undropped.";
    }
    List<TableName> all = tables();
    if (all.isEmpty()) {
      return " There are no tables there: check the store's location.";
    }
    List<String> names = all.stream().map(TableName::toString).toList();
    return Suggestions.nearest(missing.toString(), names)
        .or(
            () ->
                all.stream()
                    .filter(name -> name.table().equalsIgnoreCase(missing.table()))
                    .findFirst()
                    .map(TableName::toString))
        .map(" Did you mean '%s'?"::formatted)
        .orElseGet(
            () ->
                " Its tables include %s."
                    .formatted(String.join(", ", names.subList(0, Math.min(5, names.size())))));
  }

  /** Creates a table, and its namespace if need be. */
  public StoredTable create(TableName name, TableSpec spec) {
    holder(name).ifPresent(Listing::checkHoldsNoName);
    StoredTable table = createUnnamed(name, spec);
    try {
      return publish(table);
    } catch (TableExistsException e) {
      discard(table);
      throw e;
    }
  }

  /**
   * Creates a table that nobody else can see until it is published, whether or not the name is
   * free.
   */
  public StoredTable createUnnamed(TableName name, TableSpec spec) {
    return tables.create(name, spec);
  }

  /**
   * Gives an unnamed table the name that it was created for.
   *
   * @throws TableExistsException if that is taken; the table stays unnamed
   */
  public StoredTable publish(StoredTable unnamed) {
    Listing named =
        tables
            .name(
                unnamed.id(),
                listing -> listing.stage() == Stage.UNNAMED,
                unnamed.name(),
                Stage.LIVE)
            .orElseThrow(
                () ->
                    new NoSuchTableException(
                        "The new table '%s' was discarded before it was finished. Create it again."
                            .formatted(unnamed.name())));
    tables.sweep();
    return tables.open(named);
  }

  /**
   * Deletes an unnamed table. Safe at any time: it never fails, and leaves a published table alone.
   */
  public void discard(StoredTable unnamed) {
    tables.discard(unnamed.id());
  }

  /** Renames a table, creating the new namespace if need be. Those who have it open carry on. */
  public void rename(TableName from, TableName to) {
    boolean renamed = false;
    while (!renamed) {
      renamed = tables.rename(existing(from), to);
    }
  }

  /**
   * Drops a table, which stops its writers.
   *
   * @param purge whether to delete its files now, and not when its history runs out
   */
  public void drop(TableName name, boolean purge) {
    boolean dropped = false;
    while (!dropped) {
      dropped = tables.drop(existing(name), purge);
    }
    tables.sweep();
  }

  /** Brings back the table that was last dropped under this name. */
  public StoredTable undrop(TableName name) {
    while (true) {
      holder(name).ifPresent(Listing::checkHoldsNoName);
      catalog.latest().holder(name).ifPresent(tables::finishDrop);
      Listing dropped =
          catalog
              .latest()
              .lastDropped(name, clock.millis())
              .orElseThrow(
                  () ->
                      new NoSuchTableException(
                          ("No table '%s' can be undropped in %s: it was never dropped, was purged, or is past its"
                                  + " history_retention. Restore it from a backup.")
                              .formatted(name, root.describe(""))));
      if (tables.undrop(dropped)) {
        return tables.open(dropped);
      }
    }
  }
}
