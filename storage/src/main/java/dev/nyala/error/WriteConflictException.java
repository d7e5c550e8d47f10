package dev.nyala.error;

/** A concurrent change made this one impossible. Nothing was changed; running it again may work. */
public final class WriteConflictException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public WriteConflictException(String message) {
    super(message);
  }
}
