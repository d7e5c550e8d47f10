package dev.nyala.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message says what went wrong, where, and what to do about it. */
public class NyalaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NyalaException(String message) {
    super(message);
  }

  public NyalaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
