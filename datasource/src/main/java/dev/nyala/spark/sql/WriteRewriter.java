package dev.nyala.spark.sql;

import dev.nyala.spark.sql.grammar.NyalaSqlLexer;
import dev.nyala.spark.sql.grammar.NyalaSqlParser;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.WriteHeadContext;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStreamRewriter;

/**
 * Restates UPSERT as an INSERT with the option {@code operation}. A column list, of an INSERT too,
 * moves into the table's name, so that Spark neither refuses nor pads the columns that it leaves
 * out. Even with no list the name is one of its own, because Spark 4.1 drops the options of a table
 * that the query reads too.
 */
record WriteRewriter(TableResolver tables) {
  private static final String UPSERT_OPTION = "'operation' = 'upsert'";

  Optional<String> rewrite(SqlText text) {
    return verb(text)
        .flatMap(
            verb ->
                verb.getType() == NyalaSqlLexer.UPSERT ? upsert(text, verb) : insert(text, verb));
  }

  /** The UPSERT or INSERT that begins the statement, or follows its EXPLAIN or WITH clause. */
  private static Optional<Token> verb(SqlText text) {
    Token first = text.first();
    if (first.getType() == NyalaSqlLexer.UPSERT || first.getType() == NyalaSqlLexer.INSERT) {
      return Optional.of(first);
    }
    List<Token> outer = text.outerTokens();
    return SqlText.find(outer, NyalaSqlLexer.UPSERT, NyalaSqlLexer.INTO)
        .or(() -> SqlText.find(outer, NyalaSqlLexer.INSERT, NyalaSqlLexer.INTO));
  }

  private Optional<String> upsert(SqlText text, Token verb) {
    WriteHeadContext head = text.parse(verb, NyalaSqlParser::writeHead);
    List<String> name = SqlText.parts(head.table);
    if (tables.isTemporaryView(name)) {
      throw SqlText.error(
          head.table.start,
          "This is a temporary view. Give UPSERT the whole name of a Nyala table.");
    }
    TokenStreamRewriter editor = text.editor();
    editor.replace(verb, head.INTO() == null ? "INSERT INTO" : "INSERT");
    Target target = tables.resolve(name).requireTarget("UPSERT");
    editor.replace(head.table.start, head.table.stop, target.sql(columns(text, head)));
    if (head.optionsEnd == null) {
      editor.insertAfter(head.table.stop, " WITH (" + UPSERT_OPTION + ")");
    } else {
      editor.insertBefore(head.optionsEnd, ", " + UPSERT_OPTION);
    }
    return Optional.of(editor.getText());
  }

  private Optional<String> insert(SqlText text, Token verb) {
    return text.tryParse(verb, NyalaSqlParser::writeHead)
        .filter(head -> head.optionsEnd != null || !columns(text, head).isEmpty())
        .flatMap(head -> renamed(text, head));
  }

  private Optional<String> renamed(SqlText text, WriteHeadContext head) {
    List<String> name = SqlText.parts(head.table);
    Optional<Target> target =
        tables.isTemporaryView(name) ? Optional.empty() : tables.resolve(name).target();
    if (target.isEmpty()) {
      return Optional.empty();
    }
    TokenStreamRewriter editor = text.editor();
    editor.replace(head.table.start, head.table.stop, target.get().sql(columns(text, head)));
    return Optional.of(editor.getText());
  }

  /** None if there is no list. A bracket after the name may also begin the query. */
  private static List<String> columns(SqlText text, WriteHeadContext head) {
    return head.next.getType() == NyalaSqlLexer.OPEN
        ? text.tryParse(head.next, NyalaSqlParser::identifierList)
            .map(SqlText::names)
            .orElse(List.of())
        : List.of();
  }
}
