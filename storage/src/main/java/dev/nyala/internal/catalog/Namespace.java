package dev.nyala.internal.catalog;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Limits;
import java.util.Map;

/** A namespace, spelt as it was created. */
public record Namespace(String name, Map<String, String> properties) {
  public Namespace {
    if (name.isBlank() || name.length() > Limits.NAME_LENGTH) {
      throw new InvalidInputException(
          "'%.40s' is not a namespace name. Use from 1 to %d characters."
              .formatted(name, Limits.NAME_LENGTH));
    }
    properties = Map.copyOf(properties);
  }
}
