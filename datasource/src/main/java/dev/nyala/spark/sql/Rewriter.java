package dev.nyala.spark.sql;

import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.ALTER;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.COMPUTE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.CREATE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.DELETE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.DROP;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.EXPLAIN;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.FROM;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.HASH;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.INSERT;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.INVALIDATE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.JOIN;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.RANGE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.REFRESH;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.REPLACE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.SHOW;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.STATS;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.TABLE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.UPDATE;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.UPSERT;
import static dev.nyala.spark.sql.grammar.NyalaSqlLexer.WITH;

import dev.nyala.spark.sql.grammar.NyalaSqlParser;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.QualifiedNameContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.StatementContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Decides whose a statement is, and restates Nyala's in Spark's grammar. Wherever Spark's reading
 * of a statement is the right one, Spark gets the first try.
 */
record Rewriter(TableResolver tables) {
  /** A statement that Spark would accept and get wrong, or that is plainly Nyala's. */
  Optional<String> beforeSpark(SqlText text) {
    return switch (text.first().getType()) {
      case UPSERT, INSERT, WITH, EXPLAIN -> new WriteRewriter(tables).rewrite(text);
      case CREATE, REPLACE -> new CreateRewriter(tables).beforeSpark(text);
      case SHOW, REFRESH -> ifAboutNyalaTable(text);
      default -> Optional.empty();
    };
  }

  /** Nothing if the statement is not Nyala's either, so that Spark's complaint stands. */
  Optional<String> afterSparkRefused(SqlText text) {
    return switch (text.first().getType()) {
      case CREATE, REPLACE -> new CreateRewriter(tables).afterSparkRefused(text);
      case ALTER ->
          mentions(text, RANGE)
              ? Optional.of(call(text, "ALTER TABLE ... RANGE"))
              : ifAboutNyalaTable(text);
      case SHOW ->
          showsTablets(text) ? Optional.of(call(text, "This SHOW statement")) : Optional.empty();
      case COMPUTE -> Optional.of(call(text, "COMPUTE STATS"));
      case DROP -> ifAboutNyalaTable(text);
      case INVALIDATE -> Optional.of(invalidate(text));
      case UPDATE, DELETE -> rowChange(text);
      default -> Optional.empty();
    };
  }

  private static boolean mentions(SqlText text, int... words) {
    return SqlText.find(text.outerTokens(), words).isPresent();
  }

  private static boolean showsTablets(SqlText text) {
    return mentions(text, SHOW, RANGE)
        || mentions(text, SHOW, HASH)
        || mentions(text, SHOW, TABLE, STATS);
  }

  private Optional<String> ifAboutNyalaTable(SqlText text) {
    return text.tryStatement()
        .flatMap(Rewriter::tableOf)
        .filter(name -> !tables.isTemporaryView(name))
        .flatMap(name -> tables.resolve(name).target())
        .map(target -> Statements.call(target, text));
  }

  private String call(SqlText text, String what) {
    List<String> name = tableOf(text.statement()).orElseThrow();
    return Statements.call(tables.resolve(name).requireTarget(what), text);
  }

  /** With no table it is about no catalog, and becomes a query with no rows. */
  private String invalidate(SqlText text) {
    return tableOf(text.statement()).isEmpty()
        ? "SELECT * WHERE false"
        : call(text, "INVALIDATE METADATA");
  }

  static Optional<List<String>> tableOf(StatementContext statement) {
    return Optional.ofNullable(statement.getRuleContext(QualifiedNameContext.class, 0))
        .map(SqlText::parts);
  }

  /** Impala lets DELETE leave out FROM, and lets both statements join. */
  private Optional<String> rowChange(SqlText text) {
    Token verb = text.first();
    boolean deletesFrom = mentions(text, DELETE, FROM);
    Optional<Token> join =
        SqlText.find(text.outerTokens(), JOIN)
            .or(() -> deletesFrom ? Optional.empty() : fromClause(text));
    boolean aboutNyala =
        text.tryParse(verb, NyalaSqlParser::tableHead)
            .flatMap(head -> tables.resolve(SqlText.parts(head.table)).target())
            .isPresent();
    if (join.isPresent() && (aboutNyala || namesNyalaTableAfterFrom(text))) {
      throw SqlText.error(
          join.get(),
          ("%s cannot join tables in Spark SQL. Use MERGE INTO target t USING source s ON t.key = s.key"
                  + " WHEN MATCHED THEN %s.")
              .formatted(
                  verb.getText().toUpperCase(Locale.ROOT),
                  verb.getType() == UPDATE ? "UPDATE SET ..." : "DELETE"));
    }
    if (verb.getType() == UPDATE || deletesFrom || !aboutNyala) {
      return Optional.empty();
    }
    var editor = text.editor();
    editor.insertAfter(verb, " FROM");
    return Optional.of(editor.getText());
  }

  /** The FROM of {@code IS DISTINCT FROM} begins no clause. */
  private static Optional<Token> fromClause(SqlText text) {
    List<Token> outer = text.outerTokens();
    return IntStream.range(1, outer.size())
        .filter(
            i ->
                outer.get(i).getType() == FROM
                    && !outer.get(i - 1).getText().equalsIgnoreCase("DISTINCT"))
        .mapToObj(outer::get)
        .findFirst();
  }

  /** In {@code DELETE a FROM nyala.db.t a JOIN ...} the first name is only an alias. */
  private boolean namesNyalaTableAfterFrom(SqlText text) {
    return fromClause(text)
        .flatMap(from -> text.tryParse(from, NyalaSqlParser::fromHead))
        .flatMap(head -> tables.resolve(SqlText.parts(head.table)).target())
        .isPresent();
  }
}
