package dev.nyala.spark.sql;

import dev.nyala.spark.sql.grammar.NyalaSqlLexer;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Stops at the first syntax error, and says what could have stood there. */
final class SyntaxErrors extends DefaultErrorStrategy {
  private static final int MAX_SUGGESTIONS = 12;

  @Override
  public void reportError(Parser parser, RecognitionException e) {
    Token at = e.getOffendingToken();
    // The expected tokens are those at the start of a choice, which may be far before the error.
    boolean expectationIsHere =
        !(e instanceof NoViableAltException choice)
            || choice.getStartToken().getTokenIndex() == at.getTokenIndex();
    String where =
        at.getType() == Token.EOF ? "the end of the statement" : "'" + at.getText() + "'";
    String hint = expectationIsHere ? expected(e.getExpectedTokens()) : "";
    throw SqlText.error(at, "Syntax error at " + where + hint + ".");
  }

  @Override
  public Token recoverInline(Parser parser) {
    throw new InputMismatchException(parser);
  }

  /** Skips no tokens. */
  @Override
  public void sync(Parser parser) {}

  private static String expected(IntervalSet types) {
    if (types.contains(NyalaSqlLexer.IDENTIFIER)) {
      return types.contains(NyalaSqlLexer.NUMBER) ? ": expected a value" : ": expected a name";
    }
    if (types.size() > MAX_SUGGESTIONS) {
      return "";
    }
    return types.toList().stream()
        .map(SyntaxErrors::describe)
        .collect(Collectors.joining(" or ", ": expected ", ""));
  }

  private static String describe(int type) {
    return switch (type) {
      case Token.EOF -> "the end of the statement";
      case NyalaSqlLexer.NUMBER -> "a number";
      case NyalaSqlLexer.STRING -> "text in quotes";
      default -> NyalaSqlLexer.VOCABULARY.getDisplayName(type);
    };
  }
}
