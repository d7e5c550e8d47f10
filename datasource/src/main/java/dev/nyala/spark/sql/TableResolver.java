package dev.nyala.spark.sql;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.schema.TableName;
import dev.nyala.spark.NyalaCatalog;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;

/** Finds the catalog and namespace that a table's name means in a session, as Spark would. */
public record TableResolver(SparkSession spark) {
  /** A name with its catalog and namespace filled in. The table need not exist. */
  record Resolved(CatalogPlugin catalog, Identifier identifier) {
    Optional<Target> target() {
      return catalog instanceof NyalaCatalog nyala
          ? Optional.of(new Target(nyala, NyalaCatalog.tableName(identifier)))
          : Optional.empty();
    }

    /** For a statement that only a Nyala catalog can run. */
    Target requireTarget(String statement) {
      return target()
          .orElseThrow(
              () ->
                  new InvalidInputException(
                      ("%s works only on Nyala tables, and '%s' is in the catalog '%s', which is not a Nyala catalog."
                              + " Set spark.sql.catalog.nyala to %s, then begin the name with 'nyala.' or run USE nyala.")
                          .formatted(
                              statement,
                              identifier,
                              catalog.name(),
                              NyalaCatalog.class.getName())));
    }
  }

  Resolved resolve(List<String> parts) {
    boolean qualified =
        parts.size() > 1 && (Boolean) catalogManager("isCatalogRegistered", parts.get(0));
    CatalogPlugin catalog =
        (CatalogPlugin)
            (qualified
                ? catalogManager("catalog", parts.get(0))
                : catalogManager("currentCatalog"));
    String[] namespace =
        parts.size() == 1
            ? (String[]) catalogManager("currentNamespace")
            : parts.subList(qualified ? 1 : 0, parts.size() - 1).toArray(String[]::new);
    return new Resolved(catalog, Identifier.of(namespace, parts.get(parts.size() - 1)));
  }

  /** A temporary view hides a table of its name. */
  boolean isTemporaryView(List<String> parts) {
    return spark.sessionState().catalog().isTempView(asScala(parts).toSeq());
  }

  /** A table of a known catalog, by a name that may have backquotes or begin with that catalog. */
  public TableName inCatalog(NyalaCatalog catalog, String name) {
    List<String> parts = split(name);
    if (parts.size() == 1 && catalogManager("currentCatalog").equals(catalog)) {
      return NyalaCatalog.tableName(resolve(parts).identifier());
    }
    int skipped = parts.size() == 3 && parts.get(0).equalsIgnoreCase(catalog.name()) ? 1 : 0;
    String[] namespace = parts.subList(skipped, parts.size() - 1).toArray(String[]::new);
    return NyalaCatalog.tableName(Identifier.of(namespace, parts.get(parts.size() - 1)));
  }

  private List<String> split(String name) {
    try {
      return asJava(spark.sessionState().sqlParser().parseMultipartIdentifier(name));
    } catch (ParseException e) {
      return List.of(name.split("\\.", 2));
    }
  }

  /** By reflection, because CatalogManager is a class up to Spark 4.2 and an interface after. */
  private Object catalogManager(String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(spark.sessionState().catalogManager(), method, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new NyalaException(
          "Cannot look up a catalog: " + Objects.requireNonNullElse(e.getCause(), e), e);
    }
  }
}
