package dev.nyala.spark.procedure;

import dev.nyala.spark.NyalaCatalog;
import dev.nyala.spark.sql.Result;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What can follow CALL.
 *
 * @param signatures its parameters; a call takes the first list that is long enough
 */
record Procedure(
    String name,
    String description,
    List<List<Parameter>> signatures,
    Function<Call, Result> body) {
  static Procedure of(
      String name, String description, Function<Call, Result> body, Parameter... parameters) {
    return new Procedure(name, description, List.of(List.of(parameters)), body);
  }

  UnboundProcedure in(NyalaCatalog catalog) {
    return new InCatalog(name, description, this, catalog);
  }

  private record InCatalog(
      String name, String description, Procedure procedure, NyalaCatalog catalog)
      implements UnboundProcedure {
    @Override
    public BoundProcedure bind(StructType arguments) {
      List<List<Parameter>> signatures = procedure.signatures();
      List<Parameter> signature =
          signatures.stream()
              .filter(candidate -> candidate.size() >= arguments.size())
              .findFirst()
              .orElse(signatures.get(0));
      ProcedureParameter[] parameters = new ProcedureParameter[signature.size()];
      Arrays.setAll(
          parameters,
          i -> signature.get(i).bind(argumentType(arguments.fields(), signature.get(i), i)));
      return new Bound(name, description, parameters, procedure.body(), catalog);
    }

    private static Optional<DataType> argumentType(
        StructField[] arguments, Parameter parameter, int position) {
      return IntStream.range(0, arguments.length)
          .filter(
              i ->
                  arguments[i].metadata().contains(ProcedureParameter.BY_NAME_METADATA_KEY)
                      ? arguments[i].name().equalsIgnoreCase(parameter.name())
                      : i == position)
          .mapToObj(i -> arguments[i].dataType())
          .findFirst();
    }
  }

  private record Bound(
      String name,
      String description,
      ProcedureParameter[] parameters,
      Function<Call, Result> body,
      NyalaCatalog catalog)
      implements BoundProcedure {
    @Override
    public boolean isDeterministic() {
      return false;
    }

    @Override
    public Iterator<Scan> call(InternalRow input) {
      Result result = body.apply(Call.of(name, catalog, parameters, input));
      return result.columns().isEmpty()
          ? Collections.emptyIterator()
          : List.<Scan>of(result).iterator();
    }
  }
}
