package dev.nyala.spark.procedure;

import java.util.Optional;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a procedure.
 *
 * @param type null to take whatever type the argument has
 */
record Parameter(String name, @Nullable DataType type, boolean required) {
  static final Parameter TABLE = required("table", DataTypes.StringType);

  static Parameter required(String name, @Nullable DataType type) {
    return new Parameter(name, type, true);
  }

  static Parameter optional(String name, @Nullable DataType type) {
    return new Parameter(name, type, false);
  }

  /** Spark's form of it, given the type of the argument if the call has one. */
  ProcedureParameter bind(Optional<DataType> given) {
    DataType bound =
        type != null
            ? type
            : given
                .filter(actual -> !actual.equals(DataTypes.NullType))
                .orElse(DataTypes.StringType);
    ProcedureParameter.Builder builder = ProcedureParameter.in(name, bound);
    return (required ? builder : builder.defaultValue("NULL")).build();
  }
}
