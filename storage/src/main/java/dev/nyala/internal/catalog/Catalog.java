package dev.nyala.internal.catalog;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.error.TableExistsException;
import dev.nyala.internal.catalog.Listing.Stage;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.log.Log;
import dev.nyala.internal.log.Proposal;
import dev.nyala.schema.TableName;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.avro.generic.GenericRecord;
import org.slf4j.LoggerFactory;

/** A store's namespaces, and the names and stages of its tables. Each change is one commit. */
public final class Catalog {
  /** Nobody reads the catalog's past, so it keeps just enough for writers that are under way. */
  private static final int KEPT_COMMITS = 100;

  private final Log<Names> log;

  public Catalog(FileStore directory, Clock clock) {
    this.log = new Log<>(directory, new CatalogModel(), clock);
  }

  public Names latest() {
    return log.latest();
  }

  /** Returns false if it exists. */
  public boolean createNamespace(Namespace namespace) {
    return commit(
            "create namespace",
            names ->
                names.namespace(namespace.name()).isPresent()
                    ? List.of()
                    : List.of(CatalogModel.setNamespace(namespace)))
        .isPresent();
  }

  /** Returns false if it does not exist. */
  public boolean alterNamespace(String name, UnaryOperator<Map<String, String>> change) {
    return commit(
            "alter namespace",
            names ->
                names.namespace(name).stream()
                    .map(
                        old ->
                            CatalogModel.setNamespace(
                                new Namespace(
                                    old.name(), change.apply(new HashMap<>(old.properties())))))
                    .toList())
        .isPresent();
  }

  /** Returns false if it does not exist. Undropping one of its tables brings it back. */
  public boolean dropNamespace(String name) {
    return commit(
            "drop namespace",
            names -> {
              Optional<Listing> member =
                  names.holders().stream()
                      .filter(each -> each.name().namespace().equalsIgnoreCase(name))
                      .findFirst();
              if (member.isPresent()) {
                throw new InvalidInputException(
                    "Namespace '%s' still has tables, such as '%s'. Drop them first."
                        .formatted(name, member.get().name()));
              }
              return names.namespace(name).stream()
                  .map(old -> CatalogModel.removeNamespace(old.name()))
                  .toList();
            })
        .isPresent();
  }

  /** Lists a table before it has any file. */
  public void register(String id, TableName name, long expiresMillis) {
    commit(
        "register table",
        names ->
            List.of(
                CatalogModel.setTable(
                    new Listing(id, name, Stage.UNNAMED, names.version() + 1, expiresMillis))));
  }

  /**
   * Gives a table a name, creating its namespace if need be.
   *
   * @param stage one that holds a name
   * @return the new listing, or empty if the old one does not pass the test
   * @throws TableExistsException if another table holds the name
   */
  public Optional<Listing> name(
      String id, Predicate<Listing> expected, TableName name, Stage stage) {
    return commit(
            "name table",
            names -> {
              if (names.listing(id).filter(expected).isEmpty()) {
                return List.of();
              }
              names
                  .holder(name)
                  .filter(holder -> !holder.id().equals(id))
                  .ifPresent(Listing::checkHoldsNoName);
              Namespace namespace =
                  names
                      .namespace(name.namespace())
                      .orElseGet(() -> new Namespace(name.namespace(), Map.of()));
              Listing named =
                  new Listing(
                      id,
                      new TableName(namespace.name(), name.table()),
                      stage,
                      names.version() + 1,
                      Long.MAX_VALUE);
              return List.of(CatalogModel.setNamespace(namespace), CatalogModel.setTable(named));
            })
        .flatMap(after -> after.listing(id));
  }

  /**
   * Moves a table to a stage that needs no name which it does not hold.
   *
   * @return the new listing, or empty if the old one does not pass the test
   */
  public Optional<Listing> move(
      String id, Predicate<Listing> expected, Stage stage, long expiresMillis) {
    return commit(
            "table " + stage.name().toLowerCase(Locale.ROOT),
            names ->
                names.listing(id).filter(expected).stream()
                    .map(
                        old ->
                            CatalogModel.setTable(
                                new Listing(
                                    id, old.name(), stage, names.version() + 1, expiresMillis)))
                    .toList())
        .flatMap(after -> after.listing(id));
  }

  /** Removes the listing of a table whose files are gone. */
  public void forget(String id) {
    commit(
        "forget table",
        names -> names.listing(id).stream().map(old -> CatalogModel.removeTable(id)).toList());
  }

  /** Returns the state that the actions made, if there were any. */
  private Optional<Names> commit(String operation, Function<Names, List<GenericRecord>> change) {
    AtomicBoolean changed = new AtomicBoolean();
    Names after =
        log.commit(
            names -> {
              List<GenericRecord> actions = change.apply(names);
              changed.set(!actions.isEmpty());
              return actions.isEmpty()
                  ? Optional.empty()
                  : Optional.of(new Proposal(operation, Map.of(), actions));
            });
    if (changed.get() && after.version() % KEPT_COMMITS == 0) {
      truncate(after.version() - KEPT_COMMITS);
    }
    return changed.get() ? Optional.of(after) : Optional.empty();
  }

  private void truncate(long floor) {
    try {
      log.truncate(floor, Set.of());
    } catch (NyalaException e) {
      LoggerFactory.getLogger(Catalog.class)
          .warn("Left old catalog commits for later: {}", e.getMessage());
    }
  }
}
