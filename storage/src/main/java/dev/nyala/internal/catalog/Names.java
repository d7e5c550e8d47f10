package dev.nyala.internal.catalog;

import dev.nyala.schema.TableName;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.pcollections.TreePMap;

/** The catalog at one version. Names match without letter case. Immutable. */
public final class Names {
  private static final Comparator<TableName> NAME_ORDER =
      Comparator.comparing(TableName::namespace, String.CASE_INSENSITIVE_ORDER)
          .thenComparing(TableName::table, String.CASE_INSENSITIVE_ORDER);

  static final Names NONE =
      new Names(
          -1,
          TreePMap.empty(String.CASE_INSENSITIVE_ORDER),
          TreePMap.empty(),
          TreePMap.empty(NAME_ORDER));

  private final long version;
  private final TreePMap<String, Namespace> namespaces;
  private final TreePMap<String, Listing> byId;
  private final TreePMap<TableName, Listing> byName;

  private Names(
      long version,
      TreePMap<String, Namespace> namespaces,
      TreePMap<String, Listing> byId,
      TreePMap<TableName, Listing> byName) {
    this.version = version;
    this.namespaces = namespaces;
    this.byId = byId;
    this.byName = byName;
  }

  long version() {
    return version;
  }

  /** In name order. */
  public Collection<Namespace> namespaces() {
    return namespaces.values();
  }

  public Optional<Namespace> namespace(String name) {
    return Optional.ofNullable(namespaces.get(name));
  }

  /** Every table, at whatever stage. */
  public Collection<Listing> listings() {
    return byId.values();
  }

  public Optional<Listing> listing(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The tables that hold a name, in name order. */
  public Collection<Listing> holders() {
    return byName.values();
  }

  public Optional<Listing> holder(TableName name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The last table to be dropped under a name, of those that have not expired by that time. */
  public Optional<Listing> lastDropped(TableName name, long nowMillis) {
    return listings().stream()
        .filter(
            each ->
                each.stage() == Listing.Stage.DROPPED
                    && each.name().matches(name)
                    && each.expiresMillis() > nowMillis)
        .max(Comparator.comparingLong(Listing::changedIn));
  }

  Names atVersion(long next) {
    return new Names(next, namespaces, byId, byName);
  }

  Names withNamespace(Namespace namespace) {
    return new Names(version, namespaces.plus(namespace.name(), namespace), byId, byName);
  }

  Names withoutNamespace(String name) {
    return new Names(version, namespaces.minus(name), byId, byName);
  }

  Names withTable(Listing listing) {
    TreePMap<TableName, Listing> others = withoutTable(listing.id()).byName;
    return new Names(
        version,
        namespaces,
        byId.plus(listing.id(), listing),
        listing.holdsName() ? others.plus(listing.name(), listing) : others);
  }

  Names withoutTable(String id) {
    TreePMap<TableName, Listing> others =
        listing(id).filter(Listing::holdsName).map(old -> byName.minus(old.name())).orElse(byName);
    return new Names(version, namespaces, byId.minus(id), others);
  }
}
