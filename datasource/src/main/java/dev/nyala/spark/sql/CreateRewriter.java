package dev.nyala.spark.sql;

import dev.nyala.spark.sql.grammar.NyalaSqlLexer;
import dev.nyala.spark.sql.grammar.NyalaSqlParser;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ColumnDefinitionContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.CreateLikeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.CreateTableContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.SparkClauseContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.TableClauseContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/**
 * Restates Impala's CREATE TABLE in Spark's grammar, so that Spark runs it like any other: with IF
 * NOT EXISTS, OR REPLACE and an atomic AS SELECT. What Spark cannot say travels in one property,
 * for {@link CreateStatement} to read once the columns are known.
 */
record CreateRewriter(TableResolver tables) {
  private static final String WHAT = "CREATE TABLE with Impala's clauses for Kudu";

  Optional<String> beforeSpark(SqlText text) {
    Optional<TableResolver.Resolved> table = tableOf(text);
    if (table.isEmpty()) {
      return Optional.empty();
    }
    if (SqlText.find(text.outerTokens(), NyalaSqlLexer.LIKE).isPresent()
        && text.tryStatement().filter(CreateLikeContext.class::isInstance).isPresent()) {
      return table.get().target().map(target -> Statements.call(target, text));
    }
    List<Token> definition = definitionTokens(text);
    boolean hasKey = SqlText.find(definition, NyalaSqlLexer.PRIMARY, NyalaSqlLexer.KEY).isPresent();
    boolean inNyala = table.get().target().isPresent();
    // Other formats have keys too, from Spark 4.1 on.
    if (says(definition, "STORED AS KUDU")
        || says(definition, "STORED BY KUDU")
        || (hasKey && (inNyala || says(definition, "USING NYALA")))
        || says(definition, "PARTITION BY HASH")
        || says(definition, "PARTITION BY RANGE")) {
      table.get().requireTarget(WHAT);
      return text.statement() instanceof CreateTableContext create
          ? Optional.of(restate(text, create))
          : Optional.empty();
    }
    return Optional.empty();
  }

  /** Column attributes alone make a statement Nyala's. */
  Optional<String> afterSparkRefused(SqlText text) {
    Optional<TableResolver.Resolved> table = tableOf(text);
    if (table.isEmpty()
        || !(text.tryStatement().orElse(null) instanceof CreateTableContext create)) {
      return Optional.empty();
    }
    if (says(definitionTokens(text), "PRIMARY KEY")) {
      table.get().requireTarget(WHAT);
    }
    return table.get().target().map(target -> restate(text, create));
  }

  private Optional<TableResolver.Resolved> tableOf(SqlText text) {
    return text.tryParse(text.first(), NyalaSqlParser::tableHead)
        .map(head -> tables.resolve(SqlText.parts(head.table)));
  }

  /** The tokens before the query, whose window functions may say PARTITION BY as well. */
  private static List<Token> definitionTokens(SqlText text) {
    List<Token> outer = text.outerTokens();
    int end =
        IntStream.range(1, outer.size())
            .filter(i -> beginsQuery(outer.get(i - 1), outer.get(i)))
            .map(i -> outer.get(i).getTokenIndex())
            .findFirst()
            .orElse(Integer.MAX_VALUE);
    return text.allTokens().stream().filter(token -> token.getTokenIndex() < end).toList();
  }

  private static boolean beginsQuery(Token previous, Token token) {
    return (token.getType() == NyalaSqlLexer.AS && previous.getType() != NyalaSqlLexer.STORED)
        || token.getText().equalsIgnoreCase("SELECT");
  }

  private static boolean says(List<Token> tokens, String words) {
    List<String> typed =
        tokens.stream().map(token -> token.getText().toUpperCase(Locale.ROOT)).toList();
    return Collections.indexOfSubList(typed, List.of(words.split(" "))) >= 0;
  }

  private static String restate(SqlText text, CreateTableContext create) {
    checkFormat(create);
    StringJoiner sql = new StringJoiner(" ");
    sql.add(
        create.CREATE() == null
            ? "REPLACE TABLE"
            : create.REPLACE() == null ? "CREATE TABLE" : "CREATE OR REPLACE TABLE");
    sql.add((create.IF() == null ? "" : "IF NOT EXISTS ") + SqlText.source(create.table));
    List<ColumnDefinitionContext> columns = CreateStatement.columnDefinitions(create);
    if (!columns.isEmpty()) {
      sql.add(
          columns.stream()
              .map(
                  column ->
                      QuotingUtils.quoteIdentifier(SqlText.name(column.name))
                          + " "
                          + SqlText.source(column.dataType()))
              .collect(Collectors.joining(", ", "(", ")")));
    }
    String carried = "'%s' = '%s'".formatted(CreateStatement.PROPERTY, Statements.encode(text));
    String properties = "TBLPROPERTIES (" + carried + ")";
    sql.add("USING nyala");
    for (SparkClauseContext clause : sparkClauses(create)) {
      if (clause.TBLPROPERTIES() != null && !clause.enclosed().isEmpty()) {
        String typed = SqlText.source(clause);
        properties = typed.substring(0, typed.length() - 1) + ", " + carried + ")";
      } else {
        sql.add(SqlText.source(clause));
      }
    }
    sql.add(properties);
    return create.query() == null
        ? sql.toString()
        : sql + " AS " + SqlText.between(create.AS().getSymbol(), create.query().stop);
  }

  private static List<SparkClauseContext> sparkClauses(CreateTableContext create) {
    List<SparkClauseContext> clauses =
        create.tableClause().stream()
            .map(TableClauseContext::sparkClause)
            .filter(Objects::nonNull)
            .toList();
    clauses.stream()
        .filter(clause -> clause.TBLPROPERTIES() != null)
        .skip(1)
        .forEach(
            second -> {
              throw SqlText.error(
                  second.start, "TBLPROPERTIES is given twice. Put all properties in one list.");
            });
    return clauses;
  }

  private static void checkFormat(CreateTableContext create) {
    for (TableClauseContext clause : create.tableClause()) {
      if (clause.format != null && !SqlText.name(clause.format).matches("(?i)kudu|nyala")) {
        throw SqlText.error(
            clause.format.start,
            "A Nyala catalog holds no other format. Say USING nyala, or nothing.");
      }
    }
    // Impala's SHOW CREATE TABLE calls its own tables external, and marks them with this property.
    boolean isOwned =
        sparkClauses(create).stream()
            .anyMatch(
                clause ->
                    clause
                        .getText()
                        .toLowerCase(Locale.ROOT)
                        .contains("'external.table.purge'='true'"));
    if (create.EXTERNAL() != null && !isOwned) {
      throw SqlText.error(
          create.EXTERNAL().getSymbol(),
          "Nyala has no external tables: a catalog shows every table of its store. Leave out EXTERNAL to create a new one.");
    }
  }
}
