package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.spark.NyalaCatalog;
import dev.nyala.spark.sql.Statements;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.types.DataTypes;

/** The procedures of every Nyala catalog, in its namespace {@code system}. */
public final class Procedures {
  private static final String NAMESPACE = "system";

  private static final List<Procedure> LISTED =
      Stream.of(RangeProcedures.ALL, HistoryProcedures.ALL, TreeProcedures.ALL)
          .flatMap(List::stream)
          .sorted(Comparator.comparing(Procedure::name))
          .toList();

  private static final Procedure STATEMENT =
      Procedure.of(
          Statements.PROCEDURE,
          "Runs a statement of NyalaExtensions",
          call -> Statements.run(call.required("statement", String.class)),
          Parameter.required("statement", DataTypes.StringType));

  private Procedures() {}

  public static UnboundProcedure load(NyalaCatalog catalog, Identifier name) {
    return Stream.concat(LISTED.stream(), Stream.of(STATEMENT))
        .filter(
            procedure ->
                isSystem(name.namespace()) && procedure.name().equalsIgnoreCase(name.name()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no procedure '%s'. Call %s.system.NAME, with one of: %s."
                        .formatted(
                            name,
                            catalog.name(),
                            LISTED.stream()
                                .map(Procedure::name)
                                .collect(Collectors.joining(", ")))))
        .in(catalog);
  }

  public static Identifier[] list(String[] namespace) {
    return LISTED.stream()
        .filter(procedure -> isSystem(namespace))
        .map(procedure -> Identifier.of(namespace, procedure.name()))
        .toArray(Identifier[]::new);
  }

  private static boolean isSystem(String[] namespace) {
    return namespace.length == 1 && namespace[0].equalsIgnoreCase(NAMESPACE);
  }
}
