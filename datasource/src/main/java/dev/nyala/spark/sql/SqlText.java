package dev.nyala.spark.sql;

import dev.nyala.error.InvalidInputException;
import dev.nyala.spark.sql.grammar.NyalaSqlLexer;
import dev.nyala.spark.sql.grammar.NyalaSqlParser;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.IdentifierContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.IdentifierListContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.QualifiedNameContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.StatementContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStreamRewriter;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** The text of one statement. It is split into tokens only as far as someone looks. */
final class SqlText {
  /** The parser recurses once per bracket; this keeps it well inside a thread's stack. */
  private static final int MAX_NESTING = 200;

  private final String sql;
  private final CommonTokenStream tokens;

  SqlText(String sql) {
    this.sql = sql;
    this.tokens = new CommonTokenStream(new NyalaSqlLexer(CharStreams.fromString(sql)));
  }

  String sql() {
    return sql;
  }

  Token first() {
    tokens.seek(0);
    return tokens.LT(1);
  }

  /** The tokens that are outside all brackets, without spaces and comments. */
  List<Token> outerTokens() {
    List<Token> outer = new ArrayList<>();
    int depth = 0;
    for (Token token : allTokens()) {
      if (depth + Math.min(nesting(token), 0) <= 0) {
        outer.add(token);
      }
      depth += nesting(token);
    }
    return outer;
  }

  /** Every token but spaces and comments. */
  List<Token> allTokens() {
    tokens.fill();
    return tokens.getTokens().stream()
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
        .toList();
  }

  /** Where tokens of these types first follow one another. */
  static Optional<Token> find(List<Token> tokens, int... types) {
    List<Integer> wanted = Arrays.stream(types).boxed().toList();
    int index = Collections.indexOfSubList(tokens.stream().map(Token::getType).toList(), wanted);
    return index < 0 ? Optional.empty() : Optional.of(tokens.get(index));
  }

  /** The whole text as one of Nyala's statements, or an error that gives the position. */
  StatementContext statement() {
    int depth = 0;
    for (Token token : allTokens()) {
      depth += nesting(token);
      if (depth > MAX_NESTING) {
        throw error(
            token,
            "Brackets are nested more than %d deep. Simplify the expression."
                .formatted(MAX_NESTING));
      }
    }
    return parse(first(), NyalaSqlParser::singleStatement).statement();
  }

  /** As {@link #statement}, for text that may well be someone else's. */
  Optional<StatementContext> tryStatement() {
    return unlessInvalid(this::statement);
  }

  private static int nesting(Token token) {
    return token.getType() == NyalaSqlLexer.OPEN
        ? 1
        : token.getType() == NyalaSqlLexer.CLOSE ? -1 : 0;
  }

  /** Applies a rule of the grammar from a token on. */
  <T> T parse(Token from, Function<NyalaSqlParser, T> rule) {
    NyalaSqlParser parser = new NyalaSqlParser(tokens);
    parser.removeErrorListeners();
    parser.setErrorHandler(new SyntaxErrors());
    tokens.seek(from.getTokenIndex());
    return rule.apply(parser);
  }

  /** As {@link #parse}, for text that may well be someone else's. */
  <T> Optional<T> tryParse(Token from, Function<NyalaSqlParser, T> rule) {
    return unlessInvalid(() -> parse(from, rule));
  }

  private static <T> Optional<T> unlessInvalid(Supplier<T> parsing) {
    try {
      return Optional.of(parsing.get());
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  TokenStreamRewriter editor() {
    tokens.fill();
    return new TokenStreamRewriter(tokens);
  }

  /** A part of the statement exactly as it was typed. */
  static String source(ParserRuleContext part) {
    return part.start
        .getInputStream()
        .getText(Interval.of(part.start.getStartIndex(), part.stop.getStopIndex()));
  }

  /** The text after one token up to and including another, with any hint or comment between. */
  static String between(Token after, Token last) {
    return after
        .getInputStream()
        .getText(Interval.of(after.getStopIndex() + 1, last.getStopIndex()));
  }

  static String name(IdentifierContext identifier) {
    String text = identifier.getText();
    return identifier.QUOTED_IDENTIFIER() == null
        ? text
        : text.substring(1, text.length() - 1).replace("``", "`");
  }

  /** No list gives no names. */
  static List<String> names(@Nullable IdentifierListContext list) {
    return list == null ? List.of() : list.identifier().stream().map(SqlText::name).toList();
  }

  static List<String> parts(QualifiedNameContext name) {
    return name.identifier().stream().map(SqlText::name).toList();
  }

  /** A complaint about the statement that shows the place. */
  static InvalidInputException error(Token at, String problem) {
    CharStream input = at.getInputStream();
    int column = at.getCharPositionInLine();
    int from = Math.max(at.getStartIndex() - Math.min(column, 60), 0);
    String excerpt =
        input.getText(Interval.of(from, at.getStartIndex() + 39)).lines().findFirst().orElse("");
    return new InvalidInputException(
        "%s (line %d, position %d)\n%s\n%s^"
            .formatted(
                problem,
                at.getLine(),
                column + 1,
                excerpt.replace('\t', ' '),
                " ".repeat(at.getStartIndex() - from)));
  }
}
