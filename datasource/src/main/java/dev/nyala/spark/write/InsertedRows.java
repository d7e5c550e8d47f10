package dev.nyala.spark.write;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Undoes two things that Spark does to the rows of a write to a catalog's table. It pads absent
 * columns with nulls and defaults, which an upsert would store over real values. And it checks for
 * nulls, which storage does too, but naming the row and honouring badRowsPath.
 */
final class InsertedRows {
  private InsertedRows() {}

  static Dataset<Row> asGiven(Dataset<Row> rows) {
    if (!(rows.queryExecution().analyzed() instanceof Project top)) {
      return rows;
    }
    Project project = beneathCopies(top);
    List<NamedExpression> fields = CollectionConverters.asJava(project.projectList());
    List<NamedExpression> unchecked =
        withoutPadding(project).stream()
            .map(field -> (NamedExpression) withoutNullCheck((Expression) field))
            .toList();
    if (unchecked.equals(fields)) {
      return rows;
    }
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (SparkSession) rows.sparkSession(),
        new Project(CollectionConverters.asScala(unchecked).toSeq(), project.child()));
  }

  /** For VARCHAR columns, Spark adds a projection that changes no value. */
  private static Project beneathCopies(Project project) {
    if (!(project.child() instanceof Project inner)) {
      return project;
    }
    List<Expression> copied =
        CollectionConverters.asJava(project.projectList()).stream()
            .map(field -> withoutIdleCast((Expression) field))
            .toList();
    boolean isCopy =
        copied.equals(CollectionConverters.asJava(inner.output()))
            && Arrays.equals(project.schema().fieldNames(), inner.schema().fieldNames());
    return isCopy ? beneathCopies(inner) : project;
  }

  private static Expression withoutIdleCast(Expression value) {
    if (value instanceof Alias alias) {
      return withoutIdleCast(alias.child());
    }
    return value instanceof Cast cast
            && DataType.equalsIgnoreNullability(cast.dataType(), cast.child().dataType())
        ? cast.child()
        : value;
  }

  /**
   * Spark pads in a projection that takes each of the user's columns once, and states the metadata
   * of every column, padding included. A user's constants have none, and stay.
   */
  private static List<NamedExpression> withoutPadding(Project project) {
    List<NamedExpression> fields = CollectionConverters.asJava(project.projectList());
    List<NamedExpression> given =
        fields.stream().filter(field -> !((Expression) field).references().isEmpty()).toList();
    boolean isSparks =
        !given.isEmpty()
            && given.size() == project.child().output().size()
            && fields.stream()
                .allMatch(
                    field ->
                        field instanceof Alias alias
                            && alias.explicitMetadata().isDefined()
                            && (alias.references().isEmpty() || keepsItsName(alias)));
    return isSparks ? given : fields;
  }

  private static boolean keepsItsName(Alias field) {
    return field.references().size() == 1
        && field.references().toSeq().head().name().equalsIgnoreCase(field.name());
  }

  private static Expression withoutNullCheck(Expression value) {
    if (value instanceof AssertNotNull check) {
      return check.child();
    }
    return value instanceof Alias
            || value instanceof Cast
            || value instanceof CheckOverflowInTableInsert
        ? value.mapChildren(InsertedRows::withoutNullCheck)
        : value;
  }
}
