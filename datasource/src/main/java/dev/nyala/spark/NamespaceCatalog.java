package dev.nyala.spark;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.schema.TableName;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.session.Stores;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The half of the catalog that knows its store and the store's namespaces. */
public abstract class NamespaceCatalog implements SupportsNamespaces {
  private static final String DEFAULT_DATABASE = "defaultDatabase";

  private String name = "";
  private String defaultNamespace = TableName.DEFAULT_NAMESPACE;
  private @Nullable Warehouse warehouse;

  NamespaceCatalog() {}

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    Sessions.checkVersion();
    this.name = name;
    Options checked = new Options(options).allowing(List.of(DEFAULT_DATABASE));
    this.defaultNamespace = checked.text(DEFAULT_DATABASE).orElse(TableName.DEFAULT_NAMESPACE);
    this.warehouse = Stores.open(SparkSession.active(), checked, name);
  }

  @Override
  public String name() {
    return name;
  }

  public Warehouse warehouse() {
    return Objects.requireNonNull(warehouse, "The catalog is not initialised");
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {defaultNamespace};
  }

  @Override
  public String[][] listNamespaces() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(warehouse().namespaces());
    names.add(TableName.DEFAULT_NAMESPACE);
    return names.stream().map(namespace -> new String[] {namespace}).toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    if (parent.length == 0) {
      return listNamespaces();
    }
    loadNamespaceMetadata(parent);
    return new String[0][];
  }

  /** The default namespace is there even before it has a table. */
  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    if (namespace.length != 1) {
      throw new NoSuchNamespaceException(namespace);
    }
    return warehouse()
        .findNamespace(namespace[0])
        .or(
            () ->
                namespace[0].equalsIgnoreCase(TableName.DEFAULT_NAMESPACE)
                    ? Optional.of(Map.of())
                    : Optional.empty())
        .orElseThrow(() -> new NoSuchNamespaceException(namespace));
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    if (namespaceExists(namespace)
        || !warehouse()
            .createNamespace(onlyPart(namespace), withoutLocation(namespace, properties))) {
      throw new NamespaceAlreadyExistsException(namespace);
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    loadNamespaceMetadata(namespace);
    if (namespace[0].equalsIgnoreCase(TableName.DEFAULT_NAMESPACE)) {
      warehouse().createNamespace(TableName.DEFAULT_NAMESPACE, Map.of());
    }
    warehouse()
        .alterNamespace(
            namespace[0], properties -> withoutLocation(namespace, changed(properties, changes)));
  }

  private static Map<String, String> changed(
      Map<String, String> properties, NamespaceChange[] changes) {
    for (NamespaceChange change : changes) {
      if (change instanceof NamespaceChange.SetProperty set) {
        properties.put(set.property(), set.value());
      } else {
        properties.remove(((NamespaceChange.RemoveProperty) change).property());
      }
    }
    return properties;
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    List<TableName> tables = tablesIn(namespace);
    if (!tables.isEmpty() && !cascade) {
      throw new NonEmptyNamespaceException(namespace);
    }
    tables.forEach(table -> warehouse().drop(table, false));
    return warehouse().dropNamespace(namespace[0]);
  }

  final List<TableName> tablesIn(String[] namespace) throws NoSuchNamespaceException {
    loadNamespaceMetadata(namespace);
    return warehouse().tables().stream()
        .filter(table -> table.namespace().equalsIgnoreCase(namespace[0]))
        .toList();
  }

  static String onlyPart(String[] namespace) {
    if (namespace.length != 1) {
      throw new InvalidInputException(
          "'%s' is not a namespace: they do not nest. Use one name, in backticks if it has a dot."
              .formatted(String.join(".", namespace)));
    }
    return namespace[0];
  }

  private static Map<String, String> withoutLocation(
      String[] namespace, Map<String, String> properties) {
    if (properties.containsKey(SupportsNamespaces.PROP_LOCATION)) {
      throw new InvalidInputException(
          "Namespace '%s' cannot have a location: its tables lie in the catalog's store. Leave it out, or configure another catalog."
              .formatted(namespace[0]));
    }
    return properties;
  }
}
