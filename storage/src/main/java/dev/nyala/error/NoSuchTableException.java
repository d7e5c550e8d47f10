package dev.nyala.error;

/** The store has no table of that name, or the table was dropped. */
public final class NoSuchTableException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public NoSuchTableException(String message) {
    super(message);
  }
}
