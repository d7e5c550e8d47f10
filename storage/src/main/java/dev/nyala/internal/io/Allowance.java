package dev.nyala.internal.io;

import dev.nyala.error.InvalidInputException;

/** The size of a cache, which a system property may give in megabytes. */
public record Allowance(String property, long defaultBytes) {
  public long bytes() {
    String megabytes = System.getProperty(property);
    if (megabytes == null) {
      return defaultBytes;
    }
    if (!megabytes.strip().matches("\\d{1,9}")) {
      throw new InvalidInputException(
          "The system property %s is '%s'. Give a whole number of megabytes, or 0 for no cache."
              .formatted(property, megabytes));
    }
    return Long.parseLong(megabytes.strip()) << 20;
  }
}
