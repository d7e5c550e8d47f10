package dev.nyala.error;

/** A write held rows that the table cannot take. Nothing was written. */
public final class RefusedRowsException extends InvalidInputException {
  private static final long serialVersionUID = 1L;

  private final long rows;

  public RefusedRowsException(String message, long rows) {
    super(message);
    this.rows = rows;
  }

  /** How many rows were refused. */
  public long rows() {
    return rows;
  }
}
