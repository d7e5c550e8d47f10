package dev.nyala.error;

/** The name is taken by another table. Nothing was changed. */
public final class TableExistsException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public TableExistsException(String message) {
    super(message);
  }
}
