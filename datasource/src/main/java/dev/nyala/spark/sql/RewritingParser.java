package dev.nyala.spark.sql;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.jspecify.annotations.Nullable;

/**
 * Turns Nyala's statements into Spark's before the next parser sees them. It is a proxy because
 * {@link ParserInterface} gains methods in most Spark releases.
 */
public final class RewritingParser implements InvocationHandler {
  private final Rewriter rewriter;
  private final ParserInterface delegate;

  private RewritingParser(SparkSession session, ParserInterface delegate) {
    this.rewriter = new Rewriter(new TableResolver(session));
    this.delegate = delegate;
  }

  public static ParserInterface around(SparkSession session, ParserInterface delegate) {
    return (ParserInterface)
        Proxy.newProxyInstance(
            ParserInterface.class.getClassLoader(),
            new Class<?>[] {ParserInterface.class},
            new RewritingParser(session, delegate));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (!method.getName().startsWith("parsePlan")) {
      return forward(method, arguments);
    }
    String typed = (String) arguments[0];
    SqlText text =
        new SqlText(typed.contains("${") ? new VariableSubstitution().substitute(typed) : typed);
    Optional<String> rewritten = rewriter.beforeSpark(text);
    if (rewritten.isEmpty()) {
      try {
        return forward(method, arguments);
      } catch (ParseException e) {
        rewritten = Optional.of(rewriter.afterSparkRefused(text).orElseThrow(() -> e));
      }
    }
    Object[] changed = arguments.clone();
    changed[0] = rewritten.get();
    return forward(method, changed);
  }

  private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(delegate, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }
}
