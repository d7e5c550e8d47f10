package dev.nyala.error;

import org.jspecify.annotations.Nullable;

/** A definition, option or value that cannot be accepted. Nothing was changed. */
public class InvalidInputException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public InvalidInputException(String message) {
    super(message);
  }

  public InvalidInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
