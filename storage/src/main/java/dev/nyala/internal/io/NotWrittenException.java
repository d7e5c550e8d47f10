package dev.nyala.internal.io;

import dev.nyala.error.NyalaException;
import org.jspecify.annotations.Nullable;

/** A write that failed and certainly left no file under its name. */
public final class NotWrittenException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public NotWrittenException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
