package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.TableName;
import dev.nyala.spark.NyalaCatalog;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import dev.nyala.spark.sql.TableResolver;
import dev.nyala.spark.sql.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.types.DataType;

/**
 * One call of a procedure.
 *
 * @param arguments by name, as storage's Java values, without those that are NULL
 */
record Call(String procedure, NyalaCatalog catalog, Map<String, Object> arguments) {
  static Call of(
      String procedure, NyalaCatalog catalog, ProcedureParameter[] parameters, InternalRow input) {
    Map<String, Object> arguments = new HashMap<>();
    for (int i = 0; i < parameters.length; i++) {
      DataType type = parameters[i].dataType();
      if (!input.isNullAt(i)) {
        arguments.put(
            parameters[i].name(),
            SparkValues.fromSpark(SparkTypes.fromSpark(type), input.get(i, type)));
      }
    }
    return new Call(procedure, catalog, arguments);
  }

  SparkSession spark() {
    return SparkSession.active();
  }

  <T> Optional<T> optional(String name, Class<T> type) {
    return Optional.ofNullable(arguments.get(name)).map(type::cast);
  }

  <T> T required(String name, Class<T> type) {
    return optional(name, type)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "The argument '%s' of %s is NULL. Give it a value."
                        .formatted(name, procedure)));
  }

  /** The argument {@code table}, which may be written as it would be in a query. */
  TableName tableName() {
    String name = required("table", String.class).strip();
    Optional<String> namespace = optional("schema", String.class);
    if (namespace.isPresent()) {
      return new TableName(namespace.get().strip(), name);
    }
    if (name.contains(".") && catalog.warehouse().find(TableName.parse(name)).isPresent()) {
      return TableName.parse(name);
    }
    return new TableResolver(spark()).inCatalog(catalog, name);
  }

  Target target() {
    return new Target(catalog, tableName());
  }
}
