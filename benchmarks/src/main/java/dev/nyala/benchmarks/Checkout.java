package dev.nyala.benchmarks;

import java.nio.file.Path;

/** Locates built jars and scripts. */
final class Checkout {
  private Checkout() {}

  static Path path(String relative) {
    return Path.of(System.getProperty("nyala.checkout", "..")).resolve(relative).toAbsolutePath();
  }
}
