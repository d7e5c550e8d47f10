package dev.nyala.backup.take;

import java.util.HexFormat;
import java.util.UUID;

/** Short names that nobody else picks. */
final class Ids {
  private Ids() {}

  static String random() {
    return HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
  }
}
