package dev.nyala.internal.io;

import dev.nyala.error.InvalidInputException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of a local directory. */
final class LocalPaths {
  private static final Pattern FILE_URI = Pattern.compile("(?is)file:(?://([^/]*))?(.*)");

  private LocalPaths() {}

  /** A plain path is taken letter for letter, except for a leading {@code ~/}. */
  static Path ofPath(String path) {
    try {
      String expanded =
          path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
      return Path.of(expanded).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw new InvalidInputException(
          "'%s' is not a valid path: %s. For letters beyond ASCII, run Java in a UTF-8 locale."
              .formatted(path, e.getReason()),
          e);
    }
  }

  /**
   * Java and Python escape the URIs that they print, while Hadoop and Spark do not, so {@code %20}
   * may be a space or itself. It is an escape unless more of the path exists as it is written.
   */
  static Path ofUri(String uri) {
    Matcher parts = FILE_URI.matcher(uri);
    if (!parts.matches() || parts.group(2).isEmpty() || !isThisHost(parts.group(1))) {
      throw new InvalidInputException(
          "'%s' does not name a local directory. Write it with three slashes, as in file:///data/store."
              .formatted(uri));
    }
    Path literal = ofPath(parts.group(2));
    Path decoded = decode(parts.group(2)).map(LocalPaths::ofPath).orElse(literal);
    return existingDepth(literal) > existingDepth(decoded) ? literal : decoded;
  }

  private static boolean isThisHost(@Nullable String host) {
    return host == null || host.isEmpty() || host.equalsIgnoreCase("localhost");
  }

  private static Optional<String> decode(String path) {
    try {
      return Optional.of(URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8))
          .filter(decoded -> decoded.indexOf('\uFFFD') < 0);
    } catch (IllegalArgumentException notEscaped) {
      return Optional.empty();
    }
  }

  private static int existingDepth(Path path) {
    Path existing = path;
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    return existing == null ? 0 : existing.getNameCount();
  }
}
