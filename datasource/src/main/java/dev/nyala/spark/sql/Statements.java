package dev.nyala.spark.sql;

import dev.nyala.error.TableExistsException;
import dev.nyala.internal.repartition.Exchange;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.AlterTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.CreateLikeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ExchangeRangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.MergeRangesContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.RehashRangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ReshapeTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ReshapingContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ShowCreateTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ShowHashSchemaContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ShowPartitionsContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ShowRangesContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ShowTableStatsContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.SplitRangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.StatementContext;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** Runs the statements that Spark has no form for. They reach it as a call of one procedure. */
public final class Statements {
  /** Its one argument is the statement, in a form that no quoting rule of Spark's can change. */
  public static final String PROCEDURE = "_statement";

  private Statements() {}

  static String call(Target target, SqlText text) {
    return "CALL %s.system.%s('%s')"
        .formatted(QuotingUtils.quoteIdentifier(target.catalog().name()), PROCEDURE, encode(text));
  }

  static String encode(SqlText text) {
    return URLEncoder.encode(text.sql(), StandardCharsets.UTF_8);
  }

  static SqlText decode(String encoded) {
    return new SqlText(URLDecoder.decode(encoded, StandardCharsets.UTF_8));
  }

  public static Result run(String encoded) {
    StatementContext statement = decode(encoded).statement();
    Target target = targetOf(Rewriter.tableOf(statement).orElseThrow());
    if (statement instanceof CreateLikeContext like) {
      createLike(target, like);
      return new Result();
    }
    Snapshot table = target.open().latest();
    if (statement instanceof AlterTableContext alter) {
      target.change(
          stored ->
              stored.alter(
                  stored.explained(() -> AlterStatement.steps(alter, table.definition()))));
    } else if (statement instanceof ReshapeTableContext reshape) {
      target.change(stored -> reshape(stored, reshape.reshaping()));
    } else if (statement instanceof ShowRangesContext) {
      return new PartitionReports(table).ranges();
    } else if (statement instanceof ShowHashSchemaContext) {
      return new PartitionReports(table).hashSchema();
    } else if (statement instanceof ShowPartitionsContext show) {
      return new PartitionReports(table).partitions(show.partitionSpec());
    } else if (statement instanceof ShowTableStatsContext) {
      return new PartitionReports(table).tablets();
    } else if (statement instanceof ShowCreateTableContext) {
      return new Result()
          .text("createtab_stmt")
          .row(new CreateTableText(table.shape()).sql(target));
    } else {
      // Every query reads the latest version and its statistics; only Spark's cache can be behind.
      target.refreshCaches();
    }
    return new Result();
  }

  private static void createLike(Target target, CreateLikeContext like) {
    TableSpec spec = targetOf(SqlText.parts(like.model)).open().latest().shape().toSpec();
    try {
      target
          .catalog()
          .warehouse()
          .create(
              target.name(),
              spec.toBuilder().owner(SparkSession.active().sparkContext().sparkUser()).build());
    } catch (TableExistsException e) {
      if (like.IF() == null) {
        throw e;
      }
    }
  }

  /** The changes of ranges that move rows. */
  private static Snapshot reshape(StoredTable table, ReshapingContext change) {
    PartitionClauses clauses = PartitionClauses.inZone(table.latest().definition().timeZone());
    TaskRunner runner = new SparkTaskRunner(SparkSession.active());
    if (change instanceof SplitRangeContext split) {
      return Repartition.split(table, split.bound().stream().map(clauses::values).toList(), runner);
    } else if (change instanceof MergeRangesContext merge) {
      return Repartition.merge(
          table, clauses.range(merge.range()).withHash(clauses.hash(merge.hashLevel())), runner);
    } else if (change instanceof RehashRangeContext rehash) {
      return Repartition.rehash(
          table, clauses.range(rehash.range()).withHash(clauses.hash(rehash.hashLevel())), runner);
    }
    ExchangeRangeContext exchange = (ExchangeRangeContext) change;
    return targetOf(SqlText.parts(exchange.other))
        .change(other -> Exchange.run(table, clauses.range(exchange.range()), other, runner));
  }

  private static Target targetOf(List<String> name) {
    return new TableResolver(SparkSession.active()).resolve(name).requireTarget("This statement");
  }
}
