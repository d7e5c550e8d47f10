package dev.nyala.spark.sql;

import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AddColumnsContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AddRangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AlterColumnContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AlterTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AlterationContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ChangeColumnContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnAttributeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnDefinitionContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.DropColumnContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.DropRangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.SetEveryContext;
import java.util.ArrayList;
import java.util.List;

/** Reads an ALTER TABLE as the steps of one atomic alter. */
record AlterStatement(Schema schema, ColumnClauses columns, PartitionClauses partitions) {
  static List<Alteration> steps(AlterTableContext statement, TableDefinition table) {
    AlterStatement reader =
        new AlterStatement(
            table.schema(),
            new ColumnClauses(Constants.ofSession()),
            PartitionClauses.inZone(table.timeZone()));
    return statement.alteration().stream().flatMap(step -> reader.steps(step).stream()).toList();
  }

  private List<Alteration> steps(AlterationContext step) {
    if (step instanceof AddRangeContext add) {
      return List.of(
          new Alteration.AddRange(partitions.partition(add.rangePartition()), add.IF() != null));
    } else if (step instanceof DropRangeContext drop) {
      return List.of(new Alteration.DropRange(partitions.range(drop.range()), drop.IF() != null));
    } else if (step instanceof SetEveryContext set) {
      return List.of(
          new Alteration.SetProperty(
              Setting.RANGE_EVERY.name(),
              set.every() == null ? null : partitions.every(set.every())));
    } else if (step instanceof AddColumnsContext add) {
      return add(add);
    } else if (step instanceof DropColumnContext drop) {
      return List.of(new Alteration.DropColumn(SqlText.name(drop.name)));
    } else if (step instanceof ChangeColumnContext change) {
      return change(schema.column(SqlText.name(change.name)), change.columnDefinition());
    }
    AlterColumnContext alter = (AlterColumnContext) step;
    Column column = schema.column(SqlText.name(alter.name));
    return alter.DROP() != null
        ? List.of(new Alteration.SetDefault(column.name(), null))
        : columns.alterations(column, alter.columnAttribute());
  }

  private List<Alteration> add(AddColumnsContext add) {
    List<Alteration> steps = new ArrayList<>();
    for (ColumnDefinitionContext definition : add.columnDefinition()) {
      for (ColumnAttributeContext attribute : definition.columnAttribute()) {
        if (attribute.primaryKey() != null) {
          throw SqlText.error(
              attribute.start,
              "Key columns cannot be added. Create a new table with the key you need.");
        }
      }
      Column column = columns.column(definition);
      if (add.IF().isEmpty() || schema.find(column.name()).isEmpty()) {
        steps.add(new Alteration.AddColumn(column));
      }
    }
    return steps;
  }

  private List<Alteration> change(Column stored, ColumnDefinitionContext definition) {
    Column wanted = columns.column(definition);
    List<Alteration> steps = new ArrayList<>();
    if (!wanted.type().equals(stored.type())) {
      steps.add(new Alteration.WidenColumn(stored.name(), wanted.type()));
    }
    steps.addAll(columns.alterations(stored.withType(wanted.type()), definition.columnAttribute()));
    if (!wanted.name().equals(stored.name())) {
      steps.add(new Alteration.RenameColumn(stored.name(), wanted.name()));
    }
    return steps;
  }
}
