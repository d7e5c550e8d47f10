package dev.nyala.spark.sql;

import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnAttributeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnDefinitionContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.CreateTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.PartitionLevelContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.PrimaryKeyContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.TableClauseContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.TableElementContext;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of a CREATE TABLE that {@link CreateRewriter} carried past Spark. */
public final class CreateStatement {
  static final String PROPERTY = "nyala.statement";

  private final CreateTableContext create;
  private final Map<String, String> properties;

  private CreateStatement(CreateTableContext create, Map<String, String> properties) {
    this.create = create;
    this.properties = properties;
  }

  /** Whether the properties come from a statement with Impala's clauses. */
  public static boolean isCarriedBy(Map<String, String> properties) {
    return properties.containsKey(PROPERTY);
  }

  /** As {@link TableProperties#toSpec}, with Impala's clauses if the statement had any. */
  public static TableSpec toSpec(List<Column> columns, Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    String statement = properties.remove(PROPERTY);
    return statement != null
            && Statements.decode(statement).statement() instanceof CreateTableContext create
        ? new CreateStatement(create, properties).spec(columns)
        : TableProperties.toSpec(columns, properties);
  }

  static List<ColumnDefinitionContext> columnDefinitions(CreateTableContext create) {
    return create.tableElement().stream()
        .map(TableElementContext::columnDefinition)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Spark's columns begin with the declared ones. Others come from a query or PARTITIONED BY. */
  private TableSpec spec(List<Column> sparks) {
    ColumnClauses definitions = new ColumnClauses(Constants.ofSession());
    List<Column> declared = columnDefinitions(create).stream().map(definitions::column).toList();
    List<Column> columns =
        Stream.concat(declared.stream(), sparks.stream().skip(declared.size())).toList();
    TableSpec spec = withKey(TableProperties.toSpec(columns, properties));
    PartitionClauses clauses =
        PartitionClauses.inZone(Setting.TIME_ZONE.in(spec.properties()).orElse(ZoneOffset.UTC));
    for (TableClauseContext clause : create.tableClause()) {
      for (PartitionLevelContext level : clause.partitionLevel()) {
        spec =
            level.hashLevel() == null
                ? withRanges(spec, level, clauses)
                : spec.toBuilder().hash(clauses.hash(List.of(level.hashLevel())).get(0)).build();
      }
    }
    return spec;
  }

  private TableSpec withKey(TableSpec spec) {
    for (ColumnDefinitionContext column : columnDefinitions(create)) {
      for (ColumnAttributeContext attribute : column.columnAttribute()) {
        spec = withKey(spec, attribute.primaryKey(), List.of(SqlText.name(column.name)));
      }
    }
    for (TableElementContext element : create.tableElement()) {
      spec = withKey(spec, element.primaryKey(), SqlText.names(element.identifierList()));
    }
    for (TableClauseContext clause : create.tableClause()) {
      spec = withKey(spec, clause.primaryKey(), SqlText.names(clause.identifierList()));
    }
    checkKeyTakesNoNulls(spec.primaryKey());
    return spec;
  }

  private static TableSpec withKey(
      TableSpec spec, @Nullable PrimaryKeyContext key, List<String> columns) {
    if (key == null) {
      return spec;
    }
    if (!spec.primaryKey().isEmpty()) {
      throw SqlText.error(
          key.start,
          "The primary key is given twice. List all of its columns in one PRIMARY KEY (...).");
    }
    return spec.toBuilder()
        .primaryKey(columns)
        .nonUniqueKey(spec.nonUniqueKey() || key.NON() != null)
        .build();
  }

  private void checkKeyTakesNoNulls(List<String> key) {
    for (ColumnDefinitionContext column : columnDefinitions(create)) {
      for (ColumnAttributeContext attribute : column.columnAttribute()) {
        if (attribute.NULL() != null
            && attribute.NOT() == null
            && key.stream().anyMatch(SqlText.name(column.name)::equalsIgnoreCase)) {
          throw SqlText.error(attribute.start, "A key column cannot hold nulls. Leave out NULL.");
        }
      }
    }
  }

  private static TableSpec withRanges(
      TableSpec spec, PartitionLevelContext level, PartitionClauses clauses) {
    if (!spec.rangeColumns().isEmpty()) {
      throw SqlText.error(
          level.start, "A table has one range level. List all of its columns in one RANGE (...).");
    }
    TableSpec.Builder builder =
        spec.toBuilder()
            .rangeColumns(
                level.identifierList() == null
                    ? spec.primaryKey()
                    : SqlText.names(level.identifierList()));
    if (level.OPEN() != null) {
      builder.ranges(level.rangePartition().stream().map(clauses::partition).toList());
    }
    if (level.every() != null) {
      builder.property(Setting.RANGE_EVERY.name(), clauses.every(level.every()));
    }
    return builder.build();
  }
}
